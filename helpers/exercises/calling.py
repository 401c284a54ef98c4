"""Calling a student's function so that nothing it does wrong harms the notebook."""

import dis
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from itertools import count, islice
from typing import Any

import numpy as np

from helpers.exercises.declaration import Case

NOT_ATTEMPTED = "not attempted yet."
MOST_ITEMS, MOST_LINES = 10_000, 1_000_000  # far more than any right answer needs
TIPS = {  # for NumPy's errors that baffle beginners
    "broadcast": "Print each .shape. A flat array `v` becomes a column with `v[:, np.newaxis]`.",
    "truth value of an array": "Here you need neither: `if` takes one value, so try np.where.",
    "values to unpack": "Does your code assume a particular number of columns?",
}


class Fault(BaseException):  # so that a student's `except Exception` cannot swallow it
    """A call that gave no usable answer. The message is for the student."""


def call(function: Callable, case: Case) -> Any:
    """The function's answer on a copy of `case`, with any generator read into a list."""
    arguments = deepcopy(case)
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"), _fuse():
            answer = function(*arguments.values())
            if isinstance(answer, Iterator):
                answer = list(islice(answer, MOST_ITEMS))
                if len(answer) == MOST_ITEMS:
                    raise Fault("your generator never ends. It should stop after one pass.")
    except NotImplementedError:
        raise Fault(NOT_ATTEMPTED) from None
    except (Exception, SystemExit) as error:
        advice = "".join(f" {tip}" for sign, tip in TIPS.items() if sign in str(error))
        problem = f"{type(error).__name__}: {str(error).strip():.300}"
        raise Fault(f"your function raised {problem}{advice}") from None
    if answer is None or answer is Ellipsis:
        nothing = "your function returned None. Is a `return` missing?"
        raise Fault(NOT_ATTEMPTED if _does_nothing(function) else nothing)
    for name, before in case.items():
        if isinstance(before, np.ndarray | list) and not np.array_equal(before, arguments[name]):
            raise Fault(
                f"your function changed its input `{name}`, which the caller still needs. "
                "`a -= b` and `a[0] = 0` alter `a` itself, under any name: work on `a.copy()`."
            )
    return answer


@contextmanager
def _fuse() -> Iterator[None]:
    """Break out of an endless loop, by counting the lines of Python that are run."""
    lines, previous = count(), sys.gettrace()

    def tick(*_: object) -> Any:
        if next(lines) > MOST_LINES:
            raise Fault("your function never finishes. Does each loop move towards its end?")
        return tick

    sys.settrace(tick)
    try:
        yield
    finally:
        sys.settrace(previous)


def _does_nothing(function: Callable) -> bool:
    """Is this a stub, whose whole body is `pass` or `...`?"""
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
    code = getattr(function, "__code__", None)
    return code is not None and all(step.opname in idle for step in dis.get_instructions(code))
