"""Checking a student's answer: `check(exercise, function)`."""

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
    return judge(exercise, function)
