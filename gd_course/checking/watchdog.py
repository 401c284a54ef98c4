"""Stopping a call that takes too long, by the signal that Ctrl + C sends."""

import os
import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Callable
from contextvars import copy_context
from random import SystemRandom
from typing import Any

TIME_LIMIT = 10.0  # seconds, for one call


class OutOfTime(BaseException):  # so that a student's `except Exception` lets it pass
    """The call did not finish within TIME_LIMIT."""


def within_time_limit(action: Callable[[], Any]) -> Any:
    """What `action` returns, unless it has to be stopped."""
    # gd-grade has its own --timeout, and only the main thread can receive a signal.
    if os.environ.get("GD_GRADING") or threading.current_thread() is not threading.main_thread():
        return action()
    running, alarms, finished = True, 0, threading.Event()

    def watch() -> None:
        nonlocal alarms
        while not finished.wait(TIME_LIMIT / 10 if alarms else TIME_LIMIT):
            alarms += 1
            _send_interrupt()

    def on_interrupt(_signal: int, _frame: object) -> None:
        if not alarms:
            raise KeyboardInterrupt  # the student's own
        if running and alarms == 1:
            raise OutOfTime
        if running:
            _stop_again()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    previous = signal.signal(signal.SIGINT, on_interrupt)
    try:
        return copy_context().run(action)  # if it is stopped, `np.errstate` may not be undone
    finally:
        running = False
        finished.set()
        try:
            watcher.join()
        finally:
            signal.signal(signal.SIGINT, previous)
        if alarms:  # whatever the function did after it was told to stop
            raise OutOfTime


def _stop_again() -> None:
    """A bare `except:` caught OutOfTime, so leave an interrupt waiting for the code after it."""
    skip = SystemRandom().random() < 0.5  # or in Python 3.12, each would land inside the `try:`
    for _ in iter(interrupt_main, True):  # a plain call would itself be interrupted at once
        if skip:
            return
        raise OutOfTime


def _send_interrupt() -> None:
    """Unlike `interrupt_main`, a real signal also ends a `time.sleep`."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
