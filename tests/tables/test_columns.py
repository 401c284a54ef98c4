import re

import numpy as np
import pandas as pd
import pytest

from helpers.tables import TableError, choose_columns, plain, read_table, sort_columns, tidy

CLEAN = "id,size,price\na,1.5,10\nb,2.5,20\nc,4.5,35\n"
BODY = CLEAN.split("\n", 1)[1]
SEMICOLONS = CLEAN.replace(",", ";")


@pytest.fixture
def load(tmp_path):
    def read(text, options=None, target="price", features=("size",), classes=False):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        X, y = choose_columns(read_table(path, **options or {}), target, features, classes)
        return X.to_numpy().ravel().tolist(), y.tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.upper(),
        CLEAN.replace(",", " , "),
        "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
        CLEAN.replace("\n", ",\n"),
        "id,size,price\n" + BODY.replace("\n", ",\n"),
        SEMICOLONS,
        SEMICOLONS.replace(".", ","),
        CLEAN.replace(",", "\t"),
        re.sub(r"(\d)\.5", r'"\1,5"', CLEAN),
        CLEAN.replace(".5", ".5 m²"),
        CLEAN + "Source: our own survey\n",
        CLEAN + "d,?,9\n",
        '"size","price"\n"1",1.5,10\n"2",2.5,20\n"3",4.5,35\n',  # R gives its row names no name
        "mass, kg;size;price\n1,5;1,5;10\n2,5;2,5;20\n3,5;4,5;35\n",
        CLEAN.replace("id", "pupil 'A' mark"),
    ],
)
def test_harmless_variations_read_the_same(load, text):
    assert load(text) == ([1.5, 2.5, 4.5], [10, 20, 35])


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        (BODY, "names=", {"names": ["id", "size", "price"]}),
        (CLEAN.replace(",", "  "), r'sep=r"\s+"', {"sep": r"\s+"}),
        (CLEAN.replace(",", "|"), 'sep="|"', {"sep": "|"}),
        ("Prices\n\nin 2020\n" + CLEAN, "skiprows=3", {"skiprows": 3}),
        (CLEAN + "Average,2.83,21.7\n", "nrows=3", {"nrows": 3}),
        (CLEAN + "Max,4.5,35\n", "nrows=3", {"nrows": 3}),
        ("Prices\n" + CLEAN, "skiprows=1", {"skiprows": 1}),
        ("Prices,,\n" + CLEAN, "skiprows=1", {"skiprows": 1}),
        ("Prices, by size, in town\n" + CLEAN, "skiprows=1", {"skiprows": 1}),
        (CLEAN + "d,lost,9\n", "na_values=['lost']", {"na_values": ["lost"]}),
        (CLEAN + "Total,8.5,65\nSource: a survey\n", "nrows=3", {"nrows": 3}),
        (SEMICOLONS + "TOTAL:;8.5;65\n", "nrows=3", {"skipfooter": 1}),
        (SEMICOLONS.replace(".5", ".500"), 'decimal="."', {"decimal": "."}),
        (CLEAN + "Total,8.5,65\n", "nrows=3", {"nrows": 3}),
        (CLEAN.replace("a,", "é,").encode("cp1252"), 'encoding="cp1252"', {"encoding": "cp1252"}),
    ],
)
def test_a_misread_file_names_the_option_that_mends_it(load, text, advice, options):
    with pytest.raises(ValueError, match=re.escape(advice)):
        load(text)
    assert load(text, options) == load(CLEAN)


def test_only_gaps_in_used_columns_cost_rows(load, capsys):
    assert load(CLEAN + ",5,40\ne,NA,50\nf,6,\n") == ([1.5, 2.5, 4.5, 5], [10, 20, 35, 40])
    assert re.search("(?s)dropped 1 with no target.*Dropped 1 more", capsys.readouterr().out)


def test_an_unnamed_index_is_not_a_feature(load):
    assert load('"",size,price\n1,5,7\n2,6,9\n', features=None) == ([5, 6], [7, 9])


def test_labels_lose_stray_spaces(load):
    assert load("size,price\n1,low \n2,low\n3,high\n", classes=True)[1] == ["low", "low", "high"]


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        (CLEAN, {"target": "cost"}, "No single column is called 'cost'"),
        ("x,y,y\n1,2,2\n", {}, "More than one column is called 'y'"),
        (CLEAN, {"features": ["price"]}, "Leave the target 'price' out"),
        (CLEAN, {"target": "id"}, 'TASK = "class"'),
        (CLEAN, {"classes": True}, 'TASK = "number"'),
        ("", {}, "no rows of data"),
        ("size,price\n", {}, "no rows of data"),
        ("# size price id\n1 2 3\n", {"options": {"sep": r"\s+"}}, "more names"),
        (CLEAN + CLEAN, {}, "appear again"),
        (CLEAN + "d,inf,3\n", {}, "'size' holds ['inf']"),
        ("size,price\n1,Low\n2,low\n", {"classes": True}, "letter case"),
        ("size,price\n,1\n", {}, "nothing to learn from"),
    ],
)
def test_other_trouble_names_its_cause(load, text, settings, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        load(text, **settings)


@pytest.fixture
def sort(tmp_path):
    """Sort these columns, beside a plain feature and a target, after a trip through a file."""

    def run(columns, task="number", features=None, options=None, name="t.csv", **saving):
        rng = np.random.default_rng(0)
        table = pd.DataFrame(
            {"plain": rng.normal(size=60).round(1), "y": rng.normal(size=60).round(1)} | columns
        )
        save = table.to_excel if name.endswith("xlsx") else table.to_csv
        save(tmp_path / name, index=False, **saving)
        X, y, kinds = sort_columns(
            read_table(tmp_path / name, **options or {}), "y", features, task
        )
        return tidy(X, kinds), y, kinds

    return run


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("PassengerId", np.arange(60) ** 2 % 977, None),
        ("shop_id", [5, 9, 7] * 20, "category"),
        ("ID (mm)", np.arange(60) ** 2 / 8, "number"),
        ("amount_paid", np.arange(60) ** 2 % 977, "number"),
        ("uric_acid", np.arange(60) ** 2 % 977, "number"),
        ("zipper_length", [120, 180, 350] * 20, "number"),
        ("seat", [f"{i % 10 + 1}{'ACF'[i % 3]}" for i in range(60)], "category"),
        ("rooms", ["2 beds", "3 beds", "Studio"] * 20, "category"),
        ("学号", np.arange(60) ** 2 % 977, None),
        ("anything", np.random.default_rng(0).permutation(60), None),
        ("salary", 41000 + np.arange(60) ** 2, "number"),
        ("sqft", 500 + np.arange(60) ** 2, "number"),
        ("Has ID", ["yes", "no"] * 30, "category"),
        ("tick", ["x", ""] * 30, "category"),
        ("day", [20230314, 20221201] * 30, "date"),
        ("name", [f"person {i % 40}" for i in range(60)], None),
        ("ticket", [f"{'P' * (i % 5)}C {i}0" if i % 4 == 0 else i * i for i in range(60)], None),
        ("constant", [1] * 60, None),
        ("year", np.arange(1950, 2010), "number"),
        ("paid", [3, 1, 2] * 20, "number"),
        ("body mass index", np.linspace(18, 30, 60), "number"),
        ("children", ["0", "1", "2", "3+"] * 15, "category"),
        ("zip", [10001, 94110] * 30, "category"),
        ("day", ["2020-01-31", "2021-12-01"] * 30, "date"),
        ("day", ["31.01.2020", "01.12.2021"] * 30, "date"),
        ("day", ["Jan 31, 2020", "1 December 2021"] * 30, "date"),
        ("month", ["March", "May"] * 30, "category"),
    ],
)
def test_each_column_gets_its_kind_and_features_overrules(sort, capsys, name, values, kind):
    assert sort({name: values})[2].get(name) == kind
    assert ("left out" in capsys.readouterr().out) == (kind is None)
    assert name in sort({name: values}, features=[name])[2]
    assert sort({name: values}, features={name: "category"})[2] == {name: "category"}


def test_one_two_three_is_used_if_it_is_the_only_feature(sort):
    assert sort({"plain": range(1, 61)})[2] == {"plain": "number"}


def test_a_copy_of_the_target_is_left_out(sort):
    assert list(sort({"y": [0, 1] * 30, "alive": ["no", "yes"] * 30}, "class")[2]) == ["plain"]
    assert list(sort({"y": [0.5, 1, 7] * 20, "Y2": [0.5, 1, 7] * 20})[2]) == ["plain"]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["$486,900", "($1,200)", "-$5"], [486_900, -1200, -5]),
        ([" $(1,200.00)", " $300.50 ", " $-   "], [-1200, 300.5, 0]),
        (["₩9,500.5", "₩700", "₩80"], [9500.5, 700, 80]),
        (["$25/hr", "$30/hr", "$9/hr"], [25, 30, 9]),
        (["1.234,50 €", "7 €", "NA"], [1234.5, 7, np.nan]),
        (["₹12,59,000", "₹900", "₹1,000"], [1_259_000, 900, 1000]),
        (["Jan-00", "Jul-00", ""], [2000, 2000.498, np.nan]),
        (["12%", "1e2%", "None"], [0.12, 1, np.nan]),
        (["01/02/2000", "31/12/2000", ""], [2000.085, 2000.999, np.nan]),
        (["2000年2月1日", "2000年12月31日", "?"], [2000.085, 2000.999, np.nan]),
    ],
)
@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_written_values_become_numbers(sort, texts, values, name):
    found = sort({"c": texts * 20}, name=name)[0]["c"][:3].tolist()
    assert found == pytest.approx(values, abs=1e-3, nan_ok=True)


@pytest.mark.parametrize("labels", [["None", "Mild", "Severe"], ["NA", "EU", "AS"]])
def test_words_that_look_like_gaps_can_be_classes(sort, labels):
    X, y, _ = sort({"y": labels * 20, "c": ["1", "NA", "2.5", "7"] * 15}, "class")
    assert y.value_counts().to_dict() == dict.fromkeys(labels, 20)
    assert X["c"].isna().sum() == 15


def test_an_unclear_na_is_asked_about(sort):
    columns = {"y": ["Asia", "Europe", "NA"] * 20}
    with pytest.raises(TableError, match="keep_default_na=False"):
        sort(columns, "class")
    assert sort(columns, "class", options={"keep_default_na": False})[1].nunique() == 3
    assert sort(columns, "class", options={"na_values": ["NA"]})[1].nunique() == 2


def test_all_the_troublesome_columns_are_reported_at_once(sort):
    columns = {"a": [*range(59), "lost"], "b": ["01/02/2020", "03/04/2020"] * 30}
    columns |= {"plain": [1, 2] * 30, "y": [1, 3] * 30, "c": ["21.992", "3.100"] * 30}
    with pytest.raises(TableError, match="(?s)'a'.*lost.*'b'.*dayfirst.*'c'.*two ways"):
        sort(columns, sep=";")
    options = {"na_values": ["lost"], "dayfirst": True, "decimal": ","}
    X = sort(columns, features=list("abc"), options=options, sep=";")[0]
    assert X.iloc[0].tolist() == pytest.approx([0, 2020.085, 21_992], abs=0.002)


def test_a_row_of_sums_needs_no_label_to_be_noticed(sort):
    values = [*range(100, 159), sum(range(100, 159))]
    with pytest.raises(TableError, match="nrows=59"):
        sort({"plain": values, "y": values})


def test_limits_are_refused_with_their_reason(sort, monkeypatch):
    with pytest.raises(TableError, match="as an id does not"):
        sort({"y": range(60)}, "class")
    monkeypatch.setattr("helpers.tables.columns.MOST_CELLS", 50)
    with pytest.raises(TableError, match="too many"):
        sort({})
    monkeypatch.setattr("helpers.tables.files.MOST_ROWS", 50)
    with pytest.raises(TableError, match="too large"):
        sort({})


def test_plain_numbers_have_no_exponent():
    numbers = [22_071.3, 1200, -0.000123456, 0, 4e12]
    assert list(map(plain, numbers)) == ["22,070", "1200", "-0.0001235", "0", "4,000,000,000,000"]


def test_new_dates_must_keep_the_order_of_the_old_ones(sort):
    kinds = sort({"c": ["31/01/2020", "01/02/2020"] * 30}, features={"c": "date"})[2]
    assert tidy([{"C": "01/07/2020"}], kinds)["c"][0] == pytest.approx(2020.5, abs=0.01)
    with pytest.raises(TableError, match="08/21/2020"):
        tidy([{"c": "08/21/2020"}], kinds)
    with pytest.raises(TableError, match="need the columns"):
        tidy([{"d": 1}], kinds)


@pytest.mark.parametrize("text", ["Years\n1\n2.5\n", "Years,Salary\n1,\n2.5,\n"])
def test_new_rows_may_have_a_single_feature(tmp_path, text):
    (tmp_path / "new.csv").write_text(text)
    assert read_table(tmp_path / "new.csv")["Years"].tolist() == [1, 2.5]


@pytest.mark.parametrize(
    "texts",
    [
        ["950", "1.2K", "12K"],
        ["1014", "5.1万", "2万"],
        ["€950", "€1.200", "€2.400"],
        ["€9.50", "€1.200", "€12.25"],
        ["$950", "$37k", "$40"],
        ["$950", "€900", "$40"],
        ["85%", "0.9", "70%"],
        ["1.5", "2,25", "3.5"],
        ["950", "1.200", "12.000"],
        ["20/03/55", "21/04/98", "01/01/01"],
        ["2020-01-02", "13/01/2020", "14/01/2020"],
    ],
)
@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_cells_written_in_several_ways_are_shown_and_not_called_missing(sort, texts, name):
    with pytest.raises(TableError, match="Column 'c' holds") as refusal:
        sort({"c": texts * 20}, name=name)
    assert "na_values" not in str(refusal.value)
    mend = eval(re.search("FEATURES = ({.*})", str(refusal.value))[1])
    assert sort({"c": texts * 20}, features=mend, name=name)[0]["c"].nunique() == 3


@pytest.mark.parametrize(
    ("texts", "options", "values"),
    [
        (["€950", "€1.200"], {"decimal": ","}, [950, 1200]),
        (["950", "1.200"], {"thousands": "."}, [950, 1200]),
        (["950", "1,200"], {"thousands": ","}, [950, 1200]),
        (["950", "1,200"], {"thousands": "."}, [950, 1.2]),
        (["20/01/55", "20/01/05"], {"first_year": 1930}, [1955.05, 2005.05]),
        (["-999", "2.5"], {"na_values": {"C": [-999]}}, [np.nan, 2.5]),
    ],
)
def test_an_option_settles_a_doubt(sort, texts, options, values):
    found = sort({"c": texts * 30}, options=options, features={"c": kind_for(texts)})[0]["c"]
    assert found[:2].tolist() == pytest.approx(values, abs=0.01, nan_ok=True)


def kind_for(texts):
    return "date" if "/" in texts[0] else "number"


def test_classes_stay_as_written_and_a_question_mark_is_none(sort):
    y = sort({"y": ["1.1", "1.10", "?"] * 20}, "class")[1]
    assert y.value_counts().to_dict() == {"1.1": 20, "1.10": 20}
    assert set(sort({"y": ["cat", "dog", "?"] * 20}, "class")[1]) == {"cat", "dog"}


def test_numbers_after_many_blanks_are_numbers():
    table = pd.DataFrame({"c": [None] * 500 + [f"{i}.5" for i in range(9)], "y": np.arange(509.0)})
    assert sort_columns(table, "y", None, "number")[2] == {"c": "number"}


def test_copies_with_their_own_ids_are_counted(sort, capsys):
    half = np.random.default_rng(1).normal(size=30).round(3).tolist()
    sort(
        {
            "id": range(60),
            "ref": [f"r{i}x" for i in range(60)],
            "plain": half * 2,
            "y": half * 2,
            "c": half[::-1] * 2,
        }
    )
    assert "30 rows repeat" in capsys.readouterr().out


def test_a_row_called_average_is_refused_whatever_its_numbers(sort):
    with pytest.raises(TableError, match="nrows=59"):
        sort({"name": [*(f"n{i}" for i in range(59)), "Average"]})


def test_a_mistyped_target_gets_no_advice_about_options(load):
    with pytest.raises(TableError) as refusal:
        load(CLEAN, target="prise")
    assert "'price'" in str(refusal.value) and "=" not in str(refusal.value)


def test_many_cells_with_one_fault_are_shown_and_not_taken_for_text(sort):
    with pytest.raises(TableError, match="'c' holds \\['<0', '<4'.* as '1' is written"):
        sort({"c": [str(i) if i % 4 else f"<{i}" for i in range(60)]})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"skiprow": 1}, "skiprow"),
        ({"sheet_name": "Data"}, "sheet_name"),
        ({"usecols": ["cost"]}, "cost"),
        ({"dayfirst": "False"}, "no quotes"),
        ({"first_year": "1930"}, "no quotes"),
        ({"decimal": ";"}, "decimal="),
    ],
)
def test_a_mistaken_option_gets_a_message(load, options, cause):
    with pytest.raises(TableError, match=cause):
        load(CLEAN, options)


def test_pandas_is_not_left_to_guess_the_order_of_dates(sort):
    options = {"parse_dates": ["c"], "dayfirst": True}
    X = sort({"c": ["01/12/2021", "02/07/2020"] * 30}, options=options)[0]
    assert X["c"][:2].tolist() == pytest.approx([2021.917, 2020.5], abs=0.005)


def test_dates_may_be_centuries_old(sort):
    X = sort({"c": ["1690-07-02", "2020-01-01"] * 30})[0]
    assert X["c"][:2].tolist() == pytest.approx([1690.5, 2020], abs=0.005)


def test_joined_tables_keep_their_name():
    half = pd.DataFrame({"x": [1.5, 4, 2], "y": [2, 7, 5]})
    table = pd.concat([half, half * 2]).rename_axis("both")
    assert sort_columns(table, "y", None, "number")[1].index.name == "both"
    assert table.index.tolist() == [0, 1, 2, 0, 1, 2]
