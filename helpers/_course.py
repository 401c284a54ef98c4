"""Messages in the student's language, from `gd_course`, the package that runs a class.

The import waits until it is needed, so that `import helpers` loads nothing but NumPy.
"""


def _(text: str) -> str:
    """A message, in the student's language."""
    from gd_course.translation import translate

    return translate(text)


def N_(text: str) -> str:
    """Mark a text for the catalogue. It is translated later, by whoever shows it."""
    return text
