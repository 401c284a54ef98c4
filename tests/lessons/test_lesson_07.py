"""What lesson 07 says must hold for other settings too."""

import re

import matplotlib.pyplot as plt
import pytest

pytestmark = pytest.mark.ci


HEALTHY = {
    1: "np.allclose(theta_1, [5.846, 1.856], atol=0.01)",
    2: "losses_2[-1] < 0.2 and np.all(np.diff(losses_2) < 0)",
    3: "all(np.all(np.diff(curve) < 0) for curve in losses_3.values())",
    4: "np.isclose(half_mse(path_4[-1], A, y), 0.55, atol=0.01)"
    " and 5 < plt.gcf().axes[1].lines[0].get_ydata().min() < 7",
    5: "accuracy(theta_5, D[m:], labels[m:]) > 0.93",
    6: "accuracy(theta_6, preprocess(wines[box]), kinds[box]) == 1",
    7: "0.4 < np.mean(shuffled) < 0.6 and study(measurements, ill) < 0.4",
}


@pytest.mark.parametrize("patient", HEALTHY)
@pytest.mark.parametrize("fixed", [False, True])
def test_each_fix_cures_its_patient_just_as_it_is_written(lesson, patient, fixed):
    clinic = lesson("07")
    cells = clinic.notebook.cells
    diagnosis = clinic.cell(f"Diagnosis {patient}")
    ward = cells[cells.index(clinic.cell(f"## Patient {patient}")) : cells.index(diagnosis)]
    for old, new in re.findall("`([^`]+)` to `([^`]+)`", diagnosis.source.split("Fix")[1])[::-1]:
        (cell,) = [c for c in ward if old in c.source and not c.source.startswith("# Test")]
        cell.source = cell.source.replace(old, new) if fixed else cell.source
    names = clinic.run("def train", "load_wine(", *(cell.source for cell in ward))
    assert eval(HEALTHY[patient], names | {"plt": plt}) == fixed


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("old", "new", "also", "message"),
    [
        ("rate=0.04", "rate=0.4", [], "diverged"),
        ("rate=1e-7", "rate=1.5", [], "diverged"),  # half of patient 4's fix
        ("m, zeros = 1000", "m, zeros = 2000", [], "no examples"),
        ("default_rng(0), 100", "default_rng(0), 25", ["def study"], "no examples"),
    ],
)
def test_a_changed_number_never_ends_in_nan(lesson, old, new, also, message):
    clinic = lesson("07")
    clinic.cell(old).source = clinic.cell(old).source.replace(old, new)
    with pytest.raises(RuntimeError, match=message):
        clinic.run("def train", "load_wine(", new, *also)


@pytest.mark.parametrize("patient", HEALTHY)
def test_no_result_or_diagnosis_shares_a_slide_with_its_question(lesson, patient):
    clinic = lesson("07")
    cells = clinic.notebook.cells
    test, result = clinic.cell(f"<b>Test {patient}"), clinic.cell(f"# Test {patient}")
    assert (
        cells.index(test) < cells.index(result) < cells.index(clinic.cell(f"Diagnosis {patient}"))
    )
    assert result.metadata.slideshow.slide_type == "slide"
