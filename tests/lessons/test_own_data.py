"""Lesson 08, from a student's file to predictions."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.datasets import load_iris

from helpers.tables import TableError

pytestmark = pytest.mark.ci


@pytest.fixture
def project(lesson, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(table, task, target, new=None):
        table.to_csv("mine.csv", sep=";", index=False)
        own = lesson("08")
        settings = "mine.csv", task, target, None, {}
        own.cell("CSV = None").source = f"CSV, TASK, TARGET, FEATURES, OPTIONS = {settings}"
        cell = own.cell("NEW_CSV = None")
        cell.source = cell.source.replace("NEW_CSV = None", f"NEW_CSV = {new!r}")
        return own.run(), capsys.readouterr().out

    return run


def test_money_dates_and_categories_from_the_file_to_a_second_file(project, tmp_path):
    rng = np.random.default_rng(0)
    area, garage, days = rng.integers(40, 200, 80), rng.integers(0, 2, 80), rng.integers(0, 999, 80)
    price = 50_000 + 1900 * area + 7000 * garage
    table = {"Id": range(80), "Area": area, "Garage": np.array(["None", "Own"])[garage]}
    table["Sold"] = pd.to_datetime(days, unit="D", origin="2020").strftime("%d/%m/%Y")
    table["Price"] = [f"${value:,}" for value in price]
    (tmp_path / "new.csv").write_text("id,area,garage,sold\n=1+1,100,OWN,02/03/2021\n2,,shed,\n")
    (tmp_path / "predictions.csv").write_text("mine")
    names, printed = project(pd.DataFrame(table), "number", "price", new="new.csv")

    assert re.search(r"Area +1900\n", printed) and re.search(r"own against none +7000\n", printed)
    assert re.search(r"mine.csv, predicting price: test RMSE [\d.]+, baseline \d\d,\d\d0", printed)
    panels = [ax for number in plt.get_fignums() for ax in plt.figure(number).axes]
    (panel,) = [ax for ax in panels if ax.get_ylabel() == "predicted"]  # nbval sees only classes
    actual, predicted = np.asarray(panel.collections[0].get_offsets()).T
    assert len(actual) == 20 and np.isin(actual, price).all()
    assert predicted == pytest.approx(actual, rel=1e-3)
    row = pd.DataFrame([{"Area": "100", "Garage": "None", "Sold": "2021-03-02"}])
    assert names["final_model"].predict(row) == pytest.approx(240_000, rel=1e-3)
    saved = pd.read_csv("predictions-2.csv")
    assert saved["id"].tolist() == ["'=1+1", "2"]
    assert saved["predicted price"][0] == pytest.approx(247_000, rel=1e-3)
    assert price.min() < saved["predicted price"][1] < price.max()
    assert (tmp_path / "predictions.csv").read_text() == "mine"


@pytest.mark.filterwarnings("error")
def test_an_id_does_not_flatter_the_score_and_labels_stay_text(project):
    sepals, species = load_iris(return_X_y=True)
    table = pd.DataFrame(sepals[:, :2], columns=["$a$", "_b"])
    table = table.assign(row=range(150), kind=np.array(["None", "$$", "$50-$100 轻度"])[species])
    names, printed = project(table, "class", "kind")
    assert 70 < float(re.search(r"test accuracy ([\d.]+)%", printed)[1]) < 85
    assert names["final_model"].classes_.tolist() == ["$$", "$50-$100 轻度", "None"]
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()  # bad mathematics, or a missing glyph, would raise


def test_true_and_false_with_a_gap(project):
    table = pd.DataFrame({"x": range(1, 41), "ok": ["FALSE"] * 20 + ["TRUE"] * 19 + [""]})
    printed = project(table, "class", "ok")[1]
    assert "dropped 1 with no target" in printed and "test accuracy 100.0% (10 of 10)" in printed


def test_too_few_rows_are_refused(project):
    with pytest.raises(TableError, match="Too few rows"):
        project(pd.DataFrame({"x": [1, 5, 2], "y": [2, 3, 9]}), "number", "y")


@pytest.mark.parametrize("mistake", ['CSV = "missing.csv"', "CSV = mine.csv"])
def test_after_an_error_there_is_no_score(lesson, mistake, tmp_path):
    notebook = lesson("08").notebook
    first, again = ([c for c in lesson("08").notebook.cells if c.cell_type == "code"] for _ in "12")
    for cell in first:  # a quick first run
        cell.source = cell.source.replace("bicycles()", "bicycles(200)")
        cell.source = re.sub(
            r"strengths, folds = \[.*?\]", "strengths, folds = [0.1, 1]", cell.source
        )
    again[0].source = again[0].source.replace("CSV = None", mistake)
    for cell in again:
        cell.id += "-again"
    notebook.cells = first + again
    NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    before, after = ("".join(str(cell.outputs) for cell in cells) for cells in (first, again))
    assert "test accuracy" in before
    assert not re.search(r"accuracy \d|error \d|image/png", after)
