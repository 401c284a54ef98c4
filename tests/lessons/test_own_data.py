"""Lesson 08, from a student's file to predictions."""

import re
from contextlib import suppress

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from gd_course.editions import translate_notebook
from gd_course.translation import speaking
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
    (tmp_path / "predictions-from-mine.csv").write_text("mine")
    names, printed = project(pd.DataFrame(table), "number", "price", new="new.csv")

    assert re.search(r"Area +1900\n", printed) and re.search(r"own against none +7000\n", printed)
    assert re.search(r"mine.csv → Price: test RMSE [\d.]+, baseline \d\d,\d\d0", printed)
    panels = [ax for number in plt.get_fignums() for ax in plt.figure(number).axes]
    (panel,) = [ax for ax in panels if ax.get_ylabel() == "predicted"]  # nbval sees only classes
    actual, predicted = np.asarray(panel.collections[0].get_offsets()).T
    assert len(actual) == 20 and np.isin(actual, price).all()
    assert predicted == pytest.approx(actual, rel=1e-3)
    row = pd.DataFrame([{"Area": "100", "Garage": "None", "Sold": "2021-03-02"}])
    assert names["final_model"].predict(row) == pytest.approx(240_000, rel=1e-3)
    saved = pd.read_csv("predictions-from-mine-2.csv")
    assert saved["id"].tolist() == ["'=1+1", "2"]
    assert saved["predicted Price"][0] == pytest.approx(247_000, rel=1e-3)
    assert price.min() < saved["predicted Price"][1] < price.max()
    assert (tmp_path / "predictions-from-mine.csv").read_text() == "mine"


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


def test_the_example_ends_on_a_useful_model_and_the_text_quotes_it(lesson, capsys):
    own = lesson("08")
    own.run()
    printed = capsys.readouterr().out
    found, faulty, flagged = re.search(
        r"recall (\d+) of (\d+), precision \d+ of (\d+)", printed
    ).groups()
    assert own.cell(f"only {flagged} of the 500 bicycles, and finds {found} of the {faulty} faulty")
    assert float(re.search(r"mean recall ([\d.]+)%, baseline 50.0%", printed)[1]) > 75
    first, last = own.names["X_train"]["listed"].agg(["min", "max"])
    assert f"from {first} to {last}" in printed


def test_the_chinese_edition_prints_chinese(lesson, capsys):
    own = lesson("08")
    own.cell("bicycles()").source = own.cell("bicycles()").source.replace("les()", "les(300)")
    translate_notebook(own.notebook, "zh")
    for cell in own.notebook.cells:
        cell.source = "".join(cell.source)
    with speaking("zh"):
        own.run()
    english = r"accuracy|baseline|recall|examples|error|number|category|against|from|Kept"
    assert not re.search(english, capsys.readouterr().out)


@pytest.mark.parametrize(
    "mistake",
    [
        r'CSV = "C:\Users\new.csv"',
        'CSV = "missing.csv"',
        'CSV, TARGET = "new.csv", "typo"',
        'CSV = "new.csv"',  # which has too few rows
    ],
)
def test_after_an_error_every_result_names_its_real_table(
    lesson, mistake, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"x": np.arange(40) ** 2, "y": np.arange(40) % 7}).to_csv("old.csv", index=False)
    (tmp_path / "new.csv").write_text("x,y\n1,500\n4,600\n9,900\n")
    own = lesson("08")
    settings, second = own.cell("CSV = None"), own.cell("NEW_CSV = None")
    settings.source = 'CSV, TASK, TARGET, FEATURES, OPTIONS = "old.csv", "number", "y", None, {}'
    second.source = second.source.replace("NEW_CSV = None", 'NEW_CSV = "old.csv"')
    own.names["mine"] = "a student's own variable"
    own.run()
    before = capsys.readouterr().out
    plt.close("all")

    settings.source = mistake
    for cell in own.notebook.cells:
        with suppress(SyntaxError, TableError):
            exec(cell.source if cell.cell_type == "code" else "", own.names)
    scores = re.findall(".*(?:test RMSE|cross-validated).*", capsys.readouterr().out)
    assert len(scores) == 2 and all(line in before and "old.csv" in line for line in scores)
    assert len(plt.get_fignums()) == 3
    assert all("old.csv" in repr(plt.figure(number)) for number in plt.get_fignums())
    for path in tmp_path.glob("predictions*"):
        from_new = pd.read_csv(path)["predicted y"].min() > 100
        assert path.name.startswith("predictions-from-new" if from_new else "predictions-from-old")
    assert own.names["mine"] == "a student's own variable"
