import re

import pytest

from helpers.tables import choose_columns, read_table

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
    ],
)
def test_harmless_variations_read_the_same(load, text):
    assert load(text) == ([1.5, 2.5, 4.5], [10, 20, 35])


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        (SEMICOLONS, 'sep=";"', {"sep": ";"}),
        (CLEAN.replace(",", "\t"), r'sep="\t"', {"sep": "\t"}),
        (CLEAN.replace(",", "  "), r'sep=r"\s+"', {"sep": r"\s+"}),
        (SEMICOLONS.replace(".", ","), 'decimal=","', {"sep": ";", "decimal": ","}),
        (re.sub(r"(\d)\.5", r'"\1,5"', CLEAN), 'decimal=","', {"decimal": ","}),
        (BODY, "names=", {"names": ["id", "size", "price"]}),
        ("Prices\n" + CLEAN, "skiprows=1", {"skiprows": 1}),
        ("Prices,,\n" + CLEAN, "skiprows=1", {"skiprows": 1}),
        ("Prices, by size, in town\n" + CLEAN, "skiprows=1", {"skiprows": 1}),
        (CLEAN + "d,?,9\n", "na_values=['?']", {"na_values": ["?"]}),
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
    assert capsys.readouterr().out == "Kept 4 rows; dropped 2 for gaps (size: 1, price: 1).\n"


def test_an_unnamed_index_is_not_a_feature(load):
    assert load('"",size,price\n1,5,7\n2,6,9\n', features=None) == ([5, 6], [7, 9])


def test_labels_lose_stray_spaces(load):
    assert load("size,price\n1,low \n2,low\n3,high\n", classes=True)[1] == ["low", "low", "high"]


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        (CLEAN, {"target": "cost"}, "No column is called 'cost'"),
        (CLEAN, {"features": None}, "'id' holds 'a'"),
        (CLEAN, {"features": ["price"]}, "leave the target 'price' out"),
        (CLEAN, {"target": "id"}, 'TASK = "class"'),
        (CLEAN, {"classes": True}, 'TASK = "number"'),
        ("", {}, "is empty"),
        ("size,price\n", {}, "no rows of data"),
        ("# size price id\n1 2 3\n", {"options": {"sep": r"\s+"}}, "more names"),
        (CLEAN + CLEAN, {}, "appear again"),
        (CLEAN + "d,inf,3\n", {}, "'size' holds 'inf'"),
        ("size,price\n1,Low\n2,low\n", {"classes": True}, "letter case"),
        ("size,price\n1,\n", {}, "No row is complete"),
    ],
)
def test_other_trouble_names_its_cause(load, text, settings, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        load(text, **settings)
