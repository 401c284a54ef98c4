"""The folder that `gd-grade` keeps. It is an nbgrader course, so Formgrader opens it."""

import warnings
from pathlib import Path
from typing import Any

import nbformat
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, create_engine

from gd_course.folder.files import write_whole
from gd_course.grading.handout import STUB
from gd_course.grading.marking import Marking
from gd_course.grading.problem_set import ProblemSet, Slot, grade_id
from gd_course.grading.submission import Submission

COURSE, ASSIGNMENT, NOTEBOOK = "gradient-descent", "homework", "answers"
SETTINGS = f"""c.CourseDirectory.course_id = {COURSE!r}
c.ClearSolutions.code_stub = {{"python": {STUB!r}}}
"""
RELATIVE_URL = 'c.CourseDirectory.db_url = "sqlite:///gradebook.db"\n'


def is_waiting(grade: api.Grade, notebook: NotebookNode) -> bool:
    """Has this answer no mark yet, or has it changed since it was marked?"""
    changed = grade.name in notebook.metadata.get("gd_changed", [])
    return bool(grade.needs_manual_grade) and (grade.manual_score is None or changed)


class Marks:
    """nbgrader's gradebook, and each student's notebook as handed in and as graded."""

    def __init__(self, folder: Path, problems: ProblemSet) -> None:
        self.folder, self.problems = folder, problems
        self.database = folder / "gradebook.db"
        self.url: Any = URL.create("sqlite", database=str(self.database))

    def open(self) -> api.Gradebook:
        warnings.filterwarnings("ignore", "Object of type .* not in session")  # nbgrader's own
        return api.Gradebook(self.url, COURSE)

    def path(self, student: str, step: str = "autograded") -> Path:
        return self.folder / step / student / ASSIGNMENT / f"{NOTEBOOK}.ipynb"

    def graded_notebook(self, student: str) -> NotebookNode:
        return nbformat.reader.reads(self.path(student).read_text(encoding="utf-8"))

    def prepare(self) -> None:
        """Register the cells and their points, and write the notebook that students fill in."""
        if not self.database.exists():
            self._create()
        with self.open() as book:
            book.update_or_create_assignment(ASSIGNMENT)
            notebook = book.update_or_create_notebook(NOTEBOOK, ASSIGNMENT)
            self._drop_cells(book, notebook)
            self._add_cells(book, notebook)
        config = self.folder / "nbgrader_config.py"
        settings = config.read_bytes() if config.exists() else SETTINGS.encode()
        if set("%?") & set(str(self.folder)) and b"db_url" not in settings:
            settings += b"\n" + RELATIVE_URL.encode()  # Formgrader would misread the full path
        write_whole(config, settings)
        _write(self.path(".", "source"), self.problems.solutions)
        _write(self.folder / "handout.ipynb", self.problems.handout)

    def is_marked(self, student: str) -> bool:
        """Has the teacher given this student any mark or comment?"""
        with self.open() as book:
            try:
                graded = book.find_submission_notebook(NOTEBOOK, ASSIGNMENT, student)
            except api.MissingEntry:
                return False
            return _by_hand(graded.grades, graded.comments)

    def shelve(self, student: str, away: bool = True) -> None:
        """Take a student off Formgrader's lists, or put them back. Their marks stay."""
        shown, hidden = self.path(student), self.path(student, "removed")
        source, target = (shown, hidden) if away else (hidden, shown)
        if away:  # first, since it may be open
            (self.folder / "feedback" / f"{student}.html").unlink(missing_ok=True)
        if source.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)

    def record(self, student: str, content: bytes, marking: Marking) -> None:
        """Save the automatic scores. A mark given by hand stays, and is listed if it is stale."""
        notebook = marking.notebook()
        old = self.graded_notebook(student) if self.path(student).exists() else notebook
        changed = self._changed(student, marking.work, old)
        with self.open() as book:
            book.update_or_create_student(student)
            graded = book.update_or_create_submission(ASSIGNMENT, student).notebooks[0]
            grades = {grade.name: grade for grade in graded.grades}
            notebook.metadata.gd_changed = stale = []
            for slot, score in marking.scores().items():
                grade = grades[slot.name]
                is_new_result = slot.is_test and score not in (grade.auto_score, grade.manual_score)
                if grade.manual_score is None:
                    grade.needs_manual_grade = score is None
                elif slot in changed or is_new_result or is_waiting(grade, old):
                    grade.needs_manual_grade = True
                    stale.append(slot.name)
                else:
                    grade.needs_manual_grade = False
                grade.auto_score = score
            book.db.commit()
        _write(self.path(student), notebook)
        write_whole(self.path(student, "submitted"), content)

    def _changed(self, student: str, work: Submission, old: NotebookNode) -> list[Slot]:
        """The cells whose work or points are not what they were when last graded."""
        slots = [slot for slot in self.problems.slots if slot.has_marks]
        try:
            before = Submission(self.path(student, "submitted").read_bytes(), self.problems)
        except (OSError, ValueError):
            return slots
        points = {grade_id(c): c.metadata.nbgrader.get("points") for c in old.cells if grade_id(c)}
        same = [slot for slot in slots if float(points.get(slot.name) or 0) == slot.points]
        return [slot for slot in slots if slot not in same or before.work(slot) != work.work(slot)]

    def _create(self) -> None:
        """nbgrader would do this by running `alembic`, which need not be on the PATH."""
        engine = create_engine(self.url)
        api.Base.metadata.create_all(engine)
        with engine.begin() as connection:
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        engine.dispose()

    def _drop_cells(self, book: api.Gradebook, notebook: api.Notebook) -> None:
        """Forget the cells that the solutions no longer have, unless that would lose marks."""
        kinds = [
            (notebook.grade_cells, utils.is_grade),
            (notebook.solution_cells, utils.is_solution),
            (notebook.task_cells, utils.is_task),
        ]
        dropped = []
        for cells, is_kind in kinds:
            names = {slot.name for slot in self.problems.slots if is_kind(slot.cell)}
            dropped += [cell for cell in cells if cell.name not in names]
        if marked := sorted({c.name for c in dropped if _by_hand(c.grades, c.comments)}):
            raise ValueError(
                f"The solutions no longer have {', '.join(marked)}, which you have marked. "
                "Put it back, with 0 points if it should not count, or give --out a new folder."
            )
        for cell in dropped:
            for entry in [*cell.grades, *cell.comments, cell]:
                book.db.delete(entry)
        book.db.commit()

    def _add_cells(self, book: api.Gradebook, notebook: api.Notebook) -> None:
        """Each cell, and a place for its mark and its comment in every submission."""
        wanted = []
        for slot in self.problems.slots:
            where = (slot.name, NOTEBOOK, ASSIGNMENT)
            worth = {"max_score": slot.points, "cell_type": slot.cell.cell_type}
            if utils.is_grade(slot.cell):
                wanted.append((api.Grade, book.update_or_create_grade_cell(*where, **worth)))
            if utils.is_solution(slot.cell):
                wanted.append((api.Comment, book.update_or_create_solution_cell(*where)))
            if utils.is_task(slot.cell):
                task = book.update_or_create_task_cell(*where, **worth)
                wanted += [(api.Grade, task), (api.Comment, task)]
        for kind, cell in wanted:
            have = {entry.notebook_id for entry in book.db.query(kind).filter_by(cell_id=cell.id)}
            lacking = [graded.id for graded in notebook.submissions if graded.id not in have]
            book.db.add_all(kind(cell_id=cell.id, notebook_id=graded) for graded in lacking)
        book.db.commit()


def _by_hand(grades: list[api.Grade], comments: list[api.Comment]) -> bool:
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    return marked or any(comment.manual_comment for comment in comments)


def _write(path: Path, notebook: NotebookNode) -> None:
    write_whole(path, nbformat.v4.writes(notebook).encode(errors="replace"))
