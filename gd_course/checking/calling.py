"""Calling a student's function so that nothing it does wrong harms the notebook."""

import inspect
import io
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from types import CodeType, FrameType
from typing import Any

import numpy as np

from gd_course.checking.declaration import Case
from helpers._course import N_, _

MOST_ITEMS, MOST_STEPS, MOST_SECONDS = 10_000, 4_000_000, 15  # far more than a right answer needs
LIBRARIES = {"helpers", "numpy", "scipy", "sklearn", "pandas", "torch", *sys.stdlib_module_names}
BLANK = N_("left it blank")
ENDLESS = N_("wrote an endless loop")


class Fault(BaseException):  # so that a student's `except Exception` cannot swallow it
    """What is wrong with an answer: a message for the student, and a name for the class."""

    def __init__(
        self, message: str, name: str = N_("returned the wrong kind of thing"), hint: str = ""
    ) -> None:
        super().__init__(message)
        self.name = name
        self.hint = hint or message  # a message that quotes a case needs a hint that does not


class Crash(Fault):
    """The function gave no answer: it raised an error, never finished or returned nothing."""


@dataclass
class Trace:
    """Watches a function run: notes what it prints and calls, and stops it if it never ends."""

    most_steps: int = MOST_STEPS
    steps: int = 0
    deadline: float = 0.0
    printed: io.StringIO = field(default_factory=io.StringIO)
    called: set[CodeType] = field(default_factory=set)

    def used(self, function: Callable) -> bool:
        return getattr(inspect.unwrap(function), "__code__", None) in self.called

    @contextmanager
    def watching(self) -> Iterator[None]:
        self.steps, self.deadline = 0, time.monotonic() + MOST_SECONDS
        previous = sys.gettrace()
        with redirect_stdout(self.printed), warnings.catch_warnings(action="ignore"):
            sys.settrace(self.step)
            try:
                yield
            finally:
                sys.settrace(previous)

    def step(self, frame: FrameType, event: str, _value: object) -> Any:
        """Python calls this at each call, and at each step of the student's own code."""
        self.steps += 1
        if self.steps > self.most_steps or time.monotonic() > self.deadline:
            message = _("your function never finishes. Does each loop move towards its end?")
            raise Crash(message, ENDLESS)
        if event == "call":
            self.called.add(frame.f_code)
            if not is_students(frame.f_globals):
                return None
            frame.f_trace = self.step
            frame.f_trace_opcodes = True  # `while True: pass` never reaches a new line
        return self.step


def call(function: Callable, case: Case, trace: Trace) -> Any:
    """The function's answer on a copy of `case`, with any generator read into a list."""
    arguments = deepcopy(case)
    [answer] = _attempt(function, arguments, trace)
    if answer is None or answer is Ellipsis:
        if _is_a_stub(function, len(case)):
            raise Fault(_("not attempted yet."), BLANK)
        message = _("your function returned None. Is a `return` missing?")
        raise Crash(message, N_("forgot to return"))
    for name, before in case.items():
        if isinstance(before, np.ndarray | list) and not _unchanged(before, arguments[name]):
            message = _(
                "your function changed its input `{name}`, which the caller still needs. "
                "`a -= b` and `a[0] = 0` alter `a` itself, under any name: work on `a.copy()`."
            )
            raise Fault(message.format(name=name), N_("changed an input"))
    return answer


def _attempt(function: Callable, arguments: Case, trace: Trace) -> Iterator[Any]:
    """Yield the answer, or raise a Fault.

    A function that is stopped inside `except` can leave its error pending. A generator keeps
    its pending errors to itself.
    """
    try:
        with trace.watching():
            answer = _unrolled(function(*arguments.values()))
    except NotImplementedError:
        raise Fault(_("not attempted yet."), BLANK) from None
    except (Exception, SystemExit) as error:
        raise _explain(error) from None
    yield answer


def is_students(namespace: dict[str, Any]) -> bool:
    """Are these the global variables of a student's code, and not of a library's?"""
    return str(namespace.get("__name__")).split(".")[0] not in LIBRARIES


def _unrolled(answer: Any) -> Any:
    if not isinstance(answer, Iterator):
        return answer
    items = list(islice(answer, MOST_ITEMS))
    if len(items) == MOST_ITEMS:
        raise Fault(_("your generator never ends. It should stop after one pass."), ENDLESS)
    return items


def _is_a_stub(function: Callable, arguments: int) -> bool:
    """A stub calls nothing, and runs even on inputs that nothing can be done with."""
    if not inspect.isfunction(function) or function.__code__.co_names:
        return False
    try:
        with Trace().watching():
            function(*[object()] * arguments)
    except Exception:
        return False
    return True


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, list | tuple):
        same_size = isinstance(after, list | tuple) and len(before) == len(after)
        return same_size and all(map(_unchanged, before, after))
    if isinstance(before, np.ndarray) and before.dtype.kind in "biuf":
        return np.array_equal(before, after, equal_nan=True)
    try:
        np.testing.assert_equal(before, after)  # slow, but it can compare anything
    except AssertionError:
        return False
    return True


def _explain(error: BaseException) -> Fault:
    """The error, advice on it, and the student's line that raised it."""
    steps = traceback.walk_tb(error.__traceback__)
    theirs = [(frame, number) for frame, number in steps if is_students(frame.f_globals)]
    line = "".join(step.line or "" for step in traceback.StackSummary.extract(iter(theirs[-1:])))
    kind, said = type(error).__name__, str(error).strip()
    name, advice = _advice(error, line)
    details = f"\n{advice}" if advice else ""
    if line:
        details += "\n" + _("On this line:") + f"\n  {line:.200}"
    raised = _("your function raised {error}")
    message = raised.format(error=f"{kind}: {said:.300}") + details
    return Crash(message, name, hint=raised.format(error=kind) + details)


def _advice(error: BaseException, line: str) -> tuple[str, str]:
    """A name for the error and, if it is one that baffles beginners, what to look for."""
    said, name = str(error), f"raised {type(error).__name__}"
    if "bitwise_xor" in said or "for ^" in said:
        return N_("wrote ^ for a power"), _("In Python, a power is written `**`, not `^`.")
    if "matmul" in said or "not aligned" in said:
        advice = _("`A @ B` needs as many columns in `A` as rows in `B`. Is a `.T` missing?")
        return N_("multiplied matrices whose shapes do not fit"), advice
    if "broadcast" in said:
        return N_("combined arrays whose shapes do not fit"), _broadcasting_advice(said, line)
    if "truth value of an array" in said:
        return N_("used an array as a condition"), _(
            "`if` and `while` take one value. To choose for each entry, use np.where. To ask "
            "about all the entries, use np.all."
        )
    if "values to unpack" in said:
        advice = _("There must be as many names on the left as values. Do you assume a fixed size?")
        return N_("unpacked the wrong number of values"), advice
    if "NoneType" in said:
        advice = _("`shuffle`, `sort` and a list's `append` work in place, and return None.")
        return N_("used a value that is None"), advice
    if isinstance(error, IndexError) and "out of" in said:
        advice = _("With n entries, the indices run from 0 to n - 1. What is each index counting?")
        return N_("used an index that is out of range"), advice
    return name, ""


def _broadcasting_advice(said: str, line: str) -> str:
    if "newaxis" in line or "None" in line or ",1)" in said:
        return _("A column needs one entry for each row of the other array. Print each .shape.")
    if ",)" in said:
        return _("Print each .shape. A vector lines up with the columns of a matrix, not its rows.")
    return _("Print each .shape. Which size should be the rows, and which the columns?")
