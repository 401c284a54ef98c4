"""Whether an answer is right, which `judge` decides, and if it is not, why."""
