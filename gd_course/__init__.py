"""What runs a class: the commands, the exercise bank with its diagnoses, and the catalogues."""
