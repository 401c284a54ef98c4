import re
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from helpers.tables import TableError, choose_columns, read_table, save_table

ROWS = [["group", "x", "y"], ["a", 1.125, 1], ["a", 2.375, 2], ["b", 4.625, 4]]


@pytest.fixture
def book():
    book = Workbook()
    for row in ROWS:
        book.active.append(row)
    return book


@pytest.fixture
def read(book, tmp_path):
    def save_and_read(**options):
        book.save(tmp_path / "t.xlsx")
        return read_table(tmp_path / "t.xlsx", **options)

    return save_and_read


@pytest.mark.parametrize("options", [{}, {"decimal": ","}, {"encoding": "gbk", "sep": ";"}])
def test_true_numbers_are_trusted(read, options):
    X = choose_columns(read(**options), "y", ["x"], False)[0]
    assert X["x"].tolist() == [1.125, 2.375, 4.625]


def test_a_percentage_is_a_fraction_and_is_saved_as_it_was_shown(book, read, tmp_path):
    for cell in book.active["B"][1:]:
        cell.number_format = "0.0%"
    assert read()["x"].tolist() == [1.125, 2.375, 4.625]
    assert "a,112.5%,1" in save_table(read(), tmp_path / "out.csv").read_text("utf-8")


def test_a_hidden_sheet_is_passed_over_and_a_cover_is_asked_about(book, read):
    cover = book.create_sheet("Cover", 0)
    cover.append(["Our survey", "of 2020"])
    cover.append(["by", "the class"])
    with pytest.raises(TableError, match=r"\['Cover', 'Sheet'\].*sheet_name="):
        read()
    assert len(read(sheet_name="Sheet")) == len(read(sheet_name=1)) == 3
    cover.sheet_state, book.active = "hidden", 1
    assert len(read()) == 3


def test_merged_cells_are_refused_but_a_merged_title_is_skipped(book, read):
    book.active.insert_rows(1)
    book.active["A1"] = "Our survey"
    book.active.merge_cells("A1:C1")
    with pytest.raises(TableError, match="skiprows=1"):
        read()
    assert len(read(skiprows=1)) == 3
    book.active.merge_cells("A3:A4")
    with pytest.raises(TableError, match="A3:A4 are merged"):
        read(skiprows=1)


def test_a_formula_with_no_saved_value_is_refused(book, read):
    book.active["B4"] = "=C4*2"
    with pytest.raises(TableError, match="B4 hold formulas"):
        read()


def test_an_empty_workbook_and_a_false_one_are_refused(book, read, tmp_path):
    book.active.delete_rows(1, 4)
    with pytest.raises(TableError, match="no rows"):
        read()
    (tmp_path / "t.xlsx").write_text("x,y\n1,2\n")
    with pytest.raises(TableError, match="not an .xlsx"):
        read_table(tmp_path / "t.xlsx")


def test_a_long_page_of_notes_is_not_taken_for_the_table(book, read):
    notes = book.create_sheet("Notes", 0)
    for line in range(6):
        notes.append([f"line {line} of the notes"])
    with pytest.raises(TableError, match="sheet_name="):
        read()


def test_merged_cells_are_seen_when_the_tags_have_a_prefix(book, tmp_path):
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "plain.xlsx")
    with ZipFile(tmp_path / "plain.xlsx") as plain, ZipFile(tmp_path / "t.xlsx", "w") as copy:
        for name in plain.namelist():
            xml = plain.read(name)
            if name.endswith("sheet1.xml"):
                xml = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")
            copy.writestr(name, xml)
    with pytest.raises(TableError, match="A2:A3 are merged"):
        read_table(tmp_path / "t.xlsx")
