"""Checking a student's answer: `check(exercise, function)`."""

import os
from collections.abc import Callable

from helpers.exercises.bank import EXERCISES
from helpers.exercises.declaration import Exercise, Mistake
from helpers.exercises.judge import Result, judge

__all__ = ["EXERCISES", "Exercise", "Mistake", "Result", "check"]


def check(name: str | Exercise, function: Callable) -> Result:
    """Try `function` as an answer to an exercise, and say what is likely to be wrong.

    `name` is the name of one of the course's exercises, or an `Exercise` of your own.
    """
    exercise = name if isinstance(name, Exercise) else EXERCISES.get(name)
    if not exercise:
        raise ValueError(f"There is no exercise {name!r}. Choose from: {', '.join(EXERCISES)}.")
    result = judge(exercise, function)
    if not result and os.environ.get("GD_GRADING"):  # a hidden test only asserts, so tell gd-grade
        from IPython.display import publish_display_data

        publish_display_data({"text/plain": repr(result)}, {"mistake": result.mistake})
    return result
