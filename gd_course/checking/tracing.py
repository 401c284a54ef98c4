"""Watching a student's function as it runs, and stopping it if it does not end."""

import dis
import inspect
import io
import linecache
import math
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack, redirect_stdout
from contextvars import copy_context
from time import sleep
from types import CodeType, FrameType
from typing import Any, NoReturn

from gd_course.checking.clock import Clock, now

MOST_SECONDS = 1.8  # for one call
SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass`, which reaches no new line


class Stopped(BaseException):  # so that a student's `except Exception` lets it pass
    """The function has had all its time, or all its steps."""


class Trace:
    """Runs a function, and notes what it prints and calls. A step is a line or a call."""

    def __init__(self, most_steps: float = math.inf, clock: Clock | None = None) -> None:
        """Without a `clock` to share, each run has MOST_SECONDS."""
        self.most_steps, self.shared_clock = most_steps, clock
        self.steps = 0
        self.printed = io.StringIO()
        self.callers: dict[CodeType | None, str] = {}

    def run(self, action: Callable[[], Any]) -> Any:
        """What `action` returns. If it had to be stopped, that is so whatever it did next."""
        self.clock = self.shared_clock or Clock(MOST_SECONDS)
        self.steps = 0
        self.importing_since: tuple[float, float] | None = None
        self.stopped = self.just_called = False
        self.is_theirs: dict[CodeType, bool] = {}
        previous = sys.gettrace()
        with (
            ExitStack() as self.undo,
            redirect_stdout(self.printed),
            warnings.catch_warnings(action="ignore"),
        ):
            self._skip_sleep(vars(time), ["sleep"])
            sys.settrace(self._event)
            try:
                return copy_context().run(action)  # it may be stopped inside `np.errstate`
            finally:
                sys.settrace(previous)
                if self.stopped:
                    raise Stopped

    def line_that_called(self, function: Callable) -> str | None:
        """The student's line that led to `function`, or None if it was never called."""
        return self.callers.get(getattr(inspect.unwrap(function), "__code__", None))

    def _event(self, frame: FrameType, event: str, _value: object) -> Any:
        """Python calls this at each call, and at each line of the student's own code."""
        if self.importing_since:
            return None
        try:
            if event == "call":
                return self._call(frame)
            if event in ("line", "opcode"):
                self.line(frame)
            return self._event
        except BaseException:
            frame.f_trace = _Restart(frame, self._event)  # type: ignore[assignment]
            raise

    def line(self, frame: FrameType) -> None:
        """Once the function has been stopped, every line stops it again, `except:` included."""
        self.steps += 1
        self.clock.tick()
        self.clock.start_a_line()
        if self.stopped or self.clock.left <= 0 or self.steps > self.most_steps:
            self._stop()
        if self.just_called:
            _descend(40)  # so that runaway recursion fails here, with room left to deal with it
            self.just_called = False

    def _call(self, frame: FrameType) -> Any:
        code = frame.f_code
        if code.co_name == "_load_unlocked":  # where importlib loads a module
            self.importing_since = now()
            return self._importing
        if code not in self.is_theirs:
            self.is_theirs[code] = is_students(frame.f_globals)
            self.callers.setdefault(code, students_line(traceback.walk_stack(frame.f_back)))
            if self.is_theirs[code]:
                self._skip_sleep(frame.f_globals, code.co_names)
        self.steps += 1
        # A library is best left to finish its call. It is stopped only if it shows no sign of that.
        if self.clock.tick() and (self.clock.left < -0.3 or self.steps > self.most_steps):
            self._stop()
        if not self.is_theirs[code]:
            return None
        self.just_called = True
        frame.f_trace = self._event
        frame.f_trace_opcodes = SPIN in code.co_code
        return self._event

    def _stop(self) -> NoReturn:
        self.stopped = True
        raise Stopped

    def _importing(self, _frame: FrameType, event: str, _value: object) -> Any:
        """Loading a library costs the function neither time nor steps."""
        if event == "return" and self.importing_since:
            self.clock.leave_out(self.importing_since)
            self.importing_since = None
        return self._importing

    def _skip_sleep(self, namespace: dict[str, Any], names: Iterable[str]) -> None:
        """Nothing could wake a long `sleep`, and no answer depends on one."""
        for name in names:
            if namespace.get(name) is sleep:
                namespace[name] = _sleep_unless_watched
                self.undo.callback(namespace.update, {name: sleep})


class _Restart:
    """When a trace function raises, Python stops tracing, and then drops `frame.f_trace`.

    Put there, this turns tracing on again. Otherwise a bare `except:` would loop on unwatched.
    """

    def __init__(self, frame: FrameType, tracer: Callable) -> None:
        self.frame, self.tracer = frame, tracer

    def __del__(self) -> None:
        self.frame.f_trace = self.tracer
        sys.settrace(self.tracer)


def is_students(namespace: dict[str, Any]) -> bool:
    """Are these the global variables of an answer, and not of a library?"""
    name = str(namespace.get("__name__"))
    package = name.partition(".")[0]
    if package in ("helpers", "gd_course"):
        return name.startswith("gd_course.bank")
    installed = "-packages" in str(namespace.get("__file__"))
    return not installed and package not in sys.stdlib_module_names


def students_line(places: Iterable[tuple[FrameType, int]]) -> str:
    """The first of these lines that the student wrote, as they typed it."""
    for frame, number in places:
        if frame.f_code is Trace.run.__code__:  # beyond it is the cell that called `check`
            break
        if is_students(frame.f_globals):
            return linecache.getline(frame.f_code.co_filename, number, frame.f_globals).strip()
    return ""


def _sleep_unless_watched(seconds: float) -> None:
    watched = isinstance(getattr(sys.gettrace(), "__self__", None), Trace)
    if not (watched and is_students(sys._getframe(1).f_globals)):
        sleep(seconds)


def _descend(depth: int) -> None:
    if depth:
        _descend(depth - 1)
