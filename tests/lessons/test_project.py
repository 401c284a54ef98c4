"""The project's notebook, from a student's file to predictions."""

import ast
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.tables import TableError

pytestmark = [pytest.mark.ci, pytest.mark.filterwarnings("error")]
PROJECT = Path(__file__).parents[2] / "notebooks" / "project.ipynb"
USUAL = {"CSV": "mine.csv", "TASK": "number", "NUMBERS": ["x"], "CATEGORIES": []}
USUAL |= {"OPEN_TEST": True, "STRENGTHS": [1e-6, 1]}


def edited(lines="", target_line="", **settings):
    """The notebook of a student who fills in the settings and adds `lines`."""
    notebook = nbformat.read(PROJECT, 4)
    edits = {"# Your lines go here.*": lines, "# If the target needs.*": target_line}
    for name, value in (USUAL | settings).items():
        edits[rf"(?m)^{name} = .*"] = f"{name} = {value!r}"
    for pattern, text in edits.items():
        (cell,) = [cell for cell in notebook.cells if re.search(pattern, cell.source)]
        cell.source = re.sub(pattern, text, cell.source)
    return notebook


def suggested(column, name):
    """The line that the notebook's text suggests for its example `column`."""
    text = "".join(cell.source for cell in nbformat.read(PROJECT, 4).cells)
    return re.search(rf'(?m)^rows\["{column}"\].*', text)[0].replace(column, name)


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(table, new=None, **settings):
        if settings.get("CSV") == "mine.xlsx":
            table.to_excel("mine.xlsx", index=False)
        else:
            table.to_csv("mine.csv", sep=";", decimal=",", index=False)
        if new:
            (tmp_path / "new.csv").write_text(new, "utf-8")
            settings["NEW_CSV"] = "new.csv"
        plt.close("all")
        capsys.readouterr()
        names = {}
        for cell in edited(**settings).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
        return names, capsys.readouterr().out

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
        lines=suggested("sold", "Sold"),
        target_line='targets = targets.replace("[$,]", "", regex=True)',
        TARGET="Price",
        NUMBERS=["Area", "Sold"],
        CATEGORIES=["Garage"],
        NEW_ID="id",
    )
    assert re.search(r"\nArea +1900\nSold +10\nGarage: own +7000\n", printed)
    assert "the reference level of Garage is none" in printed
    assert "'Garage' has levels that training never saw: ['shed']" in printed
    answers = saved("predictions-2.csv")
    assert list(answers) == ["id", "Price"] and answers["id"] == ["'=1+1", "007"]
    assert float(answers["Price"][0]) == pytest.approx(247_310, rel=1e-3)
    assert (tmp_path / "predictions.csv").read_text() == "mine"
    row = pd.DataFrame([{"Area": "100", "Garage": "None", "Sold": "01/01/2021"}])
    assert names["final_model"].predict(row) == pytest.approx(240_000, rel=1e-3)
    assert not (tmp_path / "probabilities.csv").exists()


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
        (["FALSE"], ["TRUE"], ["FALSE", "TRUE"]),
        (["3.1"], ["3.10"], ["3.1", "3.10"]),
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
    chances = pd.read_csv("probabilities.csv", index_col="row")
    assert chances.idxmax(axis=1).tolist() == [f"P({answer})" for answer in answers]
    assert chances.sum(axis=1).tolist() == pytest.approx([1, 1])


def test_na_in_the_target_is_asked_about(project, line):
    line["y"] = np.array(["EU", "NA", "AS"])[line["code"] - 1]
    with pytest.raises(TableError, match="Does 'NA' mean that the target is missing"):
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
        ({"SECOND": ["cod"]}, r"\['cod'\] is in FIRST \+ SECOND"),
        ({"SPLIT_BY": "day"}, r"\['day'\] is in SPLIT_BY"),
        ({"THRESHOLD": 0.2}, "two classes. Set THRESHOLD = None"),
        ({"lines": "rows = rows[1:]"}, "must keep every row"),
        ({"new": "z\n1\n"}, r"\['x'\] is in .*, but the columns are \['z'\]"),
    ],
)
def test_a_mistaken_setting_is_named(project, line, settings, cause):
    with pytest.raises(TableError, match=cause):
        project(line, **settings)


def advice(error, option):
    """The value that a message suggests for an option."""
    return {option: ast.literal_eval(re.search(rf'{option}=(\[.*?\]|".")', str(error.value))[1])}


def test_the_advice_on_a_price_leads_to_the_right_numbers(project, line):
    line["x"], line["y"] = [f"${3 + x / 1000:.3f}" for x in line["x"]], 3000 + line["x"]
    with pytest.raises(TableError, match="A price, .* needs a line"):
        project(line)
    with pytest.raises(TableError, match="two ways") as error:
        project(line, lines=suggested("price", "x"))
    options = advice(error, "decimal")
    project(line, "x\n$3.911\n", lines=suggested("price", "x"), OPTIONS=options)
    assert saved_numbers() == [3911]


@pytest.mark.parametrize("odd_one", [0.15, "15%", "15,0 %"])
def test_excels_percentages_are_numbers_beside_typed_ones(project, line, odd_one):
    table = pd.DataFrame({"x": [odd_one, *[1.233, 1.875, 2.001] * 5]})
    table["y"] = [150, *[1233, 1875, 2001] * 5]
    project(table, "x\n123.3%\n", CSV="mine.xlsx", lines=suggested("discount", "x"))
    assert saved_numbers() == [1233]


def test_the_advice_on_a_placeholder_and_on_a_small_class_works(project, line):
    line["x"] = ["?", "-", *line["x"][2:]]
    with pytest.raises(TableError) as error:
        project(line)
    assert project(line, OPTIONS=advice(error, "na_values"))[0]["cleaned"]["x"].count() == 38
    line["y"] = [7, *[0, 1] * 19, 1]
    settings = {"TASK": "class", "NUMBERS": ["code"]}
    with pytest.raises(TableError) as error:
        project(line, **settings)
    names = project(line, OPTIONS=advice(error, "na_values"), **settings)[0]
    assert names["final_model"].classes_.tolist() == [0, 1]


def test_the_line_for_a_sentinel_works_in_a_column_of_text(project, line):
    line["x"] = ["-999", *[f"￥{x}" for x in line["x"][1:]]]
    names = project(line, lines=suggested("price", "x") + "; " + suggested("age", "x"))[0]
    assert names["cleaned"]["x"].count() == 39 and names["cleaned"]["x"].min() > 0


def test_a_total_of_prices_is_caught_after_cleaning(project, line):
    table = pd.concat([line, line.agg(["sum"])])[["x", "y"]].map("${}".format)
    settings = {"lines": suggested("price", "x"), "target_line": "targets = targets.str[1:]"}
    with pytest.raises(TableError, match="totals.*skipfooter=1"):
        project(table, **settings)
    assert len(project(table, OPTIONS={"skipfooter": 1}, **settings)[0]["y"]) == 40


def test_codes_stay_as_written_in_both_files(project, line):
    line["code"] = line["code"].map({1: "3.2", 2: "3.1", 3: "3.10"})
    printed = project(line, "x,code\n10,3.10\n", CATEGORIES=["code"])[1]
    assert saved_numbers() == [120] and "counts as one" not in printed


def test_merged_spellings_are_shown_and_can_be_kept_apart(project, line):
    line["code"] = line["code"].map({1: "AA", 2: "Aa", 3: "aa"})
    assert "[['AA', 'Aa', 'aa']]" in project(line, CATEGORIES=["code"])[1]
    printed = project(line, "x,code\n10,aa\n10,AA\n", CATEGORIES=["code"], KEEP_SPELLING=["code"])[
        1
    ]
    assert saved_numbers() == [120, 20] and "counts as one" not in printed
    names = project(line, TASK="class", TARGET="code", KEEP_SPELLING=["code"])[0]
    assert names["final_model"].classes_.tolist() == ["AA", "Aa", "aa"]


def test_the_printed_row_can_be_pasted(project, line):
    table = line.assign(day=pd.to_datetime(line["x"], unit="D"), note=None, at=pd.Timedelta(0))
    settings = {"CSV": "mine.xlsx", "NUMBERS": ["day"], "CATEGORIES": ["code"]}
    printed = project(table[5:], **settings)[1]
    assert "NUMBERS = ['x', 'code', 'day'," in printed  # a workbook's dates are offered as numbers
    row = ast.literal_eval(re.search("MY_ROW = (.*)", printed)[1])
    printed = project(table[5:], MY_ROW=row, **settings)[1]
    assert float(printed.split("predicted y: ")[1]) == pytest.approx(line["y"][5], abs=0.1)


@pytest.fixture
def rare():
    """The rare class comes first in the alphabet, and grows with x."""
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 200))
    return pd.DataFrame({"x": x, "y": np.where(x + noise > 1, "ill", "well")})


def test_the_test_the_coefficients_and_the_threshold_agree_with_scikit_learn(project, rare):
    new = "x\n" + "\n".join(map(str, np.linspace(-2, 2.1, 30)))
    names, printed = project(rare, new, TASK="class", STRENGTHS=[1e-9], THRESHOLD=0.2)
    train, test = rare.loc[names["train"]], rare.loc[names["test"]]
    theirs = LogisticRegression(C=1e9, tol=1e-10).fit(train[["x"]], train["y"])
    ours = log_loss(test["y"], theirs.predict_proba(test[["x"]]))
    baseline = log_loss(test["y"] == "ill", [np.mean(train["y"] == "ill")] * 50)
    assert f"test cross-entropy: {ours:.4f}, baseline {baseline:.4f}, on 50" in printed
    assert f"test AUC {roc_auc_score(test['y'] == 'ill', test['x']):.2f}," in printed

    theirs.fit(rare[["x"]], rare["y"] == "ill")
    assert "['ill'] against the class well" in printed
    assert re.search(rf"\nx +{theirs.coef_[0, 0]:.3g}\n", printed)
    p = theirs.predict_proba(pd.read_csv("new.csv"))[:, 1]
    assert pd.read_csv("probabilities.csv")["P(ill)"].tolist() == pytest.approx(p, abs=1e-4)
    assert saved()["y"] == np.where(p >= 0.2, "ill", "well").tolist()


@pytest.mark.parametrize("threshold", [20, 0, 1.0, -0.2, "20%", True])
def test_a_threshold_must_be_a_probability(project, rare, threshold):
    with pytest.raises(TableError, match="For 20%, write 0.2"):
        project(rare, TASK="class", THRESHOLD=threshold)


def test_the_test_set_is_closed_at_first(project, line):
    assert "\nOPEN_TEST = False" in "".join(c.source for c in nbformat.read(PROJECT, 4).cells)
    printed = project(line, OPEN_TEST=False)[1]
    assert "test set is closed" in printed and not re.search("test (RMSE|R²)", printed)


def test_two_sets_of_features_are_compared_fold_by_fold(project, line):
    names, printed = project(line, NUMBERS=["x", "code"], STRENGTHS=[0.5])
    train = line.loc[names["train"]]
    model = make_pipeline(StandardScaler(), Ridge(0.5 * 24))
    rmse = {"scoring": "neg_root_mean_squared_error", "cv": names["folds"]}
    first, second = (
        -cross_val_score(model, train[c], train["y"], **rmse) for c in (["x", "code"], ["x"])
    )
    shown = np.array(re.findall(r"fold \d +(\S+) +(\S+) +(\S+)", printed), float)
    assert shown == pytest.approx(np.column_stack([first, second, second - first]), abs=1e-3)
    assert f"lower RMSE in {np.sum(first < second)} of 5 folds" in printed


@pytest.mark.parametrize(
    ("strengths", "says"),
    [([1, 10], "smaller"), ([1e-6, 1e-5], "larger"), ([1e-6, 0.1, 1000], None)],
)
def test_a_best_penalty_at_an_edge_is_pointed_out(project, strengths, says):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(30, 12))).add_prefix("x")
    settings = {"NUMBERS": list(table), "STRENGTHS": strengths}
    printed = project(table.assign(y=table.sum(axis=1) + rng.normal(0, 2, 30)), **settings)[1]
    assert re.findall("edge .* (smaller|larger)", printed) == ([says] if says else [])


def test_a_split_by_date_never_learns_from_the_future(project, line):
    days = pd.to_datetime(line["x"] // 4 * 9, unit="D", origin="2021")
    line["day"] = days.dt.strftime("%d/%m/%Y")
    with pytest.raises(TableError, match="a date needs a line"):
        project(line, SPLIT_BY="day")
    names = project(line, SPLIT_BY="day", lines=suggested("sold", "day"))[0]
    train = days[names["train"]]
    assert train.max() < days[names["test"]].min() and len(train) + len(names["test"]) == 40
    for fit, held_out in names["folds"].split(train):
        assert train.iloc[fit].max() <= train.iloc[held_out].min()
    with pytest.raises(TableError, match="every row needs a date"):
        project(line.assign(day=[None, *range(39)]), SPLIT_BY="day")
    with pytest.raises(TableError, match=r"lack the classes \['True'\]"):
        project(line.assign(y=line["x"] > 20), TASK="class", SPLIT_BY="x")


@pytest.mark.filterwarnings("default")
def test_after_a_failed_step_nothing_prints_a_score_or_saves_a_file(line, tmp_path):
    """One kernel runs every cell, errors or not, as JupyterLab's Run All may."""
    line.to_csv(tmp_path / "mine.csv", index=False)
    good = [cell.source for cell in edited(NEW_CSV="mine.csv").cells if cell.cell_type == "code"]
    runs = [
        [source.replace("\nCSV = 'mine.csv'", f"\nCSV = {name}") for source in good]
        for name in ["'mien.csv'", "mine.csv", r"'C:\Users\mine.csv'"]
    ]
    runs += [[*good[:i], "undefined", *good[i + 1 :]] for i in range(1, len(good) - 1)]
    runs += [["1 / 0", *good[-4:]], [good[1], *good[-4:]]]  # with no Run All
    client = NotebookClient(nbformat.v4.new_notebook(), allow_errors=True)
    client.resources = {"metadata": {"path": tmp_path}}

    def outputs(source):
        client.nb.cells = [nbformat.v4.new_code_cell(source)]
        return client.execute_cell(client.nb.cells[0], 0).outputs

    with client.setup_kernel():
        for number, sources in enumerate(runs):
            if number == 0 or len(sources) < len(good):
                assert "saved in predictions.csv" in str([outputs(source) for source in good])
                (tmp_path / "predictions.csv").unlink()
            kinds = [output.output_type for source in sources for output in outputs(source)]
            assert set(kinds[kinds.index("error") :]) == {"error"}
            assert not [*tmp_path.glob("predictions*")]
