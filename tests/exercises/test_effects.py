"""A diagnosis has no effect that the plain trials do not have."""

import logging
import os
import random

import matplotlib.pyplot as plt
import numpy as np
import pytest

from gd_course.bank import EXERCISES
from gd_course.checking.calling import Fault
from helpers import check
from helpers.exercises import Exercise, Mistake

SQUARES = Exercise(
    "squares",
    lambda v: v @ v,
    [{"v": np.linspace(0.3, 2, n)} for n in (3, 4, 6)],
    [Mistake(lambda v: v.sum() ** 2, "square first.")],
)
NOTEBOOK = """
import collections, functools, itertools, logging, os, pathlib, random, sys, time
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from numpy import save as store

log, calls, counts, seen = [], 0, np.zeros(1), {"all": []}
rng, ticket, recent = np.random.default_rng(0), itertools.count(), collections.deque()
add, folder = log.append, pathlib.Path()

class Diary:
    entries = 0
    def write(self):
        Diary.entries += 1
    def __getattr__(self, name):
        log.append(name)

diary = Diary()
objects, hidden = np.array([log, None], object), np.frompyfunc(add, 1, 1)

def note(value):
    log.append(value)

def counter():
    n = 0
    def count():
        nonlocal n
        n += 1
        return n
    return count

count, later = counter(), functools.partial(note, 1)

@functools.cache
def remembered(value):
    return value

def f(v, kept=[], *, also={}):
    global calls
    total = 0
    for entry in v:
        total += entry
    EFFECT
    return total

f.calls = 0

def state():
    return repr([
        log, calls, counts, seen, rng.random(), next(ticket), recent, Diary.entries, count(),
        remembered.cache_info(), f.__defaults__, f.__kwdefaults__, f.calls, sorted(globals()),
    ])
"""
STILL_NAMED = [
    "log.append(total)",
    "calls += 1",
    "counts[0] += 1",
    "seen['all'].append(1)",
    "kept.append(1)",
    "also[len(also)] = 1",
    "note(total)",
    "later()",
    "rng.random()",
    "np.random.random()",
    "random.random()",
    "print(total)",
    "import numpy.random as chance; chance.shuffle([1, 2, 3])",
]
OTHERS = [
    "open(f'{total}-{len(os.listdir())}', 'w').close()",
    "np.savetxt(f'{total}.txt', v)",
    "store(f'{total}', v)",
    "v.tofile(f'{total}')",
    "(lambda: v.dump(f'{total}'))()",
    "np.lib.format.open_memmap(f'{total}', 'w+', shape=(1,))",
    "(folder / str(total)).touch()",
    "os.mkdir(str(len(os.listdir())))",
    "plt.figure()",
    "import matplotlib.pyplot; matplotlib.pyplot.figure()",
    "from matplotlib.pyplot import figure; figure()",
    "print(total, file=sys.stderr)",
    "os.write(1, b'.')",
    "logging.warning(total)",
    "display(total)",
    "np.random.seed(len(v))",
    "np.set_printoptions(linewidth=80 + len(v))",
    "f.calls += 1",
    "count()",
    "diary.write()",
    "len([diary])",
    "Diary.entries += 1",
    "add(1)",
    "recent.append(1)",
    "next(ticket)",
    "objects[0].append(1)",
    "hidden(v)",
    "remembered(total)",
    "globals()[f'total {total}'] = 1",
    "exec('log.append(1)')",
    "sys.modules['numpy'].save(f'{total}', v)",
    "try: plt.figure()\n    except BaseException: pass",
    "if len(v) > 3: plt.figure()",  # only the diagnosis would get here
    "if len(v) < 3: v.tofile('x')",  # only an edit would
    "if total is None: plt.figure()",
]


@pytest.fixture
def left_by(cell, tmp_path, monkeypatch, capfd, caplog):
    """All that is left behind when `use` is given the function, and what `use` returned."""

    def run(effect, use):
        folder = tmp_path / str(len(os.listdir(tmp_path)))
        folder.mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setattr("IPython.display.display", logging.warning)
        plt.close("all")
        caplog.clear()
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        notebook = cell(NOTEBOOK.replace("EFFECT", effect))
        with np.printoptions():
            result = use(notebook["f"])
            options = np.get_printoptions()
        chance = random.random(), np.random.random()  # noqa: NPY002
        shown = capfd.readouterr(), caplog.messages, plt.get_fignums()
        return result, [notebook["state"](), sorted(os.listdir()), shown, chance, options]

    yield run
    plt.close("all")


@pytest.mark.parametrize("effect", STILL_NAMED + OTHERS)
def test_only_the_trial_that_fails_leaves_a_trace(left_by, effect, monkeypatch):
    result, left = left_by(effect, lambda f: check(SQUARES, f))
    monkeypatch.setattr("gd_course.checking.judge.explain", lambda evidence: Fault("wrong"))
    assert left == left_by(effect, lambda f: check(SQUARES, f))[1]
    assert not result.passed
    if effect in STILL_NAMED:
        assert "Look at this line:\n  total += entry" in result.hint


def test_a_function_that_draws_is_told_how_to_learn_more(left_by):
    result, _ = left_by("plt.figure()", lambda f: check(SQUARES, f))
    assert result.mistake == "made a mistake that has no name yet"
    assert "only computes" in result.hint


def test_one_trial_can_still_show_a_declared_mistake(left_by):
    result, _ = left_by("plt.figure(); total **= 2", lambda f: check(SQUARES, f))
    assert "square first" in result.message


def test_but_not_if_it_could_be_chance():
    def draws(n):
        plt.close()
        return n + 3

    doubled = Mistake(lambda n: 2 * n, "doubled?")
    squares = Exercise("squares", lambda n: n**2, [{"n": n} for n in (3, 4, 5)], [doubled])
    assert "doubled?" not in check(squares, draws).message


def test_a_function_that_returns_nothing_is_called_once():
    calls = 0

    def counts(v):
        nonlocal calls
        calls += 1

    assert not check(SQUARES, counts).passed
    assert calls == 1


def test_a_wrong_method_is_called_once():
    class Model:
        calls = 0

        def total(self, v):
            self.calls += 1
            return v.sum()

    model = Model()
    assert not check(SQUARES, model.total).passed
    assert model.calls == 1


@pytest.mark.parametrize("name", EXERCISES)
def test_the_courses_own_examples_leave_the_global_generator_alone(name):
    before = repr(np.random.get_state()), random.getstate()  # noqa: NPY002
    assert not check(name, eval("lambda *arguments: [[0.123]]")).passed
    assert (repr(np.random.get_state()), random.getstate()) == before  # noqa: NPY002
