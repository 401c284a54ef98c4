"""gd-grade, on a teacher's own exercise and a class of awkward files."""

import copy
import re
import shutil

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from gd_course.grading.grade import main

api = pytest.importorskip("nbgrader.api", reason="grading needs nbgrader")
TEST = """### BEGIN HIDDEN TESTS
from helpers import check
from secret import MEAN
assert check(MEAN, mean).passed
### END HIDDEN TESTS"""
SECRET = """from helpers.exercises import Exercise, Mistake
summed = Mistake(sum, "divide by x^{1}.", name="summed where they should average")
MEAN = Exercise("mean", lambda v: sum(v) / len(v), [{"v": [1, 2, 6]}], [summed])"""
RIGHT, WRONG = "def mean(v):\n    return sum(v) / len(v)", "def mean(v):\n    return sum(v)"


def marked(name, grade, solution, **more):
    flags = {"grade": grade, "solution": solution, "locked": False, "task": False}
    return {"nbgrader": {"grade_id": name, "schema_version": 3} | flags | more}


class Homework:
    def __init__(self, folder):
        self.folder, self.inbox, self.out = folder, folder / "in [1]", folder / "marks [1]"
        answer = RIGHT.replace(":\n", ":\n    ### BEGIN SOLUTION\n") + "\n    ### END SOLUTION"
        cells = [
            new_code_cell(answer, metadata=marked("mean", False, True)),
            new_code_cell(TEST, metadata=marked("mean-test", True, False, points=2)),
            new_markdown_cell("Because.", metadata=marked("why", True, True, points=1)),
        ]
        nbformat.write(new_notebook(cells=cells), folder / "set.ipynb")
        (folder / "secret.py").write_text(SECRET)
        self.inbox.mkdir(exist_ok=True)

    def grade(self):
        main([str(self.folder / "set.ipynb"), str(self.inbox), f"--out={self.out}", "--timeout=4"])
        return pd.read_csv(self.out / "grades.csv").set_index("student")

    def submit(self, name, code=RIGHT, words=None, change=lambda cells: None, language="en"):
        notebook = nbformat.read(self.out / "handout.ipynb", 4)
        notebook.cells[0].source = code
        notebook.cells[2].source = words or notebook.cells[2].source
        notebook.metadata.gd_language = language
        change(notebook.cells)
        (self.inbox / f"{name}.ipynb").write_text(nbformat.v4.writes(notebook), "utf-8")


def skip_the_test(cells):
    cells[1].metadata.tags, cells[1].source = ["skip-execution"], "2"


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    work = Homework(tmp_path_factory.mktemp("class"))
    work.grade()  # with nothing handed in, it makes the handout
    work.submit("王芳", words="<script>mine</script>")
    work.submit(
        "pasted",
        WRONG,
        change=lambda c: c.insert(1, copy.deepcopy(c[0])) or c[1].update(source=RIGHT),
    )
    work.submit(
        "=noisy & co (1)", RIGHT.replace(":\n", ":\n    import sys; print(1, file=sys.stderr)\n")
    )
    work.submit("skipper", WRONG, "An answer.", change=skip_the_test)
    work.submit("李明", "def mean(v):\n    pass", language="zh")
    work.submit("deleter", WRONG, change=lambda cells: cells.pop(1))
    work.submit("looper", RIGHT + "\nwhile True: print('x')")
    work.submit("crasher", RIGHT + "\nimport os; os._exit(1)", "An answer.")
    (work.inbox / "broken.ipynb").write_text('{"cells": [')
    nbformat.write(new_notebook(cells=[new_code_cell(RIGHT)]), work.inbox / "other.ipynb")
    (work.inbox / "essay.pdf").write_bytes(b"%PDF\xff")
    work.table = work.grade()
    return work


def test_every_file_gets_its_right_mark(homework):
    table = homework.table
    full = dict.fromkeys(["王芳", "pasted", "'=noisy & co (1)", "looper"], 2)
    assert table["total"].dropna().to_dict() == full | {
        "李明": 0,
        "skipper": 0,
        "deleter": 0,
        "crasher": 0,
    }
    assert table["note"][["broken", "other", "essay.pdf"]].str.contains("Could not be graded").all()
    assert table["to mark"].dropna().to_dict() == dict.fromkeys(
        ["王芳", "skipper", "crasher"], "why"
    )
    assert (homework.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_students_get_the_hint_but_never_the_answer(homework):
    feedback = (homework.out / "feedback" / "skipper.html").read_text("utf-8")
    handout = (homework.out / "handout.ipynb").read_text("utf-8")
    assert "divide by x^{1}." in feedback
    assert not any(secret in feedback + handout for secret in ("MEAN", "len(v)", "Because"))
    assert re.search(
        "○ mean: [一-鿿]", (homework.out / "feedback" / "李明.html").read_text("utf-8")
    )
    assert "&lt;script&gt;" in (homework.out / "feedback" / "王芳.html").read_text("utf-8")


def test_the_report_ranks_the_mistakes_by_name(homework):
    report = (homework.out / "report.html").read_text("utf-8")
    assert report.index("2 of 8 summed where they should average") < report.index("1 of 8 wrote")


def test_running_again_takes_in_new_work_and_loses_no_mark(homework, tmp_path):
    work = Homework(shutil.copytree(homework.folder, tmp_path / "again"))
    with api.Gradebook(f"sqlite:///{work.out / 'gradebook.db'}", "gradient-descent") as book:
        for student in ("王芳", "skipper"):  # as Formgrader does it
            grade = book.find_grade("why", "answers", "homework", student)
            grade.manual_score, grade.needs_manual_grade = 0.5, False
        book.find_comment("why", "answers", "homework", "skipper").manual_comment = "Say more."
        book.db.commit()
    work.submit("王芳", WRONG, "A new answer.")
    work.submit("skipper", RIGHT, "An answer.")
    (work.inbox / "pasted.ipynb").write_text("")
    (work.inbox / "crasher.ipynb").unlink()
    (work.out / "grades.csv").write_text(
        (work.out / "grades.csv").read_text("utf-8") + "mine", "utf-8"
    )
    table = work.grade()
    assert table["total"][["王芳", "skipper", "crasher"]].tolist() == [0.5, 2.5, 0]
    assert table["unmarked"][["王芳", "skipper"]].tolist() == [1, 0]
    assert pd.isna(table["total"]["pasted"])
    assert "Say more." in (work.out / "feedback" / "skipper.html").read_text("utf-8")
    assert next(work.out.glob("grades-edited*")).read_text("utf-8").endswith("mine")


def test_a_folder_of_other_things_and_broken_solutions_are_refused(tmp_path, capsys):
    work = Homework(tmp_path)
    work.out.mkdir()
    (work.out / "grades.csv").write_text("mine")
    with pytest.raises(SystemExit):
        work.grade()
    (work.out / "grades.csv").unlink()
    (tmp_path / "secret.py").unlink()
    with pytest.raises(SystemExit):
        work.grade()
    said = capsys.readouterr().err
    assert "holds other files" in said and "fail their own test mean-test: ModuleNotFound" in said
