"""Lesson 07's tests must accept every real fix, and no half fix."""

import pytest

pytestmark = pytest.mark.ci
SET_UP = "def train", "def verdict"


def attempt(lesson, patient, *changes):
    """The verdict on a patient's "Your turn" cell, after each (old, new) change to it."""
    clinic = lesson("07")
    cells = clinic.notebook.cells
    first = cells.index(clinic.cell(f"## Patient {patient}"))
    turn = clinic.cell(f"test_{patient}(my_")
    names = clinic.run(*SET_UP, *(cell.source for cell in cells[first : cells.index(turn)]))
    code, last_line = turn.source.rsplit("\n", 1)
    for old, new in changes:
        assert old in code
        code = code.replace(old, new, 1)
    exec(code, names)
    return eval(last_line, names)


FLAT = "y.reshape(-1, 1)", "y"
SCALED = "add_bias(wines)", "add_bias(standardize(wines, wines))"
SMALL = "np.random", "0.01 * np.random"
ONE_ORDER = "rng = np.random.default_rng(0)", "order = np.random.default_rng(3).permutation(1797)"
PERMUTATION = "rng.permutation(len(labels))"
PROMISE = "measurements.T @ (ill - ill.mean())"


@pytest.mark.parametrize(
    ("patient", "changes"),
    [
        (1, [FLAT, (".mean(axis=0)", "")]),
        (2, [SCALED, SMALL, ("rate = 0.01", "rate = 0.1")]),
        (3, [("+ decay", "- decay")]),
        (4, [("(year)", "(year - 2015)"), ("1e-7", "0.1")]),
        (5, [ONE_ORDER, (PERMUTATION, "order"), (PERMUTATION, "order")]),
        (6, [("features, features", "features, wines[training]")]),
        (7, [(PROMISE, "(ill[:m] - ill[:m].mean()) @ measurements[:m]")]),
    ],
)
def test_a_students_own_fix_cures_the_patient(lesson, patient, changes):
    assert "Not cured yet" in repr(attempt(lesson, patient))
    assert attempt(lesson, patient, *changes)


@pytest.mark.parametrize(
    ("patient", "changes"),
    [
        (1, [FLAT]),
        (2, [SCALED]),
        (2, [SCALED, SMALL]),
        (2, [SMALL, ("rate = 0.01", "rate = 1e-6")]),
        (3, [("-l2", "0")]),
        (4, [("(year)", "(standardize(year, year))")]),
        (5, [(PERMUTATION, ":"), (PERMUTATION, ":")]),
        (6, [("features, features", "features, wines")]),
        (6, [("standardize(features, features)", "features")]),
        (7, [("np.argsort(-promise)[:20]", "np.arange(20)")]),
        (7, [(PROMISE, "measurements[m:].T @ (ill[m:] - ill[m:].mean())")]),
    ],
)
def test_half_a_fix_does_not(lesson, patient, changes):
    assert not attempt(lesson, patient, *changes)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_rate_that_is_too_high_says_so(lesson):
    with pytest.raises(RuntimeError, match="diverged"):
        attempt(lesson, 4, ("1e-7", "1"))


@pytest.mark.parametrize(
    ("patient", "old", "new"),
    [(5, "m, zeros = 800", "m, zeros = 1600"), (7, "default_rng(0), 100", "default_rng(0), 50")],
)
def test_half_or_double_the_examples_still_gives_a_score(lesson, capsys, patient, old, new):
    clinic = lesson("07")
    clinic.cell(old).source = clinic.cell(old).source.replace(old, new)
    clinic.run(*SET_UP, new, *(["def study"] if patient == 7 else []))
    printed = capsys.readouterr().out
    assert "%" in printed and "nan" not in printed


@pytest.mark.parametrize("patient", range(1, 8))
def test_no_result_or_diagnosis_shares_a_slide_with_its_question(lesson, patient):
    clinic = lesson("07")
    cells = clinic.notebook.cells
    test, result = clinic.cell(f"<b>Test {patient}"), clinic.cell(f"# Test {patient}")
    assert (
        cells.index(test) < cells.index(result) < cells.index(clinic.cell(f"Diagnosis {patient}"))
    )
    assert result.metadata.slideshow.slide_type == "slide"
