"""An answer may not call the ready-made function, however it comes by it."""

import numpy as np
import pytest
import scipy.special

import helpers
from gd_course.bank import EXERCISES
from helpers import check
from helpers.exercises import Exercise

OWN = "scipy.special.softmax(z, axis=1)"
NOTEBOOK = {"np": np, "scipy": scipy, "helpers": helpers, "softmax": helpers.softmax}


@pytest.mark.parametrize(
    "code",
    [
        "f = softmax",
        "def f(z): return softmax(z)",
        "def f(z): return helpers.softmax(z)",
        "def f(z): return helpers.models.softmax(z)",
        "def f(z):\n from helpers import softmax as s\n return s(z)",
        "def f(z):\n import helpers.models as m\n return m.softmax(z)",
        "def f(z): return [softmax(row[None])[0] for row in z]",
        "def f(z, ready=softmax): return ready(z)",
        "other = softmax\ndef mine(z): return other(z)\ndef f(z): return mine(z)",
        "f = (lambda ready: lambda z: ready(z))(softmax)",
        "import functools\nf = functools.partial(softmax)",
        "@np.errstate(all='ignore')\ndef f(z): return softmax(z)",
        "class Model:\n def run(self, z): return softmax(z)\nf = Model().run",
        f"def f(z): return softmax(z) if len(z) > 9 else {OWN}",
        f"def f(z):\n assert np.allclose(softmax(z), {OWN})\n return {OWN}",
    ],
)
def test_a_call_is_noticed(cell, code):
    result = check("softmax", cell(code, **NOTEBOOK)["f"])
    assert not result.passed and "calls `softmax`. Write it yourself" in result.hint


@pytest.mark.parametrize(
    "code",
    [
        f"def f(z): return {OWN}",
        f"def softmax(z): return {OWN}\ndef f(z): return softmax(z)",
        f"def f(z):\n softmax = {OWN}\n return softmax",
        f"def f(z):\n 'Like helpers.softmax.'\n helpers.add_bias(z)\n return {OWN}",
        f"def f(z, depth=1): return f(z, 0) if depth else {OWN}",
    ],
)
def test_the_same_name_for_something_else_is_allowed(cell, code):
    result = check("softmax", cell(code, **NOTEBOOK)["f"])
    assert result.passed, result.message


def test_a_helper_that_calls_it_is_named_as_the_student_wrote_it():
    def loop(*arguments):
        assert helpers.descend
        return EXERCISES["descent_loop"].solution(*arguments)

    def step(theta, velocity, gradient, rate, beta):
        assert helpers.Momentum(beta)(gradient, rate) is not None
        return theta + beta * velocity - rate * gradient, beta * velocity - rate * gradient

    assert "calls `descend`" in check("descent_loop", loop).hint
    assert "calls `Momentum`" in check("momentum_step", step).hint


def test_a_teacher_may_forbid_a_librarys_function():
    mean = Exercise("mean", np.mean, [{"v": np.arange(4)}], forbidden=[np.mean])
    assert check(mean, lambda v: np.sum(v) / len(v)).passed
    assert check(mean, lambda v: np.asarray(v).mean()).passed
    assert "calls `mean`" in check(mean, lambda v: np.mean(v)).hint
