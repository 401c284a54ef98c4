"""The only place where `helpers` reaches `gd_course`, the package that runs a class.

Each import waits until it is needed, so that `import helpers` loads nothing but NumPy.
"""

from collections.abc import Callable
from typing import Any


def _(text: str) -> str:
    """A message, in the student's language."""
    from gd_course.translation import translate

    return translate(text)


def N_(text: str) -> str:
    """Mark a text for the catalogue. It is translated later, by whoever shows it."""
    return text


def exercise_bank() -> dict[str, Any]:
    """The course's exercises, by name."""
    from gd_course.bank import EXERCISES

    return EXERCISES


def diagnose(exercise: Any, function: Callable, failed_trial: Any, steps: int) -> Any:
    """The mistake behind a wrong answer, as nearly as it can be found."""
    from gd_course.diagnosis.evidence import Evidence
    from gd_course.diagnosis.explanation import explain

    return explain(Evidence(exercise, function, failed_trial, steps))


def fetch_solutions() -> None:
    """Copy the worked solutions into the course folder that this notebook is in."""
    from gd_course import folder

    folder.fetch_solutions()
