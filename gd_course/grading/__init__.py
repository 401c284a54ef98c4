"""The `gd-grade` command."""
