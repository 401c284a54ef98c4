"""The exercises: one file of declarations for each problem set.

Some are in no problem set. They are extra practice, and students' older copies use them.
"""

import pkgutil
from importlib import import_module

from helpers.exercises.declaration import Exercise

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for file in pkgutil.iter_modules(__path__)
    for exercise in vars(import_module(f"{__name__}.{file.name}")).values()
    if isinstance(exercise, Exercise)
}
