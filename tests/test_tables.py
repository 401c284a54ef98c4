import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from helpers import tables
from helpers.tables import TableError, as_numbers, level, read_table, save_table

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
        "name|x|y\na|1,5|7\nb|2,25|1\nc|40|5\n",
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
        ("x,y\n12.000,1\n950,2\n", {}, [12, 950]),  # the one exception to asking
        ('x,y\n12.000,"May 1, 2020"\n950,"$1,200"\n', {}, [12, 950]),
        ("x;y\n12.000;1\n9.5;2\n", {}, [12, 9.5]),
        ("x\ty\n12,000\t1\n9,5\t2\n", {}, [12, 9.5]),
        ("x;y\n1.200,5;1\n950;2\n", {}, [1200.5, 950]),
        ('x,y\n"1,200,000",1\n"12,000",2\n,3\n', {}, [1_200_000, 12_000, None]),
        ("x;y\n1,2345;1\n950;2\n", {}, [1.2345, 950]),
        ("x\ty\n1.250e-03\t1\n", {}, [0.00125]),
        ("x;y\n1,5;1\n-999,0;2\n", {"na_values": [-999]}, [1.5, None]),
        ("x;y\n1 200,5;1\n", {"thousands": " "}, [1200.5]),
        ("x;y\n1.250;1\n", {"dtype": {"x": str}}, ["1.250"]),
        ("x;y\n04.05.2021;1.000\n", {"decimal": ","}, ["04.05.2021"]),
        (
            "x y\n12.000 1\n9,5 2\n",
            {"sep": r"\s+", "decimal": ",", "engine": "python"},
            [12000, 9.5],
        ),
        ('x,y\n"one, two\nthree, four",1\nfive,2\n', {}, ["one, two\nthree, four", "five"]),
        ("y,x\n1,2\n3\n", {"on_bad_lines": "error"}, [2, None]),
        ("x,y\nmetres\n1,2\n", {"skiprows": [1]}, [1]),
        ("x,y\n1,2\nthe end\n", {"nrows": 1}, [1]),
        ("x,y\n1,2\nthe end\n", {"skipfooter": 1}, [1]),
        ("x,y\n# a note\n1,2\n", {"comment": "#"}, [1]),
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
        ("x,y\na|b,1\nc|d,2\n", {}, ["a|b", "c|d"]),
        ("sep=,\nx,y\n1,2\n", {}, [1]),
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
        ("x,y\n1,2\n3,4,5\n6,7\n", {}, "Line 3 should have 2 cells, but has 3"),
        ("x,y\n1,2,9\n3,4\n6,7\n", {}, "Line 2 should have 2 cells, but has 3"),
        ("x,y,z\n1,2,3\n4,6\n7,8,9\n", {}, "Line 3 should have 3 cells, but has 2"),
        ("x,y,z\n1,3\n4,6\n7,8,9\n", {}, "Line 2 should have 3 cells"),
        ("x,y,z\n1,2,3,\n4,6,\n7,8,9,\n1,1,2,\n", {}, "Line 3 should have 4 cells"),
        ('Title\n\nx;y;z\n"a\nb";2;3\n\n4;6\n7;8;9\n', {}, "Line 7 should have 3 cells"),
        ("x y z\n1 2 3\n4 6\n", {"sep": r"\s+"}, "Line 3 should have 3 cells"),
        ("1,2,3\n4,6\n7,8,9\n", {"names": ["x", "y", "z"]}, "Line 2 should have 3 cells"),
        ("1,3\n4,5,6\n7,8,9\n", {"names": ["x", "y", "z"]}, "Line 1 should have 3 cells"),
        ("x,y\n1,2\n3,4\nSource: a survey\n", {}, "Line 4 .* Delete any note"),
        ('x, y\n1, "\n2, b\n3, "\n4, c\n', {}, "on line 2 .* quoting=3"),
        ('x\na\n"\nb\n"\nc\n', {}, "on line 3 .* quoting=3"),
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


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("x\ty\n12.000\t1\n950\t2\n1.250\t4\n", [12, 950, 1.25], [12000, 950, 1250]),
        ("x;y\n12,000;1\n950;2\n1,250;4\n", [12000, 950, 1250], [12, 950, 1.25]),
        ("x;y\n-1.250;7.4\nNA;2\n", [-1.25], [-1250]),  # another column proves nothing
        ("x\n12.000\n950\n", [12, 950], [12000, 950]),
        ('x,y\n"12,000",1\n950,2\n', [12000, 950], [12, 950]),
        ('x,y\n12.000,"9,5"\n950,2\n', [12, 950], [12000, 950]),
        ('x,y\n12.000,"0,125 €"\n950,2\n', [12, 950], [12000, 950]),
    ],
)
def test_two_readings_are_asked_about_and_decimal_settles_it(read, text, with_point, with_comma):
    with pytest.raises(
        TableError, match=f"'x' .* means {with_point[0]}, .* means {with_comma[0]},"
    ):
        read(text)
    assert read(text, decimal=".")["x"].dropna().tolist() == with_point
    assert read(text, decimal=",")["x"].dropna().tolist() == with_comma


@pytest.mark.parametrize("sep", ["\t", ";", ","])
@pytest.mark.parametrize("marks", [".,", ",."])
def test_a_number_is_read_rightly_or_asked_about(read, rng, sep, marks):
    digits = rng.choice([0, 2, 3])
    x = (10 ** rng.uniform(0, rng.choice([3, 6, 9]), 3)).round(digits)
    cells = [f"{value:,.{digits}f}".translate(str.maketrans(".,", marks)) for value in x]
    text = pd.DataFrame({"x": cells, "y": "7,5" if marks[0] == "," else "7.5"})
    text = text.to_csv(sep=sep, index=False)
    assert read(text, decimal=marks[0])["x"].tolist() == pytest.approx(x)
    try:
        assert as_numbers(read(text)["x"]).tolist() == pytest.approx(x)
    except TableError as error:
        assert "two ways" in str(error)


@pytest.mark.parametrize("sep", ["\t", ";", ","])
@pytest.mark.parametrize("column", [0, 1, 2])
@pytest.mark.parametrize(
    "quotes", [{1: '"', 4: '"'}, {1: '"', 2: '"'}, {1: '"'}, {1: '"a', 3: '5"'}]
)
def test_a_stray_quote_is_named_and_quoting_keeps_every_row(read, sep, column, quotes):
    rows = [[letter] * 3 for letter in "abcdef"]
    for row, cell in quotes.items():
        rows[row][column] = cell
    text = "".join(sep.join(row) + "\n" for row in [["x", "y", "z"], *rows])
    with pytest.raises(TableError, match="on line 3 .* quoting=3"):
        read(text)
    assert read(text, quoting=3).to_numpy().tolist() == rows


def test_a_cell_that_only_looks_like_several_rows_can_be_kept(read):
    text = 'x,y\n"a,b\nc",1\nd,2\n'
    with pytest.raises(TableError, match="quoting=0"):
        read(text)
    assert read(text, quoting=0)["x"].tolist() == ["a,b\nc", "d"]


def test_a_named_encoding_is_used(read):
    assert read("班级;y\n一班;2\n", "gbk", encoding="gbk")["班级"].tolist() == ["一班"]


def test_a_missing_file_and_a_large_one_are_refused(read, monkeypatch):
    with pytest.raises(TableError, match="no file 'bnak.csv'"):
        read_table("bnak.csv")
    for limit, value in [("MOST_ROWS", 2), ("MOST_MEGABYTES", 1e-6)]:
        with monkeypatch.context() as patch, pytest.raises(TableError, match="too large"):
            patch.setattr(tables, limit, value)
            read("x\n1\n5\n2\n")


@pytest.mark.parametrize("size", [4, 40])
@pytest.mark.parametrize("summaries", [["sum"], ["mean"], ["sum", "mean"], ["mean", "sum"]])
def test_a_summary_at_either_end_stops_the_reading_whatever_its_label(read, rng, size, summaries):
    table = pd.DataFrame({"x": rng.uniform(0, 90, size), "y": rng.integers(1, 9, size)})
    for parts in [[table.agg(summaries), table], [table, table.agg(summaries)]]:
        text = pd.concat(parts).round(2).assign(name="Ann").to_csv(index=False)
        with pytest.raises(TableError, match="Ann' holds the totals or the means"):
            read(text)
    assert len(read(text, skipfooter=len(summaries))) == size


@pytest.mark.parametrize(
    "text",
    [
        "year,x,y\n2001,1,2\n2002,4,1\n2003,2,2\n,,5\n",
        "name,x\na,1\nb,5\nc,3\nAverage,3\n",
        "name,x\na,1\nb,5\nc,3\nAvg,3\n",
        "name,x,n\na,10,1\nb,50,7\nc,31,9\nMean,30.33,3\n",  # the last cell counts the rows
        "name,x,y\nall,7,5\na,1,2\nb,4,1\nc,2,2\nall,7,5\n",
    ],
)
def test_a_small_summary_stops_it_too(read, text):
    with pytest.raises(TableError, match="totals or the means"):
        read(text)


def test_a_real_example_that_looks_like_a_total_can_be_moved_to_the_middle(read):
    with pytest.raises(TableError, match="move it to the middle"):
        read("x\n12\n30\n8\n25\n10\n15\n100\n")
    assert len(read("x\n12\n30\n8\n100\n25\n10\n15\n")) == 7


def test_a_sum_or_a_mean_by_chance_does_not_stop_it(read, rng):
    steps = np.arange(1, 31)
    for table in [
        {"x": [12, 30, 8, 25, 10, 15, 100, 40, 22]},
        {"x": steps, "y": 2 * steps, "z": steps - 1},
        {"x": steps[:3], "y": 2 * steps[:3]},
        {"x": steps, "y": 2**steps},
        {"x": rng.choice([-1, 1], 500)},
        {"x": rng.poisson(1, 500), "y": rng.integers(0, 2, 500)},
        {"x": [*rng.integers(1, 6, 50), 3], "y": [*rng.integers(1, 6, 50), 3]},
        {"heat": [100, 200, 100, 200, 150], "time": [10, 10, 90, 90, 50], "y": [3, 8, 5, 9, 4]},
    ]:
        assert len(read(pd.DataFrame(table).to_csv(index=False))) == len(
            table["y" if "y" in table else "x"]
        )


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


@pytest.mark.parametrize("blank", [2, 4, 5])  # the row at the limit, too
def test_a_blank_row_does_not_hide_that_a_workbook_is_too_large(
    book, read_book, monkeypatch, blank
):
    monkeypatch.setattr(tables, "MOST_ROWS", 3)
    book.active.append(["d", 9, 2])
    book.active.insert_rows(blank)
    with pytest.raises(TableError, match="too large"):
        read_book()


def test_decimal_settles_a_workbooks_text_and_leaves_its_numbers(book, read_book):
    book.active["B2"], book.active["B3"] = "12.000", 1.233
    book.active["C2"], book.active["C3"] = "1,250", "5%"
    with pytest.raises(TableError, match="two ways"):
        as_numbers(read_book()["x"])
    assert read_book(decimal=".")["x"].tolist() == [12, 1.233, 40]
    assert read_book(decimal=",").to_dict("list") == {
        "name": ["a", "b", "c"],
        "x": [12000, 1.233, 40],
        "y": ["1,250", "5%", 5],
    }


@pytest.mark.parametrize(
    ("cells", "decimal", "numbers"),
    [
        ([1.233, "15e-2", " ", None], None, [1.233, 0.15, np.nan, np.nan]),
        ([1.233, "12,5e-2"], ",", [1.233, 0.125]),
        (["3.911", "2.85"], None, [3.911, 2.85]),
        (["3.911", "2"], ".", [3.911, 2]),
        (["1,233e-2"], ".", [12.33]),
        (["1\xa0250,5", "12 000"], None, [1250.5, 12000]),
        (["1,250e-03"], None, [0.00125]),
        ([None, None], None, [np.nan, np.nan]),
    ],
)
def test_as_numbers(cells, decimal, numbers):
    np.testing.assert_allclose(as_numbers(pd.Series(cells), decimal), numbers)


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        (["1,5", "2,5", "5 kg"], "'5 kg'"),
        (["1,5", "2,5", "7.4"], "'7.4'"),
        ([1.0, np.inf], "'inf'"),
        ([True, False], "'True'"),
        (["04.05.2021"], "'04.05.2021'"),
        (["3.911", "2"], "3.911 means 3.911, .* 3911"),
        (["1,233e-2"], "means 12.33, .* 0.01233"),
    ],
)
def test_as_numbers_shows_the_cell_that_it_refuses(cells, shown):
    with pytest.raises(TableError, match=f"Column 'x' .*{shown}"):
        as_numbers(pd.Series(cells, name="x"))


def test_a_level_ignores_capitals_and_spaces_but_no_digit():
    cells = [" North  pole", 3, 3.0, "03", "3.1", "3.10", None]
    assert list(map(level, cells)) == ["north pole", "3", "3", "3", "3.1", "3.10", "unknown"]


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
