"""What runs a class: the gd-course and gd-grade commands, the exercise bank and the catalogues."""
