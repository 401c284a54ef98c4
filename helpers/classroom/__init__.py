"""For a class: the gd-course and gd-grade commands, and translation."""
