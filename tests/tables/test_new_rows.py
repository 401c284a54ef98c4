"""New rows are read as the training file was, or refused, and are saved as they came."""

import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.preprocessing import FunctionTransformer

from helpers.tables import TableError, read_table, save_table, sort_columns, tidy


@pytest.fixture
def file(tmp_path):
    def read(text, encoding="utf-8", options=None):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "t.csv", **options or {})

    return read


@pytest.fixture
def reader(file):
    """Train on these cells, and return a pipeline's first step, cloned and pickled."""

    def train(cells, **options):
        lines = [f'"{cell}",{i * i}' for i, cell in enumerate(cells * 10)]
        table = file("\n".join(["c,y", *lines]), options=options)
        kinds = sort_columns(table, "y", None, "number")[2]
        step = clone(FunctionTransformer(tidy, kw_args={"kinds": kinds}))
        return pickle.loads(pickle.dumps(step)).transform

    return train


@pytest.mark.parametrize(
    ("training", "options", "cell", "value"),
    [
        (["85%", "90%"], {}, "70%", 0.7),
        (["85%", "90%"], {}, 0.7, 0.7),
        (["0.85", "0.9"], {}, "70%", 0.7),
        (["$950", "$20"], {}, "$1,200", 1200),
        (["$950", "$20"], {}, 1200, 1200),
        (["950", "20"], {}, "$30", 30),
        (["1.200,5", "7"], {}, "1.200", 1200),
        (["1.200,5", "7"], {}, 1.125, 1.125),
        (["1,5", "7"], {}, "1,200", 1.2),
        (["70 kg", "80 kg"], {}, "75", 75),
        (["1", "2", "-999"], {"na_values": ["-999"]}, -999, np.nan),
        (["2 beds", "3 beds", "Studio"], {}, "2 beds", "2 beds"),
        (["New York", "Rome"], {}, "ＮＥＷ\xa0york ", "new york"),
        (["007", "012"], {}, 7, "007"),
        (["2020-01-01", "2021-05-05"], {"dayfirst": True}, "01/12/2021", 2021.917),
        (["2020-01-01", "2021-05-05"], {"dayfirst": False}, "01/12/2021", 2021.033),
        (["13/01/2020", "01/05/2021"], {}, "01/12/2021", 2021.917),
    ],
)
def test_a_new_cell_is_read_by_the_training_file(reader, file, training, options, cell, value):
    read = reader(training, **options)
    expected = value if isinstance(value, str) else pytest.approx(value, abs=1e-3, nan_ok=True)
    assert read(pd.DataFrame([{"c": cell}]))["c"][0] == expected
    if isinstance(cell, str):
        assert read(file(f'name,c\nBen,"{cell}"\n'))["c"][0] == expected


@pytest.mark.parametrize(
    ("training", "cell"),
    [
        (["85%", "90%"], "85"),
        (["85%", "900%"], "5"),
        (["85", "90"], "85%"),
        (["5.1w", "12w"], "51000"),
        (["$950", "$20"], "€950"),
        (["1.2K", "12K"], "950"),
        (["70 kg", "80 kg"], "900 g"),
        (["950", "20"], "1.200"),
        (["950.5", "20"], "1,200"),
        (["950.5", "20"], "1,5"),
        (["2020-01-01", "2021-05-05"], "01/12/2021"),
        (["13/01/1920", "01/05/1921"], "13/01/22"),
    ],
)
def test_a_new_cell_that_would_take_a_guess_is_refused(reader, file, training, cell):
    read = reader(training)
    with pytest.raises(TableError, match="Column 'c' holds"):
        read(file(f'name,c\nBen,"{cell}"\n'))


def test_a_second_file_may_have_options_of_its_own(reader, file):
    read = reader(["950.5", "20"])
    assert read(file("c;d\n1,5;a\n1.200;b\n", options={"decimal": ","}))["c"].tolist() == [
        1.5,
        1200,
    ]


def test_a_new_level_is_reported(reader, capsys):
    reader(["red", "blue"])(pd.DataFrame({"c": ["Red", "green"]}))
    assert "never saw, so they say nothing: ['green']" in capsys.readouterr().out


def test_the_first_files_encoding_does_not_garble_a_second(file):
    for encoding in ("gbk", "utf-8", "utf-8-sig"):
        table = file("班级,y\n一班,1\n", encoding, {"encoding": "gbk"})
        assert table["班级"].tolist() == ["一班"]


def test_a_saved_file_has_every_cell_as_it_was_written(file, tmp_path):
    rows = [
        ["", "name", "version", "flat", "price", "change", "mark"],
        ["1", " Ann", "1.10", "12A", "$1,200", "-5%", "-999"],
        ["Ben", "", "", "", "", "", ""],
        ["", "", "", "", "", "", ""],
        ["3", "=1+1", "1.1", "14A", "$7", "+2%", "NA"],
        ["Max", "", "", "", "", "", ""],
    ]
    text = "\n".join(";".join(row) for row in rows)
    table = file(text, options={"na_values": ["-999"]})
    table["predicted"] = -1.5
    with save_table(table, tmp_path / "out.csv").open(encoding="utf-8-sig") as saved:
        found = list(csv.reader(saved))
    rows[4][1] = "'=1+1"
    assert found == [[*rows[0], "predicted"], *([*row, "-1.5"] for row in rows[1:])]


def test_a_program_gets_numbers_and_its_changes_count(file, tmp_path):
    table = file('price,share,y\n"$1,200",5%,1.10\n$7,10%,2\n$9,20%,4\n')
    assert table.to_dict("list") == {
        "price": [1200, 7, 9],
        "share": [0.05, 0.1, 0.2],
        "y": [1.1, 2, 4],
    }
    assert table.attrs == {}
    table["price"] *= 2
    table = table.iloc[[1, 0]]
    X, _, kinds = sort_columns(table, "y", None, "number")
    assert tidy(X, kinds).to_dict("list") == {"price": [14, 2400], "share": [0.1, 0.05]}
    saved = save_table(table, tmp_path / "out.csv").read_text("utf-8-sig")
    assert saved.split() == ["price,share,y", "14,10%,2", "2400,5%,1.10"]


def test_a_new_level_is_not_taken_for_one_of_equal_value(reader, capsys):
    assert reader(["1.1", "1.2", "beta"])(pd.DataFrame({"c": ["1.10"]}))["c"][0] == "1.10"
    assert "never saw" in capsys.readouterr().out


def test_a_last_row_with_only_a_title_is_kept_and_a_note_is_not(file):
    table = file("film,x\nUp,1\nAlien: Covenant,\nSource: a survey,\n")
    assert table["film"].tolist() == ["Up", "Alien: Covenant"]


def test_earlier_predictions_are_saved_as_they_were_written(file, tmp_path):
    table = file("x,predicted\n1,1.10\n")
    table.insert(2, "predicted", 2.5, allow_duplicates=True)
    saved = save_table(table, tmp_path / "out.csv").read_text("utf-8-sig")
    assert saved.split() == ["x,predicted,predicted", "1,1.10,2.5"]
