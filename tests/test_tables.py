import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from helpers import tables
from helpers.tables import TableError, read_table, save_table

CLEAN = pd.DataFrame({"name": ["a", "b", "c"], "x": [1.5, 2.25, 40.0], "y": [7, 1, 5]})


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, saved_as="utf-8", **options):
        (tmp_path / "t.csv").write_bytes(text.encode(saved_as))
        return read_table(tmp_path / "t.csv", **options)

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\na,1.5,7\nb,2.25,1\nc,40,5",
        "\ufeffname;x;y\r\na;1,5;7\r\nb;2,25;1\r\nc;40;5\r\n",
        "name;x;y\ra;1.5;7\rb;2.25;1\rc;40;5\r",
        "name\tx\ty\na\t1.5\t7\nb\t2.25\t1\nc\t40\t5\n",
        'name, x , y\n"a", 1.5, 7\nb, 2.25 , 1\nc, 40, 5\n',
        "\n,,\nname,x,y\n\na,1.5,7\n,,\nb,2.25,1\nc,40,5\n,,\n \n",
        ",name,x,y,\n,a,1.5,7,\n,b,2.25,1,\n,c,40,5,\n",
        "name,x,y\na,1.5,7,\nb,2.25,1,\nc,40,5,\n",
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(read, text, capsys):
    table = read(text)
    pd.testing.assert_frame_equal(table, CLEAN)
    assert type(table) is pd.DataFrame and capsys.readouterr().out == ""


@pytest.mark.parametrize("above", ["sep=;", "Our survey", "Our survey;;\n;;", "By us, in May;2020"])
def test_lines_above_the_names_are_skipped_and_reported(read, above, capsys):
    table = read(above + "\nname;x;y\na;1,5;7\nb;2,25;1\nc;40;5\n")
    pd.testing.assert_frame_equal(table, CLEAN)
    assert f"Skipped the line '{above[:4]}" in capsys.readouterr().out


def test_a_column_with_no_name_or_few_values_does_not_hide_the_names(read):
    assert read(",x\n1,5\n2,9\n").shape == (2, 2)
    assert read("x,y,note\n1,5,\n2,9,\n4,4,late\n").shape == (3, 3)


@pytest.mark.parametrize(
    ("text", "options", "x"),
    [
        ("x;y\n12.000;1\n950;2\n", {}, ["12.000", "950"]),
        ("x\n12.000\n950\n", {}, ["12.000", "950"]),
        ("x;y\n12.000;7,5\n950;7.4\n", {}, ["12.000", "950"]),  # a slip proves nothing
        ("x;y\n12.000;1.5.21\n950;v2.0\n", {}, ["12.000", "950"]),
        ("x;y\n12.000;1\n950;2\nthe end\n", {"skipfooter": 1}, ["12.000", "950"]),
        ("x;y\n1.250;7.4\n950;2\n", {}, [1.25, 950]),
        ("x;y\n0.250;7\n950;2\n", {}, [0.25, 950]),
        ("x;y\n1,2;7.4\n3;2\n", {}, ["1,2", "3"]),
        ('x,y\n"1,2",7\n3,2\n', {}, ["1,2", "3"]),
        ("x;y\n12.000;1\n9,5;2\n", {"thousands": "."}, [12000, 9.5]),
        ("x;y\n04.05.2021;1.000\n", {"thousands": ".", "dtype": {"x": str}}, ["04.05.2021"]),
        ("x;y\n12,000;1\n950;2\n", {"thousands": ","}, [12000, 950]),
        ("x;y\n12.000;1\n950;2\n", {"decimal": "."}, [12, 950]),
        ('x,y\n"1,5",7.4\n3,2\n', {"decimal": ","}, [1.5, 3]),
        ("x;y\n1,5;1\n3;2\n", {"dtype": str}, ["1,5", "3"]),
        ("x,y\n$5,1\n85%,2\n", {}, ["$5", "85%"]),
        ("x,y\nNA,1\n3,2\n", {}, [None, 3]),
        ("x,y\nNA,1\nNone,2\nEU,3\n,4\n", {}, ["NA", "None", "EU", None]),
        ("x,y\nNone,1\n", {}, ["None"]),
        ("x,y\nNone,1\n3,2\n", {}, ["None", "3"]),
        ("x,y\nNone,1\n3,2\n", {"na_values": ["None"]}, [None, 3]),
        ("x,y\nNA,1\nNone,2\n", {"na_values": {"x": ["NA"]}}, [None, "None"]),
        ("x,y\nNA,1\n3,2\n", {"keep_default_na": False}, ["NA", "3"]),
        ("x|y\n1|2\n", {"sep": "|"}, [1]),
        ("x|y\n1|2\n", {"delimiter": "|"}, [1]),
        ("  x  y\n  1  2\n", {"sep": r"\s+"}, [1]),
        ("1,\n2,3\n4,5\n", {"names": ["x", "y"]}, [1, 2, 4]),
        ("Title,\n,\nx,y\n1,2\n", {"header": 2}, [1]),
        ("a,b\nx,2020\n1,2\n", {"skiprows": 1}, [1]),
        ("x,y\n1,2\n3,4\n", {"nrows": 1, "usecols": ["x"]}, [1]),
    ],
)
def test_what_a_cell_becomes(read, text, options, x):
    assert [None if pd.isna(cell) else cell for cell in read(text, **options)["x"]] == x


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1.5,2,a\n3,4,b\n", {}, "look like data.*names="),
        ("x,y,x\n1,2,3\n", {}, "More than one column is called 'x'"),
        ("x,y\n1,2\n3,4,5\n6,7\n", {}, "line 3"),
        ("x,y\n1,2,9\n3,4\n6,7\n", {}, "do not fit its column names"),
        ("x,y\n", {}, "no rows"),
        ("", {}, "cannot be read"),
        ("x,y\n1,2\n", {"skiprow": 1}, "skiprow"),
        ("班级,y\n一班,2\n", {"saved_as": "gbk"}, "encoding="),
        ("x,y\n1,2\n", {"saved_as": "utf-16"}, "encoding="),
    ],
)
def test_a_refusal_names_its_cause(read, text, options, cause):
    with pytest.raises(TableError, match=cause):
        read(text, **options)


def test_a_named_encoding_is_used(read):
    assert read("班级;y\n一班;2\n", "gbk", encoding="gbk")["班级"].tolist() == ["一班"]


def test_a_missing_file_and_a_large_one_are_refused(read, monkeypatch):
    with pytest.raises(TableError, match="no file 'bnak.csv'"):
        read_table("bnak.csv")
    for limit, value in [("MOST_ROWS", 2), ("MOST_MEGABYTES", 1e-6)]:
        with monkeypatch.context() as patch, pytest.raises(TableError, match="too large"):
            patch.setattr(tables, limit, value)
            read("x\n1\n5\n2\n")


@pytest.mark.parametrize("size", [3, 40])
@pytest.mark.parametrize("summaries", [["sum"], ["sum", "mean"], ["mean", "sum"]])
def test_a_row_of_sums_stops_the_reading_whatever_its_label(read, rng, size, summaries):
    table = pd.DataFrame({"x": rng.uniform(0, 90, size), "y": rng.integers(1, 9, size)})
    text = pd.concat([table, table.agg(summaries)]).round(2).assign(name="Ann").to_csv(index=False)
    with pytest.raises(TableError, match=f"{table['y'].sum()}(.0)?, Ann' holds the sums"):
        read(text)
    assert len(read(text, skipfooter=len(summaries))) == size


def test_a_subtotal_and_a_total_of_one_column_stop_it_too(read):
    with pytest.raises(TableError, match="sums"):
        read("x,y\n1,2\n4,1\n2,2\n7,5\n" + "3,3\n" * 50)
    with pytest.raises(TableError, match="sums"):
        read("year,x,y\n2001,1,2\n2002,4,1\n2003,2,2\n,,5\n")


def test_a_sum_by_chance_does_not_stop_it(read, rng):
    steps = np.arange(1, 31)
    for table in [
        {"x": steps, "y": 2 * steps, "z": steps - 1},
        {"x": steps[:3], "y": 2 * steps[:3]},
        {"x": steps, "y": 2**steps},
        {"x": rng.choice([-1, 1], 500)},
        {"x": rng.poisson(1, 500), "y": rng.integers(0, 2, 500)},
    ]:
        assert len(read(pd.DataFrame(table).to_csv(index=False))) == len(table["x"])


@pytest.fixture
def book():
    book = Workbook()
    for row in [list(CLEAN), *CLEAN.to_numpy().tolist()]:
        book.active.append(row)
    return book


@pytest.fixture
def read_book(book, tmp_path):
    def save_and_read(**options):
        book.save(tmp_path / "t.XLSX")
        return read_table(tmp_path / "t.XLSX", **options)

    return save_and_read


def test_a_workbook_with_a_title_and_empty_rows_reads_as_a_clean_one(book, read_book, capsys):
    book.active.insert_rows(3)
    book.active.insert_rows(1, 3)
    book.active.insert_cols(1)
    book.active["A2"] = "Our survey"
    pd.testing.assert_frame_equal(read_book(encoding="gbk"), CLEAN)
    assert "Skipped the line 'Our survey'" in capsys.readouterr().out


def test_the_first_visible_sheet_is_read_unless_another_is_named(book, read_book, capsys):
    cover = book.create_sheet("Cover", 0)
    cover.append(["by"])
    cover.append(["the class"])
    assert list(read_book()) == ["by"] and "['Cover', 'Sheet']" in capsys.readouterr().out
    assert len(read_book(sheet_name="Sheet")) == len(read_book(sheet_name=1)) == 3
    cover.sheet_state, book.active = "hidden", 1
    assert len(read_book()) == 3


def test_a_workbooks_text_stays_text_and_its_numbers_stay_numbers(book, read_book):
    sheet = book.active
    sheet["A2"], sheet["B2"], sheet["C2"], sheet["C3"] = "None", "12.000", 0.15, "NA"
    sheet["C2"].number_format = "0%"
    table = read_book()
    assert table.iloc[0].tolist() == ["None", "12.000", 0.15] and table["y"].count() == 2
    assert read_book(thousands=".", decimal=",")["x"].tolist() == [12000, 2.25, 40]


def test_a_workbooks_total_can_be_left_out(book, read_book):
    book.active.append(["all", 43.75, 13])
    with pytest.raises(TableError, match="skipfooter=1"):
        read_book()
    pd.testing.assert_frame_equal(read_book(skipfooter=1), CLEAN)


def test_a_false_workbook_is_refused(tmp_path):
    (tmp_path / "t.xlsx").write_text("x,y\n1,2\n")
    with pytest.raises(TableError, match="cannot be read"):
        read_table(tmp_path / "t.xlsx")


def test_saving_replaces_no_file_and_keeps_text_as_text(tmp_path):
    (tmp_path / "out.csv").write_text("mine")
    table = pd.DataFrame({"=id": ["=1+1", "007", "-3"], "y": [-1.5, 2, np.nan]})
    saved = save_table(table, tmp_path / "out.csv")
    assert saved.name == "out-2.csv" and (tmp_path / "out.csv").read_text() == "mine"
    assert saved.read_bytes().split() == [b"'=id,y", b"'=1+1,-1.5", b"007,2.0", b"-3,"]


def test_excel_is_told_when_a_saved_file_is_not_ascii(tmp_path):
    saved = save_table(pd.DataFrame({"等级": ["优秀"]}), tmp_path / "out.csv")
    assert saved.read_text("utf-8") == "\ufeff等级\n优秀\n"
