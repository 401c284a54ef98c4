"""Lesson 08, from a student's file to predictions."""

import re
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from helpers.tables import TableError

pytestmark = [pytest.mark.ci, pytest.mark.filterwarnings("error")]


@pytest.fixture
def project(lesson, tmp_path, monkeypatch, capsys):
    """Run the lesson on a table, as a student who fills in the settings and adds `lines`."""
    monkeypatch.chdir(tmp_path)

    def run(table, new=None, lines="", target_line="", **settings):
        table.to_csv("mine.csv", sep=";", decimal=",", index=False)
        usual = {"CSV": "mine.csv", "TASK": "number", "NUMBERS": ["x"], "CATEGORIES": []}
        if new:
            (tmp_path / "new.csv").write_text(new, "utf-8")
            usual["NEW_CSV"] = "new.csv"
        edits = {"# Your lines go here.*": lines, "# If the target needs.*": target_line}
        for name, value in (usual | settings).items():
            edits[rf"(?m)^{name} = (\[[^]]*\]|.*)"] = f"{name} = {value!r}"
        own = lesson("08")
        for pattern, text in edits.items():
            (cell,) = [cell for cell in own.notebook.cells if re.search(pattern, cell.source)]
            cell.source = re.sub(pattern, text, cell.source)
        return own.run(), capsys.readouterr().out

    return run


@pytest.fixture
def line():
    """y = 2x, plus 100 for the code 3."""
    x, code = np.arange(40) * 7 % 41, np.arange(40) % 3 + 1
    return pd.DataFrame({"x": x, "code": code, "y": 2 * x + 100 * (code == 3)})


def saved(name="predictions.csv"):
    return pd.read_csv(name, dtype=str, keep_default_na=False).to_dict("list")


def saved_numbers():
    return pytest.approx([float(cell) for cell in saved()["y"]], abs=0.5)


def test_money_dates_and_levels_from_the_file_to_a_second_file(project, tmp_path):
    rng = np.random.default_rng(0)
    area, garage, days = rng.integers(40, 200, 80), rng.integers(0, 2, 80), rng.integers(0, 999, 80)
    table = {"Id": range(80), "Area": area, "Garage": np.array(["None", "Own"])[garage]}
    table["Sold"] = pd.to_datetime(days, unit="D", origin="2021").strftime("%d/%m/%Y")
    table["Price"] = [f"${price:,}" for price in 50_000 + 1900 * area + 7000 * garage + 10 * days]
    (tmp_path / "predictions.csv").write_text("mine")
    names, printed = project(
        pd.DataFrame(table),
        "id,Area,Garage,Sold\n=1+1,100, OWN,01/02/2021\n007,,shed,\n",
        lines='rows["Sold"] = (pd.to_datetime(rows["Sold"], format="%d/%m/%Y") - '
        'pd.Timestamp("2021-01-01")).dt.days',
        target_line='targets = targets.replace("[$,]", "", regex=True)',
        TARGET="Price",
        NUMBERS=["Area", "Sold"],
        CATEGORIES=["Garage"],
        NEW_ID="id",
    )
    assert re.search(r"\(intercept\) +50000\nArea +1900\nSold +10\nGarage: own +7000\n", printed)
    assert "'Garage' has levels that training never saw: ['shed']" in printed
    answers = saved("predictions-2.csv")
    assert list(answers) == ["id", "Price"] and answers["id"] == ["'=1+1", "007"]
    assert float(answers["Price"][0]) == pytest.approx(247_310, rel=1e-3)
    assert (tmp_path / "predictions.csv").read_text() == "mine"
    row = pd.DataFrame([{"Area": "100", "Garage": "None", "Sold": "01/01/2021"}])
    assert names["final_model"].predict(row) == pytest.approx(240_000, rel=1e-3)
    assert not re.search("threshold|euros|area under|among the top|without \\[", printed)


@pytest.mark.parametrize("odd_one", [1, None, "A1"])  # the column is of integers, floats or text
def test_a_code_is_one_level_whatever_the_type_of_its_column(project, line, odd_one):
    line["code"] = pd.Series([odd_one, *line["code"][1:]], dtype=object)
    names, printed = project(line, "x,code\n10,3\n10,2\n", CATEGORIES=["code"])
    assert [120, 20] == saved_numbers() and saved()["row"] == ["1", "2"]
    assert "never saw" not in printed
    for codes in [[3.0, np.nan], ["03", "B"], [" 3", None]]:
        rows = pd.DataFrame({"x": 10, "code": codes})
        assert names["final_model"].predict(rows)[0] == pytest.approx(120, abs=0.5)


@pytest.mark.parametrize(
    ("new", "cell"),
    [
        ("id;x\n1;12.000\n2;5\n", "12.000"),
        ("x\n12.000\n", "12.000"),
        ('id,x\n1,"1,2"\n2,5\n', "1,2"),
        ("id;x\n1;1,5\n2;2,5\n3;3,5\n4;4,5\n5;5,5\n6;5 kg\n", "5 kg"),
        ("id,x\n1,inf\n", "inf"),
        ("id,x\n1,TRUE\n", "True"),
    ],
)
def test_a_cell_that_is_no_number_stops_the_run_and_is_shown(project, line, new, cell, tmp_path):
    with pytest.raises(TableError, match=f"Column 'x' .* such as \\['{cell}'"):
        project(line, new)
    assert not (tmp_path / "predictions.csv").exists()


def test_a_second_file_gets_the_options_for_cells_but_not_for_rows(project, line):
    line["y"] = 2 * line["x"]
    options = {"na_values": [-999], "nrows": 12}
    printed = project(line, "x\n-999\n" + "5000\n" * 20, OPTIONS=options)[1]
    assert [2 * line["x"][:12].median()] + [10_000] * 20 == pytest.approx(
        [float(cell) for cell in saved()["y"]], rel=0.01
    )
    assert "Column 'x' has [5000.0" in printed


@pytest.mark.parametrize(
    ("low", "high", "answers"),
    [
        ([0], [1], ["0", "1"]),
        (["FALSE"], ["TRUE"], ["False", "True"]),
        (["None", "none "], ["Mild", " MILD"], ["None", "Mild"]),
        (["-1"], ["unknown"], ["-1", "unknown"]),
    ],
)
def test_classes_keep_their_spelling_and_a_gap_is_none(project, low, high, answers):
    labels = [*(low * 20)[:20], *(high * 20)[:20], None]
    table = pd.DataFrame({"x": [*range(20), *range(40, 61)], "y": pd.Series(labels, dtype=object)})
    printed = project(table, "x\n3\n50\n", TASK="class")[1]
    assert "1 without one are dropped" in printed and "test accuracy 100.0%" in printed
    assert saved() == {"row": ["1", "2"], "y": answers}
    assert "area under the curve 1.00" in printed and not re.search("leak|euros", printed)


def test_na_in_the_target_is_asked_about(project, line):
    line["y"] = np.array(["EU", "NA", "AS"])[line["code"] - 1]
    with pytest.raises(TableError, match="column 'y', is 'NA' a gap or a class"):
        project(line, TASK="class")
    for options, classes in [({"na_values": ["NA"]}, 2), ({"keep_default_na": False}, 3)]:
        names = project(line, TASK="class", OPTIONS=options)[0]
        assert len(names["final_model"].classes_) == classes


def test_a_column_that_is_not_named_is_not_used_and_labels_stay_text(project):
    sepals, species = load_iris(return_X_y=True)
    table = pd.DataFrame(sepals[:, :2], columns=["$a$", "_b"])
    table = table.assign(row=range(150), y=np.array(["None", "$$", "$50-$100 轻度"])[species])
    names, printed = project(table, TASK="class", NUMBERS=["$a$", "_b"])
    assert 70 < float(re.search(r"test accuracy ([\d.]+)%", printed)[1]) < 85
    assert names["final_model"].classes_.tolist() == ["$$", "$50-$100 轻度", "None"]
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()  # bad mathematics, or a missing glyph, would raise


def test_the_smallest_table_allowed_runs_quietly(project, line):
    table = line.head(10).assign(y=list("aaaabbbbbb"))
    assert "test accuracy" in project(table, TASK="class", NUMBERS=[], CATEGORIES=["code"])[1]
    assert "test RMSE" in project(line.head(10))[1]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"CSV": "mien.csv"}, "no file 'mien.csv'"),
        ({"TASK": "classes"}, "TASK must be"),
        ({"TASK": "class"}, "Each class needs 4 rows, but column 'y'"),
        ({"TARGET": "Y"}, r"\['Y'\] is in .*, but the columns are \['x', 'code', 'y'\]"),
        ({"NUMBERS": ["x", "age"]}, r"\['age'\] is in .*, but the columns"),
        ({"NUMBERS": ["x", "y"]}, "leave out the target"),
        ({"CATEGORIES": ["x"]}, "each feature once"),
        ({"NUMBERS": []}, "No feature"),
        ({"LEAKS": ["cod"]}, r"\['cod'\] is in .*, but the columns"),
        ({"OPTIONS": {"nrows": 9}}, "10 rows"),
        ({"OPTIONS": {"nrows": 1, "na_values": [0]}, "TASK": "class"}, "10 rows"),
        ({"new": "z\n1\n"}, r"\['x'\] is in .*, but the columns are \['z'\]"),
    ],
)
def test_a_mistaken_setting_is_named(project, line, settings, cause):
    with pytest.raises(TableError, match=cause):
        project(line, **settings)


def test_the_text_quotes_the_banks_results(lesson, capsys, tmp_path, monkeypatch):
    own = lesson("08")
    monkeypatch.chdir(tmp_path)  # as when the notebook is opened alone
    names, printed = own.run(), capsys.readouterr().out

    def found(pattern):
        return re.search(pattern, printed).groups()

    leaky, baseline, honest = found(r"(\S+) with every feature, baseline (\S+)\n.*: (\S+) without")
    assert own.cell(f"rises from {leaky} to {honest}, and the baseline's is {baseline}")
    assert own.cell("the recall is {}".format(*found(r"at 0.50: .* recall (\d+%)")))
    ours, promised = found(r"curve (\S+)\n.*curve (\S+)")
    assert own.cell(f"promised the bank {promised}. What it can really have is {ours}")
    top, everyone = found(r"or (\d+%)\n.* or (\d+%)")
    assert own.cell(f"{top} subscribed, against {everyone}")
    all_calls, our_calls = map(int, found(r"earns (\S+) euros\n.* earns (\S+) euros"))
    assert all_calls < 0 < our_calls

    # A customer who has not been called has no duration.
    model, rows = names["final_model"], names["X"].drop(columns="duration")
    prepared = model[:-1].transform(rows)
    scaled = (prepared - prepared.mean(axis=0)) / prepared.std(axis=0)
    theirs = LogisticRegression(C=2 / (names["l2"] * len(rows)), tol=1e-10)
    with warnings.catch_warnings(action="ignore"):  # scikit-learn 1.10 renames C
        probabilities = theirs.fit(scaled, names["y"]).predict_proba(scaled)
    assert model.predict_proba(rows) == pytest.approx(probabilities, abs=1e-4)
    assert np.mean((model.predict(rows) == "yes") == (probabilities[:, 1] >= 0.2)) > 0.999
