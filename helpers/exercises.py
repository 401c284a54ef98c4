"""Checking a student's answer: `check(exercise, function)`."""

import os
from collections.abc import Callable

from gd_course.checking.declaration import Exercise, Mistake
from gd_course.checking.judge import Result, judge
from helpers._course import _

__all__ = ["Exercise", "Mistake", "Result", "check"]


def check(name: str | Exercise, function: Callable) -> Result:
    """Try `function` as an answer to an exercise, and say what is likely to be wrong.

    `name` is the name of one of the course's exercises, or an `Exercise` of your own.
    """
    from gd_course.bank import EXERCISES

    exercise = name if isinstance(name, Exercise) else EXERCISES.get(name)
    if not exercise:
        known = ", ".join(EXERCISES)
        message = _("There is no exercise {name!r}. Choose from: {known}.")
        raise ValueError(message.format(name=name, known=known))
    result = judge(exercise, function)
    if not result and os.environ.get("GD_GRADING"):
        _tell_the_grader(result, hidden=isinstance(name, Exercise))
    return result


def fetch_solutions() -> None:
    """Copy the worked solutions into the course folder that this notebook is in."""
    from gd_course.folder import updating

    updating.fetch_solutions()


def _tell_the_grader(result: Result, hidden: bool) -> None:
    """A test only asserts, so gd-grade learns why here. A teacher's own cases stay hidden."""
    from IPython.display import publish_display_data

    feedback = result.hint if hidden else result.message
    facts = {"mistake": result.mistake, "message": result.message, "feedback": feedback}
    publish_display_data({"text/plain": repr(result)}, facts)
