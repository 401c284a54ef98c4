"""What `gd-grade` writes: the table of marks, each student's feedback, and the class report."""

import csv
import io
import re
from collections import defaultdict
from itertools import product
from typing import Any

from nbformat import NotebookNode

from gd_course.folder.files import write_whole
from gd_course.grading.download import Sender
from gd_course.grading.gradebook import ASSIGNMENT, NOTEBOOK, Marks, is_waiting
from gd_course.grading.ledger import Ledger, Row, digest
from gd_course.grading.pages import element, heading, page, quotation, table
from gd_course.grading.problem_set import ProblemSet, Slot
from gd_course.language.translation import paragraphs, speaking
from helpers._course import _
from helpers._spreadsheet import as_text

COLUMNS = ["student", "file", "total", "out of", "unmarked", "to mark", "note", "number", "late"]


class Student:
    """All that the reports say about one row."""

    def __init__(self, name: str, row: Row, who: Sender, language: str) -> None:
        self.name, self.row, self.who, self.language = name, row, who, language
        self.notes = list(filter(None, [row.note, row.others]))
        self.total: float | None = None
        self.waiting: list[str] = []

    def read_marks(self, graded: Any, notebook: NotebookNode, slots: list[Slot]) -> None:
        """From nbgrader's gradebook. An answer that has never been marked has None."""
        self.language, self.feedback = notebook.metadata.gd_language, notebook.metadata.gd_feedback
        self.total = graded.score
        self.comments = {c.name: c.manual_comment for c in graded.comments if c.manual_comment}
        by_name = {grade.name: grade for grade in graded.grades}
        grades = [by_name[slot.name] for slot in slots if slot.has_marks]
        never_marked = [g for g in grades if g.needs_manual_grade and g.manual_score is None]
        self.marks = {g.name: None if g in never_marked else g.score for g in grades}
        self.automatic = {grade.name: grade.auto_score for grade in grades}
        self.waiting = [grade.name for grade in grades if is_waiting(grade, notebook)]
        if len(self.waiting) > len(never_marked):
            self.notes.append("changed after you marked it; your earlier mark still counts")


def write_all(marks: Marks, ledger: Ledger) -> list[Student]:
    """Write every report afresh, from the gradebook."""
    problems, names, students = marks.problems, ledger.names(), []
    with marks.open() as book:
        for row, twins in ledger.twins().items():
            student = Student(names[row], row, ledger.sender(row.file), problems.language)
            student.notes += [f"may be the same student as {twin.file}" for twin in twins[:3]]
            if row.graded:
                graded = book.find_submission_notebook(NOTEBOOK, ASSIGNMENT, row.id)
                student.read_marks(graded, marks.graded_notebook(row.id), problems.slots)
            students.append(student)
    for student in students:
        with speaking(student.language):
            parts = [element("p", student.name), *_feedback(student, problems)]
            content = page(_title(0, student.language, problems), student.language, parts)
        write_whole(marks.folder / "feedback" / f"{student.row.id}.html", content)
    with speaking(problems.language):
        title = _("Class report: {name}").format(name=ledger.name)
        content = page(title, problems.language, _report(students, problems))
    write_whole(marks.folder / "report.html", content)
    _write_table(students, marks, ledger)
    return students


def _parts(problems: ProblemSet) -> dict[int, list[Slot]]:
    """The answers and tests of each problem that has any."""
    parts = defaultdict(list)
    for slot in problems.slots:
        if slot.has_marks or slot.is_answer:
            parts[slot.problem].append(slot)
    return parts


def _title(problem: int, language: str, problems: ProblemSet) -> str:
    """A heading as plain text. A problem's has a number."""
    title = paragraphs(language).get(problems.titles[problem], problems.titles[problem])
    text = re.sub(r"[`$]|\*\*", "", title.lstrip("#")).strip()
    if not problem:
        return text or problems.path.stem
    number = list(_parts(problems)).index(problem) + 1
    if not text:
        return _("Problem {number}").format(number=number)
    return text if re.match(r"\D{0,12}\d", text) else f"{number}. {text}"


def _out_of(mark: float | None, slots: list[Slot]) -> str:
    return f"{mark or 0:g} / {sum(slot.points for slot in slots):g}"


def _feedback(student: Student, problems: ProblemSet) -> list[str]:
    if student.total is None:
        words = _("Your file could not be graded. Please speak to your teacher.")
        return [element("p", words), element("pre", student.row.note.partition("; the marks")[0])]
    parts = [element("p", _("Total: {marks}").format(marks=_out_of(student.total, problems.slots)))]
    if student.waiting:
        parts.append(element("p", _("Some answers are not marked yet, so your total may change.")))
    for problem, slots in _parts(problems).items():
        parts += _problem_feedback(student, _title(problem, student.language, problems), slots)
    told = student.feedback["words"].values()
    if errors := [error for error in student.feedback["errors"] if error not in told]:
        parts.append(element("h2", _("Errors when your notebook was run")))
        parts += [element("pre", error) for error in errors]
    return parts


def _problem_feedback(student: Student, title: str, slots: list[Slot]) -> list[str]:
    marks = [student.marks[slot.name] for slot in slots if slot.has_marks]
    total = _out_of(sum(mark for mark in marks if mark), slots) if marks else ""
    parts = [heading(title, _("not marked yet") if None in marks else total)]
    for slot in (slot for slot in slots if slot.has_marks):
        mark, words = student.marks[slot.name], student.feedback["words"].get(slot.name, "")
        score = "" if len(marks) == 1 or mark is None else f" ({_out_of(mark, [slot])})"
        if slot.is_test:
            failed = slot.name in student.feedback["mistakes"]
            label = (
                _("Your code did not pass the test") if failed else _("Your code passed the test")
            )
            parts += [element("p", label + score), element("pre", words)]
        elif slot.is_written:
            label = _("Your answer") if words else _("The cell for this answer was empty.")
            parts += [element("p", label + score), quotation(words)]
        if mark is not None and slot.name in student.waiting:
            early = _("Your teacher gave this mark before your work was graded again.")
            parts.append(element("p", early))
        elif student.automatic[slot.name] not in (None, mark):
            changed = _("Your teacher changed the automatic mark from {old:g} to {new:g}.")
            parts.append(element("p", changed.format(old=student.automatic[slot.name], new=mark)))
    for comment in (student.comments[s.name] for s in slots if s.name in student.comments):
        parts.append(quotation(_("Your teacher says:") + f"\n\n{comment}", "comment"))
    return parts


def _report(students: list[Student], problems: ProblemSet) -> list[str]:
    graded = [student for student in students if student.total is not None]
    summary = _("{graded} of {total} students were graded. Answers waiting for you: {unmarked}.")
    unmarked = sum(len(student.waiting) for student in graded)
    summary = summary.format(graded=len(graded), total=len(students), unmarked=unmarked)
    parts = [element("p", summary)]
    if graded:
        parts += _means(graded, problems) + _mistakes(graded, problems)
    if noted := [student for student in students if student.notes]:
        parts.append(element("h2", _("Notes to read before you return the marks")))
        for student in noted:
            parts += [element("p", student.name), element("p", "; ".join(student.notes), "names")]
    return parts


def _means(graded: list[Student], problems: ProblemSet) -> list[str]:
    """Every mean is over the whole class. An answer adds nothing to it until it is marked."""
    groups = [(_title(p, problems.language, problems), s) for p, s in _parts(problems).items()]
    rows = []
    for title, slots in [(_("All problems"), problems.slots), *groups]:
        if names := [slot.name for slot in slots if slot.has_marks]:
            total = sum(student.marks[name] or 0 for student in graded for name in names)
            waiting = sum(name in student.waiting for student in graded for name in names)
            most = sum(slot.points for slot in slots)
            rows.append([title, f"{total / len(graded):.1f} / {most:g}", str(waiting)])
    header = [_("Problem"), _("Mean so far"), _("Answers waiting")]
    rule = _("An answer that is not marked yet counts as 0 so far.")
    return [table(header, rows), element("p", rule if rows[0][-1] != "0" else "")]


def _mistakes(graded: list[Student], problems: ProblemSet) -> list[str]:
    made = defaultdict(list)
    for test, student in product(problems.tests, graded):
        if mistake := student.feedback["mistakes"].get(test.name):
            made[mistake].append((test.problem, student))
    counts = {mistake: len({student for _p, student in made[mistake]}) for mistake in made}
    parts = [element("h2", _("The most common mistakes"))] if made else []
    for mistake in sorted(counts, key=lambda name: (-counts[name], name)):
        raised = re.fullmatch(r"raised (\w+)", mistake)
        name = _("raised {error}").format(error=raised[1]) if raised else _(mistake)
        fields = {"count": counts[mistake], "total": len(graded), "mistake": name}
        parts.append(element("h3", _("{count} of {total} {mistake}").format(**fields)))
        for problem in sorted({problem for problem, _student in made[mistake]}):
            names = ", ".join(s.name for s in graded if (problem, s) in made[mistake])
            title = _title(problem, problems.language, problems)
            parts.append(element("p", f"{title}: {names}", "names"))
    return parts


def _write_table(students: list[Student], marks: Marks, ledger: Ledger) -> None:
    """Excel needs the "-sig" to read Chinese. A table that the teacher has edited is kept."""
    slots, text = [slot for slot in marks.problems.slots if slot.has_marks], io.StringIO()
    writer = csv.DictWriter(text, COLUMNS + [f"[{slot.name}]" for slot in slots])
    writer.writeheader()
    for student in students:
        row: dict[str, Any] = {"student": student.name, "file": student.row.file}
        row |= {"number": student.who.number, "late": student.who.late}
        row |= {"note": "; ".join(student.notes)}
        if student.total is not None:
            row |= {"total": student.total, "out of": sum(slot.points for slot in slots)}
            row |= {"unmarked": len(student.waiting), "to mark": " ".join(student.waiting)}
            row |= {f"[{name}]": mark for name, mark in student.marks.items()}
        numbers = {name: f"{value:g}" for name, value in row.items() if isinstance(value, float)}
        writer.writerow({name: as_text(value) for name, value in row.items()} | numbers)
    path, content = marks.folder / "grades.csv", text.getvalue().encode("utf-8-sig", "replace")
    if path.exists() and (edited := digest(path.read_bytes())) != ledger.table:
        kept = path.with_name(f"grades-edited-{edited[:6]}.csv")
        write_whole(kept, path.read_bytes())
        print(f"You had edited grades.csv, so it is kept as {kept.name}")
    write_whole(path, content)
    ledger.table = digest(content)
    ledger.save()
