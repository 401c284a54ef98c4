"""Answers such as students write: the right ones pass, and each wrong one gets its true name.

The files in answers/ are model-written and model-labelled. `=== exercise` starts a right answer,
`f`. Each line `- old -> new :: name` after it makes a wrong one, and says what `check` should
call it. Without `:: name`, it must fail and be given no cause. `&&` joins several replacements,
and `\\n` is a line break.
"""

import math
import statistics
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict

import helpers
from gd_course.checking import watchdog
from helpers import check

USED = ["LinearRegressor", "add_bias", "curvatures", "half_mse", "half_mse_gradient", "one_hot"]
NOTEBOOK = {name: getattr(helpers, name) for name in [*USED, "softmax"]} | {
    "np": np,
    "math": math,
    "statistics": statistics,
    "Fraction": Fraction,
    "cross_val_predict": cross_val_predict,
    "x": np.linspace(0, 1, 200),
}


def read_answers():
    right, wrong = [], []
    for path in sorted(Path(__file__).with_name("answers").glob("*.txt")):
        for block in path.read_text("utf-8").split("=== ")[1:]:
            exercise, *lines = block.splitlines()
            code = "".join(f"{line}\n" for line in lines if not line.startswith("- "))
            right.append(pytest.param(exercise, code, id=exercise))
            for line in lines[code.count("\n") :]:
                change, _, name = line[2:].partition(" :: ")
                edited = with_change(code, change)
                wrong.append(pytest.param(exercise, edited, name, id=f"{exercise}: {change}"))
    return right, wrong


def with_change(code, change):
    for replacement in change.replace("\\n", "\n").split(" && "):
        old, _, new = replacement.partition(" ->")
        assert old in code, change
        before, _, after = code.rpartition(old)
        code = before + new.removeprefix(" ") + after
    return code


RIGHT, WRONG = read_answers()


@pytest.mark.parametrize(("exercise", "code"), RIGHT)
def test_a_right_answer_passes(cell, exercise, code):
    result = check(exercise, cell(code, **NOTEBOOK)["f"])
    assert result.passed, result.message


@pytest.mark.ci
@pytest.mark.parametrize(("exercise", "code", "name"), WRONG)
def test_a_wrong_answer_gets_its_name(cell, monkeypatch, exercise, code, name):
    monkeypatch.setattr(watchdog, "TIME_LIMIT", 1)
    result = check(exercise, cell(code, **NOTEBOOK)["f"])
    assert not result.passed
    assert result.mistake == (name or "made a mistake that has no name yet"), result.message
