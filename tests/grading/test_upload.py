"""The marks and the feedback, as Moodle and Canvas take them back."""

import codecs
import csv
import io
import zipfile

import pytest

from gd_course.grading.download import sender
from gd_course.grading.ledger import Row
from gd_course.grading.reports import Student
from gd_course.grading.upload import fill

MOODLE = """Identifier,"Full name","ID number",Grade,"Maximum grade","Feedback comments"
"Participant 4101","Ana O'Li",0042,,6.00,"=1+1, ""she"" said
twice"
"Participant 4102","王 芳",4101,,6.00,NA
"Participant 4103",Bo,,3.00,6.00,
"Participant 410",Cy,,,6.00,
"""
GERMAN = """ID;Vollständiger Name;Bewertung;Bestwertung
Teilnehmer/in4101;Ana O'Li;;6,00
Teilnehmer/in4102;王 芳;1,00;6,00
"""
CANVAS = """Student,ID,SIS User ID,Section,Week 0 (770),Week 1 (771),Current Score
,,,,Manual Posting,Manual Posting,
    Points Possible,,,,10.00,6.00,(read only)
"Li, Ana",4101,4102,Group 1,7.50,,75.00
"Wu, Bo",4102,007,Group 1,,2.00,
"Student, Test",12345,,Group 1,,,
"""


def student(path, total, waiting=(), name=None):
    who = sender(path, canvas=True)
    student = Student(name or who.name, Row(path, ""), who, "en")
    student.total, student.waiting = total, list(waiting)
    return student


def moodle(folder, *marks, **more):
    return student(f"{folder}_assignsubmission_file/hw.ipynb", *marks, **more)


CLASS = [moodle("Ana OLi_4101", 5.5), moodle("王 芳_4102", 0), moodle("Bo_4103", 5, ["why"])]


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.fixture
def changes(tmp_path):
    """Fills a sheet, and gives each cell of upload.csv that differs, by its row and column."""

    def run(text, column, students=CLASS, canvas=False, separator=",", encoding="utf-8"):
        sheet = tmp_path / "sheet.csv"
        sheet.write_bytes(text.encode(encoding))
        fill(sheet, column, students, canvas, tmp_path)
        assert sheet.read_bytes() == text.encode(encoding)
        written = (tmp_path / "upload.csv").read_bytes()
        assert written.startswith(codecs.BOM_UTF8) == (encoding == "utf-8-sig")
        rows = zip(cells(text, separator), cells(written.decode(encoding), separator), strict=True)
        return {
            (r, c): new
            for r, pair in enumerate(rows)
            for c, (old, new) in enumerate(zip(*pair, strict=True))
            if old != new
        }

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_the_finished_marks_change_in_moodles_worksheet(changes, capsys, encoding, newline):
    students = [*CLASS, moodle("Di_9", 6), student("Ed.ipynb", 6)]
    found = changes(MOODLE.replace("\n", newline), "Grade", students, encoding=encoding)
    assert found == {(1, 3): "5.5", (2, 3): "0"}
    assert capsys.readouterr().out.splitlines()[:4] == [
        "Not filled in: Participant 4103, Bo: still to mark: why",
        "Not filled in: Participant 410, Cy: no work was found",
        "Not filled in: Di: no row of the sheet has their number",
        "Not filled in: Ed: no row of the sheet has their number",
    ]


def test_a_sheet_keeps_its_language_separator_decimal_comma_and_title(changes, capsys):
    found = changes(f"Woche 1\n\n{GERMAN}", " bewertung", separator=";")
    assert found == {(3, 2): "5,5", (4, 2): "0"}
    assert "Replaced: Teilnehmer/in4102, 王 芳: the sheet had 1,00" in capsys.readouterr().out


def test_canvas_students_are_found_by_their_id(changes, capsys):
    students = [student("liana_4101_9_hw.ipynb", 6), student("wubo_4102_8_hw.pdf", None)]
    students.append(student("anon_12345_7_hw.ipynb", 1))
    for sheet in (CANVAS, CANVAS.replace("4101", "4101.0")):
        assert changes(sheet, "Week 1 (771)", students, canvas=True) == {(3, 5): "6"}
    assert "Wu, Bo, 4102: their file could not be graded" in capsys.readouterr().out


def test_canvass_column_of_names_is_not_filled(changes):
    with pytest.raises(ValueError, match="says who the students are"):
        changes(CANVAS, "Student", [student("liana_4101_9_hw.ipynb", 6)], canvas=True)


def test_a_mark_that_was_uploaded_before_is_not_listed_as_replaced(changes, capsys):
    changes(GERMAN, "Bewertung", [moodle("王 芳_4102", 1)], separator=";")
    changes(CANVAS, "Week 1 (771)", [student("wubo_4102_8_hw.ipynb", 2)], canvas=True)
    assert "Replaced" not in capsys.readouterr().out


def test_anonymous_students_are_filled_in_but_not_a_group_or_a_doubled_number(changes, capsys):
    students = [moodle("Teilnehmerin_4101", 1, name="Teilnehmerin_4101"), moodle("Team A_4102", 2)]
    students += [moodle("Bo_4103", 3), moodle("Bo Wu_4103", 4)]
    assert changes(MOODLE, "Grade", students) == {(1, 3): "1"}
    said = capsys.readouterr().out
    assert "Team A, which may be a group" in said and "several rows" in said


@pytest.mark.parametrize(
    "text, column, encoding, words",
    [
        (CANVAS, "Week 1", "utf-8", r"one column named 'Week 1'.*Week 1 \(771\)"),
        (MOODLE.replace("Maximum g", "G"), "Grade", "utf-8", "one column named"),
        ("", "Grade", "utf-8", "one column named"),
        (MOODLE, "Identifier", "utf-8", "says who the students are"),
        (MOODLE, "Grade", "gbk", "not CSV in UTF-8"),
        (MOODLE, "Grade", "utf-16", "not CSV in UTF-8"),
        (MOODLE.replace("Bo,,", "Bo,"), "Grade", "utf-8", "Row 4 .* has 5 cells, not 6"),
        (CANVAS, "Week 1 (771)", "utf-8", "No student's number .* --from canvas"),
    ],
)
def test_a_sheet_that_cannot_be_filled_is_refused(changes, tmp_path, text, column, encoding, words):
    with pytest.raises(ValueError, match=words):
        changes(text, column, encoding=encoding)
    assert not (tmp_path / "upload.csv").exists()


@pytest.mark.ci
def test_marks_and_feedback_go_back_to_moodle(homework, capsys):
    for folder in ("Ana OLi_4101", "Bo_4103", "Default group"):
        homework.submit(f"{folder}_assignsubmission_file/hw", homework.blank().solve())
    sheet = homework.inbox / "sheet.csv"
    sheet.write_bytes(MOODLE.encode())
    assert len(homework.grade("--fill", sheet, "--column", "Grade")) == 3
    assert cells((homework.out / "upload.csv").read_text("utf-8")) == cells(MOODLE)
    homework.mark("Ana_OLi_4101", "why", 0.5, "Say more.")
    homework.grade("--fill", sheet, "--column", "Grade")
    rows = cells((homework.out / "upload.csv").read_text("utf-8"))
    assert [row[3] for row in rows] == ["Grade", "5.5", "", "3.00", ""]
    with zipfile.ZipFile(homework.out / "feedback.zip") as archive:
        ana, bo = (f"{n}_assignsubmission_file/feedback.html" for n in ("Ana OLi_4101", "Bo_4103"))
        assert archive.namelist() == [ana, bo]
        assert b"Say more." in archive.read(ana) and b"Say more." not in archive.read(bo)
    homework.grade()
    assert "upload.csv is from an earlier run" in capsys.readouterr().out
