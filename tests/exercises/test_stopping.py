"""A call that takes too long is stopped, and any other runs undisturbed."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

from gd_course.checking import watchdog
from helpers import check
from helpers.exercises import Exercise

DOUBLE = Exercise("double", lambda x: 2 * x, [{"x": 1.5}, {"x": 2.5}])
IMPORTS = "import itertools, statistics, sys, threading, time\nimport numpy as np\n"
ENDLESS = {
    "one line": "while True: pass",
    "slow body": "while True: np.linalg.svd(np.eye(100) + x)",
    "sleep": "time.sleep(1000)",
    "waiting": "while True: threading.Event().wait(0.05)",
    "except Exception": "while True:\n  try: x += 1\n  except Exception: pass",
    "bare except": "while True:\n  try: np.linalg.svd(np.eye(100))\n  except: continue",
    "bare except round a sleep": "while True:\n  try: time.sleep(1000)\n  except: pass",
    "nested excepts": (
        "while True:\n try:\n  while True:\n   try: time.sleep(1000)\n   except: pass\n"
        " except BaseException: pass"
    ),
    "except that returns the answer": "try: time.sleep(1000)\nexcept: return 2 * x",
    "silent generator": "while True:\n  if x < 0: yield x",
    "generator expression": "return sum(n for n in itertools.count())",
    "branching recursion": "def g(n): return n and g(n - 1) + g(n - 1)\nreturn g(100)",
    "inside a library": "return max(map(statistics.fmean, itertools.repeat([x])))",
    "inside with": "with np.errstate(all='ignore'):\n  while True: x += 1",
    "printing": "while True: print(x)",
}


def code(body):
    return IMPORTS + "def f(x):\n    " + body.replace("\n", "\n    ") + "\n"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.05)


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_function_is_stopped_and_all_is_as_before(impatient, cell, body, capfd):
    before = signal.getsignal(signal.SIGINT), threading.active_count(), np.geterr(), sys.stdout
    message = check(DOUBLE, cell(code(body))["f"]).message
    assert "did not finish in 0.05 seconds" in message and "endless" not in message
    assert "x = 1.5\n  expected = 3" in message
    after = signal.getsignal(signal.SIGINT), threading.active_count(), np.geterr(), sys.stdout
    assert after == before and capfd.readouterr() == ("", "")


def test_an_endless_loop_on_a_later_case_is_waited_for_once(monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 0.3)
    waits = []

    def answer(n):
        if n > 1:
            waits.append(n)
            time.sleep(1000)
        return 7

    result = check(Exercise("same", lambda n: n, [{"n": n} for n in range(1, 5)]), answer)
    assert "not right yet" in result.message and waits == [2]


def test_plain_recursion_is_reported_as_python_does(cell):
    result = check(DOUBLE, cell(code("return f(x + 1)"))["f"])
    assert result.mistake == "raised RecursionError" and "return f(x + 1)" in result.hint


def test_a_right_answer_runs_untouched():
    sleep, hooks = time.sleep, (sys.gettrace(), sys.getprofile())

    def adds_many_numbers(x):
        assert time.sleep is sleep and (sys.gettrace(), sys.getprofile()) == hooks
        total = 0
        for _ in range(1_500_000):
            total += x
        return total / 750_000

    assert check(DOUBLE, adds_many_numbers).passed


def test_under_the_grader_only_its_own_timeout_applies(impatient, cell, monkeypatch):
    slow = cell(code("time.sleep(0.15)\nreturn 2 * x"))["f"]
    assert not check(DOUBLE, slow).passed
    monkeypatch.setenv("GD_GRADING", "1")
    assert check(DOUBLE, slow).passed


def test_check_works_in_another_thread():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(check, DOUBLE, lambda x: x + x).result().passed


def test_the_students_own_interrupt_is_not_a_verdict():
    handler = signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        check(DOUBLE, lambda x: signal.raise_signal(signal.SIGINT))
    assert signal.getsignal(signal.SIGINT) is handler


@pytest.mark.ci
def test_in_a_real_kernel():
    manager, client = start_new_kernel(env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})

    def run(source):
        """What the cell prints, or the name of its error."""
        said = []

        def hear(message):
            said.append(message["content"].get("text") or message["content"].get("ename", ""))

        client.execute_interactive(source, output_hook=hear, timeout=60)
        return "".join(said)

    try:
        run(
            "from gd_course.checking import watchdog\n"
            "from helpers.exercises import Exercise, check\n"
            "DOUBLE = Exercise('double', lambda x: 2 * x, [{'x': 1.5}])\n"
            "watchdog.TIME_LIMIT = 0.2"
        )
        for name, body in ENDLESS.items():
            assert "did not finish" in run(code(body) + "print(check(DOUBLE, f))"), name
        run("watchdog.TIME_LIMIT = 50")
        threading.Timer(2, manager.interrupt_kernel).start()
        assert run(code("while True: x += 1") + "print(check(DOUBLE, f))") == "KeyboardInterrupt"
        assert run("print(check(DOUBLE, lambda x: x + x).passed)") == "True\n"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
