"""A student's course folder: what belongs in it, its copies, and its record."""
