"""What an exercise is made of. docs/exercises.md shows how to write one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Case = dict[str, Any]  # one call's arguments, by name and in order


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners give. An answer that behaves like `example` gets `hint`."""

    example: Callable
    hint: str
    """May quote the failing case, as in "there are {X.shape[0]} rows". Other braces are text."""
    sign: Callable[[Any, Any], bool] | None = None
    """For a mistake with many forms: does `(actual, expected)` show it?"""
    name: str = ""
    """Completes "41 of 120 ..." in a class report. Without it, the report quotes the hint."""


@dataclass(frozen=True)
class Exercise:
    """A right answer, the inputs to try (smallest first), and the known mistakes."""

    name: str
    solution: Callable
    cases: Sequence[Case]
    mistakes: Sequence[Mistake] = ()
    parts: Sequence[str] = ()
    """The names of the values returned, if there are several."""
    observe: Callable[..., dict[str, Any]] | None = None
    """Where right answers may differ: `observe(function, *arguments)` gives facts to compare."""
    forbidden: Sequence[Callable] = ()
    """Python functions that would do the student's work for them."""


def fill(hint: str, case: Case, hidden: bool = False) -> str:
    """The hint, with each field that names one of the case's arguments filled in.

    If the case is `hidden`, the field is shown as code, such as `X.shape[0]`.
    """

    def value(field: re.Match) -> str:
        try:
            filled = field[0].format(**case)
        except (LookupError, AttributeError, ValueError, TypeError):
            return field[0]
        return f"`{field[0][1:-1]}`" if hidden else filled

    return re.sub(r"(?<![\^_])\{[^{}]+\}", value, hint)  # x^{m} and x_{m} are mathematics
