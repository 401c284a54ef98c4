"""The exercises: one file of declarations for each problem set."""
