"""Calling a student's function so that nothing it does wrong harms the notebook."""

import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from itertools import islice
from typing import Any

import numpy as np

from gd_course.checking import watchdog
from gd_course.checking.declaration import Case
from gd_course.checking.names import is_students
from helpers._course import N_, _

MOST_ITEMS = 10_000  # far more than a right answer yields
BLANK = N_("left it blank")
UNFINISHED = N_("wrote code that did not finish")


class Fault(BaseException):  # so that a student's `except Exception` cannot swallow it
    """What is wrong with an answer: a message for the student, and a name for the class."""

    def __init__(
        self, message: str, name: str = N_("returned the wrong kind of thing"), hint: str = ""
    ) -> None:
        super().__init__(message)
        self.name = name
        self.hint = hint or message  # a message that quotes a case needs a hint that does not


class Printed(io.StringIO):
    """The start of what a function prints. A loop may print far more than memory can hold."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < 10_000 else len(text)


def call(function: Callable, case: Case, printed: Printed) -> Any:
    """The function's answer on a copy of `case`, with any generator read into a list."""
    arguments = deepcopy(case)
    answer = _attempt(function, arguments, printed)
    if answer is None or answer is Ellipsis:
        if _is_a_stub(function, case):
            raise Fault(_("not attempted yet."), BLANK)
        message = _("your function returned None. Is a `return` missing?")
        raise Fault(message, N_("forgot to return"))
    for name, before in case.items():
        if isinstance(before, np.ndarray | list) and not _unchanged(before, arguments[name]):
            message = _(
                "your function changed its input `{name}`, which the caller still needs. "
                "`a -= b` and `a[0] = 0` alter `a` itself, under any name: work on `a.copy()`."
            )
            raise Fault(message.format(name=name), N_("changed an input"))
    return answer


def _attempt(function: Callable, arguments: Case, printed: Printed) -> Any:
    try:
        with redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            return watchdog.within_time_limit(lambda: _unrolled(function(*arguments.values())))
    except watchdog.OutOfTime:
        message = _(
            "your function did not finish in {seconds:g} seconds, so it was stopped. If it has a "
            "loop, does each pass bring the loop nearer to its end?"
        )
        fault = Fault(message.format(seconds=watchdog.TIME_LIMIT), UNFINISHED)
    except NotImplementedError:
        fault = Fault(_("not attempted yet."), BLANK)
    except (Exception, SystemExit) as error:
        fault = _explain(error)
    raise fault  # outside `except`, so that it does not keep the function's variables in memory


def _unrolled(answer: Any) -> Any:
    if not isinstance(answer, Iterator):
        return answer
    items = list(islice(answer, MOST_ITEMS))
    if len(items) == MOST_ITEMS:
        message = _("your generator had not finished after {count} items, so it was stopped.")
        raise Fault(message.format(count=MOST_ITEMS), UNFINISHED)
    return items


def _is_a_stub(function: Callable, case: Case) -> bool:
    """A stub calls nothing, and runs even on inputs that nothing can be done with."""
    if not inspect.isfunction(function) or function.__code__.co_names:
        return False
    try:
        _attempt(function, dict.fromkeys(case, object()), Printed())
    except Fault:
        return False
    return True


def _unchanged(before: Any, after: Any) -> bool:
    try:
        np.testing.assert_equal(before, after)  # it compares lists of arrays, and NaN too
    except AssertionError:
        return False
    return True


def _explain(error: BaseException) -> Fault:
    """The error, advice on it, and the student's line that raised it."""
    line = _students_line(error)
    kind, said = type(error).__name__, str(error).strip()
    name, advice = _advice(error, line)
    details = f"\n{advice}" if advice else ""
    if line:
        details += "\n" + _("On this line:") + f"\n  {line:.200}"
    raised = _("your function raised {error}")
    message = raised.format(error=f"{kind}: {said:.300}") + details
    return Fault(message, name, hint=raised.format(error=kind) + details)


def _students_line(error: BaseException) -> str:
    """The last line in the traceback that the student wrote."""
    for frame, number in reversed([*traceback.walk_tb(error.__traceback__)]):
        if is_students(frame.f_globals.get("__name__")):
            return linecache.getline(frame.f_code.co_filename, number, frame.f_globals).strip()
    return ""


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
