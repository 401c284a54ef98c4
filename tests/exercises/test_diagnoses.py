"""The general diagnoses, on a teacher's exercises that declare no mistake."""

import numpy as np
import pytest

from gd_course.language.translation import speaking
from helpers import check
from helpers.exercises import Exercise, Mistake

rng = np.random.default_rng(0)
SCALED = Exercise(
    "scaled",
    lambda A, v, scale: scale * (A @ v) / len(v),
    [
        {"A": rng.normal(size=(m, n)), "v": rng.normal(size=n), "scale": scale}
        for m, n, scale in [(3, 4, 0.3), (2, 5, 1.7), (6, 3, 2.5)]
    ],
)
ENDS = Exercise(
    "ends",
    lambda values, shift: (min(values) + shift, max(values) * shift),
    [{"values": list(rng.normal(size=n)), "shift": n / 7} for n in (3, 4, 9)],
    parts=("low", "high"),
)
ENERGY = Exercise("energy", lambda v: v @ v, [{"v": rng.normal(size=n)} for n in (3, 5, 8)])
data = np.array([1.0, 2.0, 3.0])


@pytest.mark.parametrize(
    ("exercise", "code", "told"),
    [
        (SCALED, "-scale * A @ v / len(v)", "the wrong sign"),
        (SCALED, "scale * A @ v / len(v) / 4", "always 0.25 times"),
        (SCALED, "scale * A @ v", "`A.shape[1]` = 4 times too large"),
        (SCALED, "scale * A @ v / A.size", "`len(A)` = 3 times too small"),
        (SCALED, "scale * A @ v / (len(v) - 1)", "`A.shape[1] / (A.shape[1] - 1)`"),
        (SCALED, "(scale * A @ v / len(v)).round(2)", "rounded"),
        (SCALED, "scale * A * v / len(v)", "still have to be added up"),
        (SCALED, "np.sin(scale * A @ v)", "not right yet"),
        (ENDS, "(max(values) * shift, min(values) + shift)", "wrong order"),
        (ENDS, "(min(values) + shift, -max(values) * shift)", "your `high` has the wrong sign"),
        (ENDS, "(min(values) + shift, np.sin(max(values) * shift))", "Look at `high`"),
        (ENERGY, "np.linalg.norm(v)", "square root of the right one"),
    ],
)
def test_behaviour_alone_is_enough(exercise, code, told):
    function = eval(f"lambda {', '.join(exercise.cases[0])}: {code}")
    assert told in check(exercise, function).message


def uses_a_global(v):
    return sum(entry**2 for entry in data)


def test_an_argument_or_a_global_variable_is_named():
    def forgets(A, v, factor):
        return A @ v / len(v)

    assert "never uses `factor`" in check(SCALED, forgets).hint
    assert "never uses `v`" in check(ENERGY, uses_a_global).hint
    assert "takes `data` from outside" in check(ENERGY, uses_a_global).hint


def shares_one_row(actual, predicted, n):
    counts = [[0] * n] * n
    for a, p in zip(actual, predicted):
        counts[a][p] += 1
    return counts


def test_a_pattern_that_has_many_causes_is_not_given_one():
    two_mistakes = check("leaky_deviation", lambda shape, leak: 2 / (shape[1] * (1 + leak**2)))
    assert two_mistakes.hint == "leaky_deviation: not right yet."
    hint = check("confusion_counts", shares_one_row).hint
    assert hint == "confusion_counts: not right yet."


def test_one_number_is_no_evidence_of_a_factor():
    once = Exercise("once", lambda n: n**2, [{"n": 3}])
    assert "not right yet" in check(once, eval("lambda n: 2 * n")).message


def test_a_whole_number_that_matches_a_mistake_by_chance_is_not_named():
    doubled = Mistake(lambda n: 2 * n, "doubled?")
    squares = Exercise("squares", lambda n: n**2, [{"n": n} for n in (3, 4, 5)], [doubled])
    assert "doubled?" in check(squares, lambda n: n + n).message
    assert "doubled?" not in check(squares, lambda n: min(n + n, 8)).message


@pytest.mark.chinese
def test_the_comparison_is_in_chinese_too():
    with speaking("zh"):
        whole = check(ENERGY, lambda v: np.sin(v)).message
        parts = check(ENDS, lambda values, shift: (np.sin(shift), 1)).message
    assert "正确结果 =" in whole and "正确的 low =" in parts
    assert "expected" not in whole + parts and "your" not in (whole + parts).lower()


def test_an_argument_that_does_not_matter_is_not_blamed():
    cases = [case | {"spare": 2.0} for case in ENERGY.cases]
    spare = Exercise("spare", lambda v, spare: v @ v, cases)
    assert "not right yet" in check(spare, lambda v, spare: np.sin(v @ v) + 9).message


def test_an_argument_that_only_a_comprehension_uses_is_not_blamed():
    def wrong(A, v, scale):
        return [np.sin(scale * row @ v) for row in A]

    assert check(SCALED, wrong).hint == "scaled: not right yet."


def test_a_wrong_answer_is_not_tried_on_a_long_list_of_cases():
    calls = []
    many = Exercise("many", lambda n: n**2, [{"n": n} for n in range(3, 100)])
    assert not check(many, lambda n: calls.append(n) or n).passed
    assert len(calls) <= 25
