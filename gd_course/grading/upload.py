"""What goes back to the platform: its own sheet with the marks filled in, and Moodle's feedback."""

import csv
import io
import re
import zipfile
from codecs import BOM_UTF8
from pathlib import Path

from gd_course.folder.files import write_whole
from gd_course.grading.download import folded
from gd_course.grading.reports import Student


def fill(sheet: Path, name: str, students: list[Student], canvas: bool, out: Path) -> None:
    """Write upload.csv: the sheet, with each finished student's total in the column `name`."""
    separator, rows, top = _read(sheet, name)
    header = [folded(cell).strip() for cell in rows[top]]
    column = header.index(folded(name).strip())
    key = header.index("id") if canvas and "id" in header else 0
    if column in (0, key):
        raise ValueError(f"The column {name!r} says who the students are. Name the one for marks.")
    has_commas = any(re.fullmatch(r"\d+,\d\d", cell) for row in rows for cell in row)
    unmatched, filled = list(students), 0
    for line, row in enumerate(rows[top + 1 :], top + 2):
        number = re.fullmatch(r"\D*(\d+)(\.0+)?\s*", row[key]) if len(row) > key else None
        if not number:
            continue  # such as Canvas's "Points Possible"
        if len(row) != len(header):
            raise ValueError(f"Row {line} of {sheet} has {len(row)} cells, not {len(header)}.")
        found = [s for s in students if s.who.number == number[1] and s.name != f"anon_{number[1]}"]
        unmatched = [student for student in unmatched if student not in found]
        if reason := _reason_to_leave(found, row, canvas):
            print(f"Not filled in: {row[0]}, {row[1]}: {reason}")
            continue
        total = found[0].total
        if row[column].strip().replace(",", ".") not in ("", f"{total:g}", f"{total:.2f}"):
            print(f"Replaced: {row[0]}, {row[1]}: the sheet had {row[column]}")
        row[column] = f"{total:g}".replace(".", "," if has_commas else ".")
        filled += 1
    if len(unmatched) == len(students):
        raise ValueError(
            f"No student's number is in the column {rows[top][key]!r} of {sheet}. Give Moodle's "
            "grading worksheet for this assignment, or Canvas's gradebook and --from canvas."
        )
    for student in unmatched:
        print(f"Not filled in: {student.name}: no row of the sheet has their number")
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    encoding = "utf-8-sig" if sheet.read_bytes().startswith(BOM_UTF8) else "utf-8"
    write_whole(out / "upload.csv", text.getvalue().encode(encoding))
    print(f"Marks filled in: {filled}. The sheet to upload is {out / 'upload.csv'}")


def _read(sheet: Path, name: str) -> tuple[str, list[list[str]], int]:
    """The separator, the rows, and the place of the header: the first row that has the column."""
    try:
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            lines = list(file)
        tables = {separator: list(csv.reader(lines, delimiter=separator)) for separator in ",;\t"}
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"{sheet} is not CSV in UTF-8 ({error}). Download it again.") from None
    for separator, rows in tables.items():
        for top, row in enumerate(rows):
            if [folded(cell).strip() for cell in row].count(folded(name).strip()) == 1:
                return separator, rows, top
    start = "".join(lines[:1]).strip()
    raise ValueError(f"{sheet} must have one column named {name!r}. Its first line is: {start}")


def _reason_to_leave(found: list[Student], row: list[str], canvas: bool) -> str:
    if len(found) != 1:
        return "grades.csv has several rows with this number" if found else "no work was found"
    student = found[0]
    is_named = not canvas and student.name == student.who.name  # and so not anonymous
    if is_named and not _words(student.name) <= _words(" ".join(row)):
        return f"the download gives this number to {student.name}, which may be a group"
    if student.total is None:
        return "their file could not be graded"
    if student.waiting:
        return f"still to mark: {', '.join(student.waiting)}"
    return ""


def _words(text: str) -> set[str]:
    """Moodle takes the punctuation out of a folder's name."""
    return set(re.sub(r"[^\w\s]", "", folded(text).replace("_", " ")).split())


def write_feedback_zip(students: list[Student], out: Path) -> None:
    """Moodle finds each page's student by the number in its folder's name."""
    from_moodle = [s for s in students if s.who.number and "assignsubmission" in s.row.file]
    if not from_moodle:
        return
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in from_moodle:
            folder = f"{student.who.name}_{student.who.number}_assignsubmission_file"
            archive.write(out / "feedback" / f"{student.row.id}.html", f"{folder}/feedback.html")
    write_whole(out / "feedback.zip", content.getvalue())
