"""Comparing an answer with the right one, and with the known wrong ones."""

import textwrap
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.exercises.calling import NOT_ATTEMPTED, Fault, call
from helpers.exercises.declaration import Case, Exercise, Mistake


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict. As a cell's last line it shows its message, as plain text."""

    passed: bool
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        headline, *details = self.message.splitlines()
        mark = "✓ " if self.passed else "○ " if headline.endswith(NOT_ATTEMPTED) else "✗ "
        return "\n".join([textwrap.fill(mark + headline, 90, subsequent_indent="  "), *details])


def judge(exercise: Exercise, function: Callable) -> Result:
    """Run `function` on every case, and explain the first one that it gets wrong."""
    if not callable(function):
        advice = "give check the function itself, with no brackets after its name."
        return Result(False, f"{exercise.name}: {advice}")
    for case in exercise.cases:
        expected, actual = (_outcome(exercise, f, case) for f in (exercise.solution, function))
        if not _same(actual, expected):
            explanation = _explain(exercise, function, case, actual, expected)
            return Result(False, f"{exercise.name}: {explanation}")
    return Result(True, f"{exercise.name}: correct on all {len(exercise.cases)} test inputs.")


def _outcome(exercise: Exercise, function: Callable, case: Case) -> Any:
    """An array of numbers, the observed facts, or a Fault."""

    def guarded(*arguments: Any) -> Any:
        return call(function, dict(zip(case, arguments)))

    try:
        if exercise.observe:
            return exercise.observe(guarded, *deepcopy(case).values())
        answer = call(function, case)
    except Fault as fault:
        return fault
    with suppress(ValueError, TypeError):  # parts of unequal shapes
        if (numbers := np.asarray(answer)).dtype.kind in "biuf":
            return numbers.astype(float)
    return Fault(f"your function returned {answer!r:.200}, not numbers of one regular shape.")


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-5, atol=1e-9, equal_nan=True)
    return isinstance(a, dict) and isinstance(b, dict) and a == b


def _explain(exercise: Exercise, function: Callable, case: Case, actual: Any, expected: Any) -> str:
    inputs = "".join(_line(name, value) for name, value in case.items())
    if isinstance(actual, Fault):
        return NOT_ATTEMPTED if str(actual) == NOT_ATTEMPTED else f"{actual}\nThe input:{inputs}"
    comparable = isinstance(actual, dict) or actual.shape == expected.shape
    for mistake in exercise.mistakes:
        if mistake.sign:
            recognised = comparable and mistake.sign(actual, expected)
        else:
            recognised = _behaves_like(exercise, function, mistake, case, actual)
        if recognised:
            return mistake.hint.format(**case)
    if not comparable and exercise.parts:
        return f"return {len(exercise.parts)} values, in this order: {', '.join(exercise.parts)}."
    if not comparable and not expected.shape:
        problem = f"your answer has shape {actual.shape}, but should be a single number."
    elif not comparable:
        problem = f"your answer has shape {actual.shape}, but should have shape {expected.shape}."
    elif isinstance(actual, np.ndarray) and not np.isfinite(actual).all():
        problem = "your answer holds NaN or infinity. Look for 0/0, log(0) or a huge exp."
    else:
        problem = "not right yet."
    values = _line("expected", expected) + _line("yours", actual)
    if exercise.parts:
        values = "".join(
            _line(f"expected {part}", right) + _line(f"your {part}", wrong)
            for part, right, wrong in zip(exercise.parts, expected, actual)
        )
    return f"{problem}\nThe smallest input that fails:{inputs}{values}"


def _behaves_like(
    exercise: Exercise, function: Callable, mistake: Mistake, case: Case, actual: Any
) -> bool:
    """One match could be chance, so also ask for most of the cases that the mistake gets wrong."""
    if not _same(actual, _outcome(exercise, mistake.example, case)):
        return False
    matches = []
    for other in exercise.cases:
        wrong = _outcome(exercise, mistake.example, other)
        right = _outcome(exercise, exercise.solution, other)
        if not isinstance(wrong, Fault) and not _same(wrong, right):
            matches.append(_same(_outcome(exercise, function, other), wrong))
    return sum(matches) > len(matches) / 2


def _line(name: str, value: Any) -> str:
    prefix = f"  {name} = "
    if isinstance(value, np.random.Generator):
        value = "a NumPy random generator"
    elif isinstance(value, np.floating):
        value = f"{value:.7g}"
    elif isinstance(value, np.ndarray):
        value = np.array2string(
            value, precision=6, suppress_small=True, threshold=40, prefix=prefix
        )
    return f"\n{prefix}{value}"
