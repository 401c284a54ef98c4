"""Checking a student's answer: `check(name, function)`."""

from collections.abc import Callable

from helpers.exercises.bank import batches, classes, lines, training
from helpers.exercises.declaration import Exercise, Mistake
from helpers.exercises.judge import Result, judge

__all__ = ["EXERCISES", "Exercise", "Mistake", "Result", "check"]

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for module in (lines, batches, classes, training)
    for exercise in vars(module).values()
    if isinstance(exercise, Exercise)
}


def check(name: str, function: Callable) -> Result:
    """Try `function` as an answer to the exercise `name`, and say what is likely to be wrong."""
    if name not in EXERCISES:
        raise ValueError(f"There is no exercise {name!r}. Choose from: {', '.join(EXERCISES)}.")
    return judge(EXERCISES[name], function)
