"""What a call comes to, in a form that can be compared."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

from gd_course.checking.calling import Fault, Printed, call
from gd_course.checking.declaration import Case, Exercise
from helpers._course import _

Outcome = Any  # an array, a list of arrays of unequal shapes, the observed facts, or a Fault


def outcome(
    exercise: Exercise, function: Callable, case: Case, printed: Printed | None = None
) -> Outcome:
    """Run `function` on `case`."""

    def guarded(*arguments: Any) -> Any:
        return call(function, dict(zip(case, arguments)), printed or Printed())

    try:
        if exercise.observe:
            return exercise.observe(guarded, *deepcopy(case).values())
        answer = guarded(*case.values())
    except Fault as fault:
        return fault
    with suppress(ValueError, TypeError, OverflowError):
        return numbers(answer)
    with suppress(ValueError, TypeError, OverflowError):
        if isinstance(answer, tuple | list):
            return [numbers(part) for part in answer]
    message = _("your function returned {answer}, not numbers.")
    hint = message.format(answer=type(answer).__name__)
    return Fault(message.format(answer=f"{answer!r:.200}"), hint=hint)


def numbers(value: Any) -> np.ndarray:
    """An array of floats. Anything but real numbers raises an error."""
    array = np.real_if_close(value)  # eigenvalues can come back as complex numbers
    if array.dtype == object and all(isinstance(entry, Number) for entry in array.flat):
        return array.astype(float)  # such as fractions
    return array.astype(float, casting="same_kind")


def shape(answer: Outcome) -> Any:
    return [part.shape for part in answer] if isinstance(answer, list) else np.shape(answer)


def has_parts(answer: Outcome, parts: Sequence[str]) -> bool:
    """Does the answer hold one value for each of these names?"""
    return bool(shape(answer)) and len(answer) == len(parts)


def same(a: Outcome, b: Outcome) -> bool:
    """Do two outcomes agree, apart from rounding? A Fault agrees with nothing."""
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, np.ndarray | float) and isinstance(b, np.ndarray | float):
        return shape(a) == shape(b) and np.allclose(a, b, rtol=1e-5, atol=1e-9, equal_nan=True)
    return isinstance(a, dict) and isinstance(b, dict) and a == b


def flat(answer: Outcome) -> np.ndarray:
    """All the numbers in an outcome."""
    if isinstance(answer, list):
        return np.concatenate([part.ravel() for part in answer])
    return np.ravel(answer) if isinstance(answer, np.ndarray | float) else np.empty(0)


def usable(answer: Outcome) -> bool:
    """Is this an answer, with no NaN or infinity in it?"""
    return not isinstance(answer, Fault) and bool(np.isfinite(flat(answer)).all())


def as_array(value: Any) -> np.ndarray:
    """An argument as an array, or an empty one if it is not made of numbers."""
    if isinstance(value, np.ndarray | np.generic | list | tuple | int | float):
        with suppress(ValueError, TypeError, OverflowError):
            return numbers(value)
    return np.empty(0)


@dataclass(frozen=True)
class Trial:
    """One input, with the right outcome and the student's."""

    case: Case
    right: Outcome
    yours: Outcome

    @property
    def passed(self) -> bool:
        return same(self.yours, self.right)


@dataclass(frozen=True)
class Evidence:
    """A wrong answer, and what it did on the exercise's cases."""

    exercise: Exercise
    function: Callable
    failed: Trial
    """The first case that it got wrong."""
    trials: list[Trial]
    """That one, and then the others. A diagnosis must fit them all, or it could be chance."""
