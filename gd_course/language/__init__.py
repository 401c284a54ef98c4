"""A message, and a notebook, in another language."""
