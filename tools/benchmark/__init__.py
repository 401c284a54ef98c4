"""The speed and memory benchmark."""
