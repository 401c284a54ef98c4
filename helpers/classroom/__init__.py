"""The commands for a class: gd-course."""
