"""The course with no kernel: pre-drawn sliders, and the `gd-slides` command."""
