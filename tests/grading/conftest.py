"""A small homework of a teacher's own, so that these tests need none of the course's notebooks."""

import json
import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from gd_course.grading.grade import main

collect_ignore_glob = [] if find_spec("nbgrader") else ["test_*.py"]
AWKWARD = "marks [1] 100%41" + ("" if os.name == "nt" else "?x")  # Windows forbids a ?
SECRET = """from helpers.exercises import Exercise, Mistake
summed = Mistake(sum, "divide by x^{1}.", name="summed where they should average")
MEAN = Exercise("mean", lambda v: sum(v) / len(v), [{"v": [101, 202, 606]}], [summed])"""
MEAN_TEST = """### BEGIN HIDDEN TESTS
from secret import MEAN
assert check(MEAN, mean).passed
### END HIDDEN TESTS"""
HALF_TEST = """### BEGIN HIDDEN TESTS
assert half(8642) == 4321, f"expected {4321}"
### END HIDDEN TESTS
half(1)"""
RIGHT = {
    "mean": "def mean(v):\n    return sum(v) / len(v)",
    "half": "def half(x):\n    return x / 2",
}


def graded(make, name, source, solution, points=None):
    flags = {"grade": points is not None, "solution": solution, "locked": False, "task": False}
    flags |= {} if points is None else {"points": points}
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3} | flags}
    return make(source, id=name, metadata=metadata)


def solved(name):
    source = RIGHT[name].replace(":\n", ":\n    ### BEGIN SOLUTION\n") + "\n    ### END SOLUTION"
    return graded(new_code_cell, name, source, True)


def solutions():
    cells = [
        new_markdown_cell("# Week 1", id="title"),
        new_code_cell("import math\nfrom helpers import check", id="set-up"),
        new_markdown_cell("## 1. The mean\n\nAverage a list of numbers.", id="q1"),
        solved("mean"),
        graded(new_code_cell, "mean-test", MEAN_TEST, False, 2),
        new_markdown_cell("## 2. Explain: why\n\nSay what outliers do to it.", id="q2"),
        graded(new_markdown_cell, "why", "Because.", True, 1),
        new_markdown_cell("## 3. A half\n\nDivide by two.", id="q3"),
        solved("half"),
        graded(new_code_cell, "half-test", HALF_TEST, False, 3),
    ]
    return new_notebook(cells=cells)


class Notebook:
    """A notebook being edited. A cell is named by its id."""

    def __init__(self, notebook):
        self.notebook, self.cells = notebook, notebook.cells

    def __getitem__(self, name):
        return next(cell for cell in self.cells if cell.get("id") == name)

    def write(self, **sources):
        for name, source in sources.items():
            self[name.replace("_", "-")].source = source
        return self

    def solve(self):
        return self.write(**RIGHT)

    def add(self, after, source, kind="code"):
        make = new_code_cell if kind == "code" else new_markdown_cell
        self.cells.insert(self.cells.index(self[after]) + 1, make(source))
        return self

    def add_graded(self, name, source, solution, points=None, kind="code"):
        make = new_code_cell if kind == "code" else new_markdown_cell
        self.cells.append(graded(make, name, source, solution, points))
        return self

    def paste(self, name, after, source):
        copy = nbformat.from_dict(self[name] | {"id": f"copy-{len(self.cells)}", "source": source})
        self.cells.insert(self.cells.index(self[after]) + 1, copy)
        return self

    def delete(self, *names):
        for name in names:
            self.cells.remove(self[name])
        return self

    def strip(self):
        """As some editors save it: no metadata, and no ids."""
        del self.notebook["metadata"]
        for cell in self.cells:
            del cell["metadata"]
            cell.pop("id", None)
        return self

    def content(self):
        return json.dumps(self.notebook, ensure_ascii=False).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.content())


class Homework:
    right = RIGHT

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "teacher" / "week1.ipynb"
        self.inbox, self.out = folder / "in [1]", folder / AWKWARD
        if not self.path.exists():
            Notebook(solutions()).save(self.path)
            self.path.with_name("secret.py").write_text(SECRET)
            self.inbox.mkdir()

    def copy(self, folder):
        return Homework(shutil.copytree(self.folder, folder / "copy"))

    @contextmanager
    def editing(self):
        notebook = Notebook(nbformat.read(self.path, 4))
        yield notebook
        notebook.save(self.path)

    def blank(self):
        from gd_course.grading.handout import blank

        return Notebook(blank(nbformat.read(self.path, 4)))

    def submit(self, name, notebook):
        notebook.save(self.inbox / f"{name}.ipynb")

    def grade(self, *options, download=None):
        main([str(self.path), str(download or self.inbox), f"--out={self.out}", *map(str, options)])
        return self.table()

    def table(self):
        with (self.out / "grades.csv").open("rb") as file:
            table = pd.read_csv(file, dtype=dict.fromkeys(["number", "note", "to mark"], str))
        return table.fillna({"note": "", "to mark": ""}).set_index("student")

    def page(self, name):
        return (self.out / f"{name}.html").read_text("utf-8")

    def gradebook(self):
        from nbgrader.api import Gradebook
        from sqlalchemy import URL

        url = URL.create("sqlite", database=str(self.out / "gradebook.db"))
        return Gradebook(url, "gradient-descent")

    def mark(self, student, cell, score=None, comment=None):
        """As Formgrader does it."""
        with self.gradebook() as book:
            if score is not None:
                grade = book.find_grade(cell, "answers", "homework", student)
                grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                book.find_comment(cell, "answers", "homework", student).manual_comment = comment
            book.db.commit()


@pytest.fixture
def homework(tmp_path):
    return Homework(tmp_path)


@pytest.fixture(scope="module")
def shared_homework(tmp_path_factory):
    return Homework(tmp_path_factory.mktemp("class"))


@pytest.fixture(scope="session")
def edit():
    return Notebook
