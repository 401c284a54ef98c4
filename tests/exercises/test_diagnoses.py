"""The general diagnoses, on a teacher's exercises that declare no mistake."""

import numpy as np
import pytest

from gd_course.checking import judge
from gd_course.translation import speaking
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
HALVINGS = Exercise(
    "halvings", lambda x: np.ceil(np.log2(x)), [{"x": x} for x in (3.0, 20.0, 100.0, 1e4)]
)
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
        (ENERGY, "v @ v + np.random.default_rng().random()", "different answers"),
    ],
)
def test_behaviour_alone_is_enough(exercise, code, told):
    function = eval(f"lambda {', '.join(exercise.cases[0])}: {code}")  # it has no source to edit
    assert told in check(exercise, function).message


def no_square(v):
    total = 0
    for entry in v:
        total += entry
    return total


def resets(v):
    for entry in v:
        total = 0
        total += entry**2
    return total


def adds_after_the_loop(v):
    total = 0
    for entry in v:
        square = entry**2
    total += square
    return total


def returns_early(v):
    """A docstring, and annotations, do not get in the way."""
    total: float = 0
    for entry in v:
        total += entry**2
        return total


def uses_a_global(v):
    return sum(entry**2 for entry in data)


def never_counts(x):
    count = 0
    while x > 1:
        x = x / 2
    return count


def 平方(数):
    return 数 * 2


def slips_in_a_helper(v):
    return sum(平方(entry) for entry in v)


def runs_past_the_end(v):
    return sum(v[i + 1] ** 2 for i in range(len(v)))


def as_typed(v):
    # fmt: off
    return (v*v
            + 1).sum()  # the plus is one too many
    # fmt: on


@pytest.mark.parametrize(
    ("exercise", "function", "line"),
    [
        (ENERGY, no_square, "total += entry"),
        (ENERGY, resets, "total = 0"),
        (ENERGY, adds_after_the_loop, "total += square"),
        (ENERGY, returns_early, "return total"),
        (ENERGY, slips_in_a_helper, "return 数 * 2"),
        (ENERGY, as_typed, "return (v*v\n          + 1).sum()  # the plus is one too many"),
        (HALVINGS, never_counts, "count = 0"),
    ],
)
def test_a_slip_gets_its_line_as_typed_and_no_story(exercise, function, line):
    result = check(exercise, function)
    assert result.mistake == "were one small change from the right answer"
    assert result.hint == (
        f"{exercise.name}: not right yet.\n"
        f"One small change would make it right. Look at this line:\n  {line}"
    )


def test_an_error_gets_the_line_to_change_too():
    result = check(ENERGY, runs_past_the_end)
    assert result.mistake == "used an index that is out of range"
    assert "Look at this line:\n  return sum(v[i + 1]" in result.hint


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
    two_slips = check("leaky_deviation", lambda shape, leak: 2 / (shape[1] * (1 + leak**2)))
    assert two_slips.hint == "leaky_deviation: not right yet."
    hint = check("confusion_counts", shares_one_row).hint
    assert "`actual`" not in hint and hint.endswith("\n  counts = [[0] * n] * n")


def test_editing_a_copy_leaves_the_notebook_alone():
    before = dict(globals())
    check(ENERGY, slips_in_a_helper)
    assert globals() == before
    assert data.tolist() == [1, 2, 3]


def test_an_edit_that_would_fill_the_memory_is_stopped():
    def doubles(n):  # with `entries + entries`, it would make a list of 2**60 entries
        entries = [0.5]
        for _ in range(n):
            entries = entries + [1]
        return np.sin(len(entries))

    assert not check(Exercise("count", lambda n: n / 7, [{"n": 60}]), doubles).passed


def test_one_number_is_no_evidence_of_a_factor():
    once = Exercise("once", lambda n: n**2, [{"n": 3}])
    assert "not right yet" in check(once, eval("lambda n: 2 * n")).message


def test_a_whole_number_that_matches_a_mistake_by_chance_is_not_named():
    doubled = Mistake(lambda n: 2 * n, "doubled?")
    squares = Exercise("squares", lambda n: n**2, [{"n": n} for n in (3, 4, 5)], [doubled])
    assert "doubled?" in check(squares, lambda n: n + n).message
    assert "doubled?" not in check(squares, lambda n: min(n + n, 8)).message


def test_a_search_that_runs_out_of_time_still_gives_a_verdict(monkeypatch):
    monkeypatch.setattr(judge, "DIAGNOSIS_ENDS", -1)
    assert check(ENERGY, no_square).hint == "energy: not right yet."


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


def test_an_edit_must_mend_every_case():
    def doubles(n):  # `n + 2` is right for the first case alone
        return n * 2

    cases = [{"n": n} for n in (3, 6, 7)]
    assert "not right yet" in check(Exercise("half", lambda n: n // 2 + 4, cases), doubles).message


def test_a_slip_is_found_in_a_decorated_function():
    def unchanged(function):
        return function

    @unchanged
    def count_parameters(sizes):
        total = 0
        for i in range(1, len(sizes)):
            total = sizes[i - 1] * sizes[i] + sizes[i]
        return total

    assert "total = sizes[i - 1]" in check("count_parameters", count_parameters).hint
