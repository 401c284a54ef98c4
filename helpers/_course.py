"""Translations and files, from `gd_course`, the package that runs a class.

Each import waits until it is needed, so that `import helpers` loads nothing but NumPy.
"""

from pathlib import Path


def _(text: str) -> str:
    """A message, in the student's language."""
    from gd_course.language.translation import translate

    return translate(text)


def N_(text: str) -> str:
    """Mark a text for the catalogue. It is translated later, by whoever shows it."""
    return text


def language() -> str:
    """The student's language: "en" or "zh"."""
    from gd_course.language.translation import present_language

    return present_language()


def course_file(name: str) -> Path:
    """Where a file that comes with the course is installed, such as "bank.csv"."""
    from gd_course.folder.record import originals

    return originals() / name
