"""Translations and files, from `gd_course`, the package that runs a class.

Each import waits until it is needed, so that `import helpers` loads nothing but NumPy.
"""

import sys
from collections.abc import Iterable
from pathlib import Path


def _(text: str) -> str:
    """A message, in the student's language."""
    from gd_course.translation import translate

    return translate(text)


def N_(text: str) -> str:
    """Mark a text for the catalogue. It is translated later, by whoever shows it."""
    return text


def course_file(name: str) -> Path:
    """Where a file that comes with the course is installed, such as "bank.csv"."""
    from gd_course.record import originals

    return originals() / name


def shown(label: str) -> str:
    """A caption or a label, in the student's language if it is one of the course's."""
    from gd_course.shown import translate_label

    return translate_label(label)


def translate_cells() -> None:
    """In a notebook of a Chinese course folder, what the cells print is translated too."""
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        from gd_course.shown import watch_cells

        watch_cells(shell)


def translate_figures(font: str) -> None:
    """And so are the words in figures, given a font that can draw them."""
    from gd_course.shown import watch_figures

    watch_figures(font)


def leave_untranslated(words: Iterable[object]) -> None:
    """The student's own words stay as they are, even a class that is called "loss"."""
    from gd_course.shown import students_words

    students_words.update(str(word).strip().lower() for word in words)
