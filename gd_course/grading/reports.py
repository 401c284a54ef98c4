"""What `gd-grade` writes: the table of marks, each student's feedback, and the class report."""

import re
from collections import defaultdict
from html import escape
from typing import Any

import nbformat
import pandas as pd

from gd_course.files import write_whole
from gd_course.grading.gradebook import ASSIGNMENT, NOTEBOOK, Marks, digest, is_waiting, student_id
from gd_course.grading.submission import grade_id, is_test, verdict
from gd_course.translation import speaking
from helpers._course import _
from helpers._spreadsheet import as_text

STYLE = (
    "body{font:16px/1.4 sans-serif;max-width:52em;margin:2em auto;padding:0 1em}"
    "pre{white-space:pre-wrap;background:#f3f3f3;padding:.6em}h2{font-size:1.1em;margin:1.2em 0 0}"
)


def write_all(marks: Marks) -> pd.DataFrame:
    """Write every report afresh, from the gradebook. Return the table of marks."""
    rows = []
    mistakes: dict = defaultdict(lambda: defaultdict(set))  # name -> problem -> files
    files = marks.ledger["files"]
    with marks.open() as book:
        for file, entry in sorted(files.items()):
            name, student, notes = file.removesuffix(".ipynb"), student_id(file), [entry["note"]]
            if (twin := re.sub(r" ?\(\d+\)(?=\.ipynb$)", "", file)) != file and twin in files:
                notes.append(f"may be the same student as {twin}")
            row: dict[str, Any] = {"student": name, "file": file, "total": None, "out of": None}
            row |= {"unmarked": None, "to mark": "", "note": ""}
            parts = [("p", entry["note"])]
            if entry["graded"]:
                graded = book.find_submission_notebook(NOTEBOOK, ASSIGNMENT, student)
                notebook = nbformat.read(marks.path(student), 4)
                grades = {grade.name: grade for grade in graded.grades}
                cells = [cell for cell in notebook.cells if grade_id(cell) in grades]
                waiting = [grade_id(c) for c in cells if is_waiting(grades[grade_id(c)], notebook)]
                if any(grades[problem].manual_score is not None for problem in waiting):
                    notes.append("changed after you marked it; your earlier mark still counts")
                row |= {"total": graded.score, "out of": graded.max_score, "unmarked": len(waiting)}
                row |= {"to mark": " ".join(waiting)}
                for cell in cells:
                    grade = grades[grade_id(cell)]
                    row[f"[{grade.name}]"] = _mark(grade)
                    if is_test(cell) and (mistake := verdict(cell)[0]):
                        mistakes[mistake][grade.name.removesuffix("-test")].add(file)
                with speaking(notebook.metadata.gd_language):
                    parts = _feedback(notebook, graded)
            rows.append(row | {"note": "; ".join(filter(None, notes))})
            write_whole(marks.folder / "feedback" / f"{student}.html", _page(name, parts))
    table = pd.DataFrame(rows, columns=None if rows else ["student", "total", "unmarked", "note"])
    _write_table(marks, table)
    with speaking(marks.solutions.metadata.get("gd_language", "en")):
        title = _("Class report: {name}").format(name=marks.ledger["set"])
        write_whole(marks.folder / "report.html", _page(title, _report(table, mistakes)))
    return table


def _mark(grade: Any) -> float | None:
    """None for a written answer that has never been marked."""
    return None if grade.needs_manual_grade and grade.manual_score is None else grade.score


def _feedback(notebook: Any, graded: Any) -> list[tuple[str, str]]:
    grades = {grade.name: grade for grade in graded.grades}
    comments = {comment.name: comment.manual_comment for comment in graded.comments}
    parts = [("p", f"{graded.score:g} / {graded.max_score:g}")]
    for cell in notebook.cells:
        if grade := grades.get(name := grade_id(cell)):
            mark = _mark(grade)
            score = _("not marked yet") if mark is None else f"{mark:g} / {grade.max_score:g}"
            parts.append(("h2", f"{name.removesuffix('-test')}: {score}"))
            parts.append(("pre", verdict(cell)[1] if is_test(cell) else cell.source))
        if comments.get(name):
            parts.append(
                ("p", _("Your teacher says, about {name}: ").format(name=name) + comments[name])
            )
    return parts


def _report(table: pd.DataFrame, mistakes: dict) -> list[tuple[str, str]]:
    graded = table.dropna(subset="total")
    summary = _("{graded} of {files} files were graded. {unmarked} answers are waiting for you.")
    counts = {"graded": len(graded), "files": len(table), "unmarked": int(graded["unmarked"].sum())}
    parts = [("p", summary.format(**counts)), ("h2", _("The commonest mistakes"))]
    students = {mistake: len(set().union(*where.values())) for mistake, where in mistakes.items()}
    for mistake in sorted(students, key=lambda name: (-students[name], name))[:15]:
        line = _("{count} of {total} {mistake}").format(
            count=students[mistake], total=len(graded), mistake=_name(mistake)
        )
        where = ", ".join(f"{problem}: {len(who)}" for problem, who in mistakes[mistake].items())
        parts.append(("p", f"{line} ({where})"))
    means = graded.filter(regex=r"^\[").dropna(axis=1).mean().dropna()  # once it is all marked
    parts.append(("h2", _("The mean mark for each problem")))
    parts.append(("p", ", ".join(f"{name[1:-1]} {mean:.1f}" for name, mean in means.items())))
    if failed := table["student"][table["total"].isna()].tolist():
        parts += [("h2", _("Not graded; see grades.csv")), ("p", ", ".join(failed))]
    return parts


def _name(mistake: str) -> str:
    error = mistake.removeprefix("raised ")
    return _(mistake) if error == mistake else _("raised {error}").format(error=error)


def _page(title: str, parts: list[tuple[str, str]]) -> bytes:
    body = "\n".join(
        f"<{tag}>{escape(text)}</{tag}>" for tag, text in [("h1", title), *parts] if text
    )
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>'
    return f"<!doctype html>\n{head}\n{body}\n".encode(errors="replace")


def _write_table(marks: Marks, table: pd.DataFrame) -> None:
    """Excel needs the "-sig" to read Chinese. A table that the teacher has edited is kept."""
    path = marks.folder / "grades.csv"
    content = (
        table.map(as_text).to_csv(index=False, float_format="%g").encode("utf-8-sig", "replace")
    )
    if path.exists() and (edited := digest(path.read_bytes())) != marks.ledger.get("table"):
        kept = path.with_name(f"grades-edited-{edited[:6]}.csv")
        write_whole(kept, path.read_bytes())
        print(f"You had edited grades.csv, so it is kept as {kept.name}")
    write_whole(path, content)
    marks.ledger["table"] = digest(content)
    marks.save()
