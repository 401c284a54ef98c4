"""The exercises: one file of declarations for each lesson, with its problem set and review."""

import pkgutil
from importlib import import_module

from gd_course.checking.declaration import Exercise


def _declared_in(file: str) -> list[Exercise]:
    values = vars(import_module(f"{__name__}.{file}")).values()
    return [value for value in values if isinstance(value, Exercise)]


SETS = {file.name: _declared_in(file.name) for file in pkgutil.iter_modules(__path__)}
EXERCISES = {exercise.name: exercise for exercises in SETS.values() for exercise in exercises}
