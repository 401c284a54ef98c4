"""Checking a student's answer: `check(exercise, function)`."""

import os
from collections.abc import Callable

from helpers._course import _, exercise_bank
from helpers.exercises.declaration import Exercise, Mistake
from helpers.exercises.judge import Result, judge

__all__ = ["Exercise", "Mistake", "Result", "check"]


def check(name: str | Exercise, function: Callable) -> Result:
    """Try `function` as an answer to an exercise, and say what is likely to be wrong.

    `name` is the name of one of the course's exercises, or an `Exercise` of your own.
    """
    exercise = name if isinstance(name, Exercise) else exercise_bank().get(name)
    if not exercise:
        known = ", ".join(exercise_bank())
        message = _("There is no exercise {name!r}. Choose from: {known}.")
        raise ValueError(message.format(name=name, known=known))
    result = judge(exercise, function)
    if not result and os.environ.get("GD_GRADING"):
        _tell_the_grader(result, hidden=isinstance(name, Exercise))
    return result


def _tell_the_grader(result: Result, hidden: bool) -> None:
    """A test only asserts, so gd-grade learns why here. A teacher's own cases stay hidden."""
    from IPython.display import publish_display_data

    feedback = result.hint if hidden else result.message
    facts = {"mistake": result.mistake, "message": result.message, "feedback": feedback}
    publish_display_data({"text/plain": repr(result)}, facts)
