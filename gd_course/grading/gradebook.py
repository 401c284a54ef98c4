"""The folder that `gd-grade` keeps. It is an nbgrader course, so Formgrader opens it."""

import hashlib
import json
import re
import warnings
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader.api import Grade, Gradebook
from nbgrader.nbgraderformat import ValidationError

from gd_course.files import write_whole
from gd_course.grading.handout import STUB, blank, quiet
from gd_course.grading.submission import grade_id, is_test

COURSE, ASSIGNMENT, NOTEBOOK, LEDGER = "gradient-descent", "homework", "answers", "gd-grade.json"


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def student_id(file_name: str) -> str:
    """The name, if it is safe in a path and an address; else one that is, and is still unique."""
    name = file_name.removesuffix(".ipynb")
    safe = re.sub(r"[^\w-]+", "_", name)[:60]
    return name if safe == name != file_name else f"{safe}-{digest(ascii(file_name).encode())[:6]}"


def is_waiting(grade: Grade, notebook: NotebookNode) -> bool:
    """Has this answer no mark yet, or has it changed since it was marked?"""
    changed = grade.name in notebook.metadata.get("gd_changed", [])
    return bool(grade.needs_manual_grade) and (grade.manual_score is None or changed)


class Marks:
    """nbgrader's gradebook holds the marks. Beside it, `ledger` says what became of each file."""

    def __init__(self, folder: Path, solutions: Path) -> None:
        self.folder, self.url = folder, f"sqlite:///{folder / 'gradebook.db'}"
        self.solutions = nbformat.read(solutions, 4)
        if not any("### BEGIN" in cell.source for cell in self.solutions.cells if grade_id(cell)):
            raise ValueError(f"{solutions} has no nbgrader solutions or hidden tests in it.")
        self.ledger: dict = {"set": solutions.stem, "files": {}}
        if (folder / LEDGER).exists():
            self.ledger = json.loads((folder / LEDGER).read_bytes())
        elif folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise ValueError(f"{folder} holds other files. Give --out a new folder.")
        if self.ledger["set"] != solutions.stem:
            raise ValueError(f"{folder} holds the marks for {self.ledger['set']}. Use another.")
        sources = json.dumps([cell.source for cell in self.solutions.cells]).encode()
        modules = [path.read_bytes() for path in sorted(solutions.parent.glob("*.py"))]
        self.tests = digest(sources, version("gradient-descent-course").encode(), *modules)
        self.save()
        self.handout = self._generate()

    def save(self) -> None:
        write_whole(self.folder / LEDGER, json.dumps(self.ledger, indent=1).encode())

    def open(self) -> Gradebook:
        warnings.filterwarnings("ignore", "Object of type .* not in session")  # nbgrader's own
        return Gradebook(self.url, COURSE)

    def path(self, student: str, step: str = "autograded") -> Path:
        return self.folder / step / student / ASSIGNMENT / f"{NOTEBOOK}.ipynb"

    def record(self, student: str, notebook: NotebookNode) -> None:
        """Let nbgrader score the notebook. Marks given by hand stay."""
        old = nbformat.read(self.path(student), 4) if self.path(student).exists() else notebook
        before, now = _work(old), _work(notebook)
        with self.open() as book:
            book.update_or_create_student(student)
            grades = book.update_or_create_submission(ASSIGNMENT, student).notebooks[0].grades
            notebook.metadata.gd_changed = [
                grade.name
                for grade in grades
                if grade.manual_score is not None
                and (before.get(grade.name) != now.get(grade.name) or is_waiting(grade, old))
            ]
        where = {
            "notebook": NOTEBOOK,
            "assignment": ASSIGNMENT,
            "student": student,
            "db_url": self.url,
        }
        steps.SaveAutoGrades(log=quiet()).preprocess(notebook, {"nbgrader": where})
        with self.open() as book:  # nbgrader asks for every mark again; ask only for changed work
            for grade in book.find_submission_notebook(NOTEBOOK, ASSIGNMENT, student).grades:
                grade.needs_manual_grade = is_waiting(grade, notebook)
            book.db.commit()
        for step in ("submitted", "autograded"):
            write_whole(
                self.path(student, step), nbformat.writes(notebook).encode(errors="replace")
            )

    def _generate(self) -> NotebookNode:
        """Register the cells and their points, and make the notebook that students fill in."""
        write_whole(self.path(".", "source"), nbformat.writes(self.solutions).encode())
        stub = {"python": STUB}
        settings = (
            f"c.CourseDirectory.course_id = {COURSE!r}\nc.ClearSolutions.code_stub = {stub}\n"
        )
        if not (self.folder / "nbgrader_config.py").exists():
            write_whole(self.folder / "nbgrader_config.py", settings.encode())
        with self.open() as book:
            book.update_or_create_assignment(ASSIGNMENT)
        where = {"notebook": NOTEBOOK, "assignment": ASSIGNMENT, "db_url": self.url}
        try:
            handout = blank(self.solutions, {"nbgrader": where})
        except (RuntimeError, ValidationError) as error:
            raise ValueError(f"nbgrader cannot use the solutions: {error}") from error
        write_whole(self.folder / "handout.ipynb", nbformat.writes(handout).encode())
        return handout


def _work(notebook: NotebookNode) -> dict[str, str]:
    """What each mark is for: a written answer, or for a test, all the code."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return {grade_id(cell): code if is_test(cell) else cell.source for cell in notebook.cells}
