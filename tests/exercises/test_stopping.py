"""An endless function is stopped, and a right one is not, however slow the machine."""

import sys
import time

import numpy as np
import pytest

from gd_course.checking import clock, judge, tracing
from helpers import check
from helpers.exercises import Exercise

DOUBLE = Exercise("double", lambda x: 2 * x, [{"x": 1.5}, {"x": 2.5}])
IMPORTS = """
import itertools, statistics, threading, time
from time import sleep
import numpy as np
"""
ENDLESS = {
    "one line": "while True: pass",
    "slow body": "while True: np.linalg.svd(np.eye(300) + x)",
    "sleep": "while True: time.sleep(1000)",
    "sleep by name": "while True: sleep(1000)",
    "sleep imported inside": "from time import sleep as nap\nwhile True: nap(1000)",
    "waiting": "while True: threading.Event().wait(0.05)",
    "except Exception": "while True:\n  try: x += 1\n  except Exception: pass",
    "bare except": "while True:\n  try: np.linalg.norm([x])\n  except: continue",
    "nested excepts": (
        "while True:\n try:\n  while True:\n   try:\n    while True: pass\n   except: pass\n"
        " except BaseException: pass"
    ),
    "except that returns the answer": "try:\n  while True: pass\nexcept: return 2 * x",
    "finally": "while True:\n  try:\n    while True: x += 1\n  finally: continue",
    "silent generator": "while True:\n  if x < 0: yield x",
    "slow generator": "while True: yield np.linalg.svd(np.eye(200))[1][0]",
    "generator expression": "return sum(n for n in itertools.count())",
    "branching recursion": "def g(n): return n and g(n - 1) + g(n - 1)\nreturn g(100)",
    "caught recursion": "try: return f(x)\nexcept: return f(x)",
    "inside a library": "return max(map(statistics.fmean, itertools.repeat([x])))",
    "inside with": "with np.errstate(all='ignore'):\n  while True: x += 1",
    "beside a generator": "for y in (x for _ in 'ab'):\n  while True: x += 1",
    "printing": "while True: print(x)",
}


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_SECONDS", 0.1)
    monkeypatch.setattr(judge, "DIAGNOSIS_ENDS", 0.3)


@pytest.fixture
def answer(cell):
    def define(body):
        return cell(IMPORTS + "def f(x):\n    " + body.replace("\n", "\n    ") + "\n")["f"]

    return define


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_an_endless_function_is_stopped_and_all_is_as_before(answer, body, capfd):
    function, tracer, sleep = answer(body), sys.gettrace(), time.sleep
    assert check(DOUBLE, function).mistake == "wrote an endless loop"
    assert sys.gettrace() is tracer and sys.exception() is None
    assert time.sleep is sleep and function.__globals__["sleep"] is sleep
    assert np.geterr()["divide"] == "warn"
    assert capfd.readouterr() == ("", "")


def test_plain_recursion_is_reported_as_python_does(answer):
    result = check(DOUBLE, answer("return f(x + 1)"))
    assert result.mistake == "raised RecursionError" and "return f(x + 1)" in result.hint


def test_a_right_answer_may_sleep(answer):
    assert check(DOUBLE, answer("time.sleep(1000)\nreturn 2 * x")).passed


def test_a_right_answer_may_import_a_big_library(answer, tmp_path, monkeypatch):
    work = "import time\nend = time.thread_time() + 0.5\nwhile time.thread_time() < end: abs(1)"
    (tmp_path / "big_library.py").write_text(work)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "big_library", raising=False)
    assert check(DOUBLE, answer("import big_library\nreturn 2 * x")).passed


def test_a_slow_machine_gets_longer(answer, monkeypatch):
    real = time.perf_counter
    monkeypatch.setattr(tracing, "MOST_SECONDS", 1.8)
    monkeypatch.setattr(time, "perf_counter", lambda: 200 * real())  # all takes 200 times as long
    monkeypatch.setattr(time, "thread_time", time.perf_counter)
    assert check(DOUBLE, answer("for _ in range(1000): sum(range(3000))\nreturn 2 * x")).passed


def test_a_pause_of_the_whole_machine_hardly_counts(monkeypatch):
    watch, an_hour_later = clock.Clock(1.8), time.perf_counter() + 3600
    real = time.perf_counter
    monkeypatch.setattr(time, "perf_counter", lambda: real() + an_hour_later)
    assert watch.tick() and watch.left > 0.5


def test_an_edit_that_ends_the_loop_is_found(answer, monkeypatch):
    monkeypatch.setattr(judge, "DIAGNOSIS_ENDS", 60)
    body = "passes = 0\ntotal = x\nwhile passes < 1:\n    total = np.add(total, x)\nreturn total"
    assert "Look at this line" in check(DOUBLE, answer(body)).hint
