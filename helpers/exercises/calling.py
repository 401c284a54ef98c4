"""Calling a student's function so that nothing it does wrong harms the notebook."""

import dis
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
from itertools import count, islice
from types import CodeType, FrameType
from typing import Any

import numpy as np

from helpers._course import N_, _
from helpers.exercises.declaration import Case

MOST_ITEMS, MOST_STEPS, MOST_SECONDS = 10_000, 4_000_000, 15  # far more than a right answer needs
LIBRARIES = {"helpers", "numpy", "scipy", "sklearn", "pandas", *sys.stdlib_module_names}
BLANK = N_("left it blank")


class Fault(BaseException):  # so that a student's `except Exception` cannot swallow it
    """A call that gave no usable answer: a message for the student, and a name for the class."""

    def __init__(
        self, message: str, name: str = N_("returned the wrong kind of thing"), hint: str = ""
    ) -> None:
        super().__init__(message)
        self.name = name
        self.hint = hint or message  # a message that quotes a case needs a hint that does not


@dataclass
class Trace:
    """What a function printed, and the code of everything that it called."""

    printed: io.StringIO = field(default_factory=io.StringIO)
    called: set[CodeType] = field(default_factory=set)
    idle_generator: str = ""  # the name of a random generator that it was given, and never used

    def used(self, function: Callable) -> bool:
        return getattr(inspect.unwrap(function), "__code__", None) in self.called


def call(function: Callable, case: Case, trace: Trace) -> Any:
    """The function's answer on a copy of `case`, with any generator read into a list."""
    arguments, blank = deepcopy(case), Fault(_("not attempted yet."), BLANK)
    try:
        with redirect_stdout(trace.printed), warnings.catch_warnings(action="ignore"), _fuse(trace):
            answer = function(*arguments.values())
            if isinstance(answer, Iterator):
                answer = list(islice(answer, MOST_ITEMS))
                if len(answer) == MOST_ITEMS:
                    endless = _("your generator never ends. It should stop after one pass.")
                    raise Fault(endless, N_("wrote an endless loop"))
    except NotImplementedError:
        raise blank from None
    except (Exception, SystemExit) as error:
        raise _explain(error) from None
    if answer is None or answer is Ellipsis:
        nothing = Fault(
            _("your function returned None. Is a `return` missing?"), N_("forgot to return")
        )
        raise blank if _does_nothing(function) else nothing
    for name, before in case.items():
        if isinstance(before, np.ndarray | list) and not _equal(before, arguments[name]):
            message = _(
                "your function changed its input `{name}`, which the caller still needs. "
                "`a -= b` and `a[0] = 0` alter `a` itself, under any name: work on `a.copy()`."
            )
            raise Fault(message.format(name=name), N_("changed an input"))
        if isinstance(before, np.random.Generator):
            same = before.bit_generator.state == arguments[name].bit_generator.state
            trace.idle_generator = name if same else ""
    return answer


def _explain(error: BaseException) -> Fault:
    """The error, advice on those that baffle beginners, and the student's line that raised it."""
    frames = [step for step in traceback.walk_tb(error.__traceback__) if _is_students(step[0])]
    last = traceback.StackSummary.extract(iter(frames[-1:]))
    line, kind, said = "".join(step.line or "" for step in last), type(error).__name__, str(error)
    tip, name = "", f"raised {kind}"
    if "bitwise_xor" in said or "for ^" in said:
        tip, name = _("In Python, a power is written `**`, not `^`."), N_("wrote ^ for a power")
    elif "matmul" in said or "not aligned" in said:
        tip = _("`A @ B` needs as many columns in `A` as rows in `B`. Is a `.T` missing?")
        name = N_("multiplied tables whose shapes do not fit")
    elif "broadcast" in said and ("newaxis" in line or "None" in line or ",1)" in said):
        tip = _("A column needs one entry for each row of the other array. Print each .shape.")
    elif "broadcast" in said and ",)" not in said:
        tip = _("Print each .shape. Which size should be the rows, and which the columns?")
    elif "broadcast" in said:
        tip = _(
            "Print each .shape. A flat array lines up with the columns of a table, not its rows."
        )
    elif "truth value of an array" in said:
        tip = _(
            "`if` and `while` take one value. To choose for each entry, use np.where. To ask "
            "about all the entries, use np.all."
        )
    elif "values to unpack" in said:
        tip = _("Does your code assume a particular number of columns?")
    raised = _("your function raised {error}")
    where = "\n" + _("On this line:") + f"\n  {line:.200}" if line else ""
    advice = (f"\n{tip}" if tip else "") + where
    message = raised.format(error=f"{kind}: {said.strip():.300}") + advice
    return Fault(message, name, hint=raised.format(error=kind) + advice)


@contextmanager
def _fuse(trace: Trace) -> Iterator[None]:
    """Note what is called, and break out of an endless loop by counting Python's steps."""
    steps, deadline, previous = count(), time.monotonic() + MOST_SECONDS, sys.gettrace()

    def tick(frame: FrameType, event: str, _value: object) -> Any:
        if next(steps) > MOST_STEPS or time.monotonic() > deadline:
            message = _("your function never finishes. Does each loop move towards its end?")
            raise Fault(message, N_("wrote an endless loop"))
        if event == "call":
            trace.called.add(frame.f_code)
            if not _is_students(frame):
                return None
            frame.f_trace = tick
            frame.f_trace_opcodes = True  # a loop on one line never reaches a new line
        return tick

    sys.settrace(tick)
    try:
        yield
    finally:
        sys.settrace(previous)


def _is_students(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).split(".")[0] not in LIBRARIES


def _equal(a: Any, b: Any) -> bool:
    try:
        np.testing.assert_equal(a, b)  # unlike ==, it takes NaN and lists of unequal arrays
    except AssertionError:
        return False
    return True


def _does_nothing(function: Callable) -> bool:
    """Is this a stub, whose whole body is `pass` or `...`?"""
    idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
    code = getattr(function, "__code__", None)
    return code is not None and all(step.opname in idle for step in dis.get_instructions(code))
