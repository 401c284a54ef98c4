"""The course's own problem sets, and what the released version made: its sets and its marks."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from gd_course.grading.grade import main
from gd_course.grading.problem_set import ProblemSet, grade_id
from gd_course.grading.submission import Submission
from gd_course.language.editions import translate_notebook

pytestmark = pytest.mark.ci
ROOT = Path(__file__).parents[2]
PACKAGES = {  # for each release, the modules that hold translate_notebook and gd-grade
    "3b65b21": ("helpers.classroom.translation", "helpers.classroom.grade"),
    "8b26c0d": ("gd_course.editions", "gd_course.grading.grade"),
    "c6d3c78": ("gd_course.editions", "gd_course.grading.grade"),
}
SETS = sorted(path.name for path in ROOT.glob("notebooks/solutions/*.ipynb"))
IN_CHINESE = """import json, pathlib
from {module} import translate_notebook
for path in list(pathlib.Path("notebooks/exercises").glob("*.ipynb")):
    notebook = json.loads(path.read_bytes())
    translate_notebook(notebook, "zh")
    path.with_suffix(".zh").write_text(json.dumps(notebook))"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    @cache
    def unpack(release):
        command = ["git", "-C", ROOT, "archive", release]
        archive = shutil.which("git") and subprocess.run(command, capture_output=True).stdout
        if not archive:
            pytest.skip("this needs git's history")
        folder = tmp_path_factory.mktemp(release) / release
        tarfile.open(fileobj=io.BytesIO(archive)).extractall(folder, filter="data")
        run_released(folder, IN_CHINESE.format(module=PACKAGES[release][0]))
        return folder

    return unpack


def grade_as_released(released, homework):
    command = f"from {PACKAGES[released.name][1]} import main; main()"
    run_released(released, command, homework.path, homework.inbox, "--out", homework.out)


def run_released(released, code, *arguments):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    settings = os.environ | {"PYTHONPATH": str(released), "PATH": path}
    command = [sys.executable, "-c", code, *arguments]
    subprocess.run(command, check=True, cwd=released, env=settings)


def blank(root, name, language):
    """A problem set as the students of this release were given it."""
    path = root / "notebooks/exercises" / name
    if language == "zh" and root != ROOT:
        path = path.with_suffix(".zh")
    notebook = json.loads(path.read_bytes())
    if root == ROOT:
        translate_notebook(notebook, language, path.stem)
    return nbformat.reads(json.dumps(notebook), 4)


def filled_in(root, name, language):
    """The tested and the written answers. The experiments earn nothing, and take time."""
    problems = ProblemSet(root / "notebooks/solutions" / name)
    notebook = blank(root, name, language)
    tested = {test.problem for test in problems.tests}
    answers = {
        slot.name: slot.solved.replace("### BEGIN SOLUTION", "").replace("### END SOLUTION", "")
        for slot in problems.slots
        if slot.is_written or (slot.is_answer and slot.problem in tested)
    }
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    return notebook


def grade(solutions, students, folder):
    for student, notebook in students.items():
        notebook.save(folder / "in" / f"{student}.ipynb")
    main([str(solutions), str(folder / "in"), "--out", str(folder / "out"), "--timeout=120"])
    return pd.read_csv(folder / "out" / "grades.csv", keep_default_na=False).set_index("student")


@pytest.mark.parametrize("name", SETS)
def test_a_blank_set_is_untouched_in_each_language_and_in_the_last_release(checkout, name, edit):
    problems = ProblemSet(ROOT / "notebooks/solutions" / name)
    for language in ("en", "zh"):
        for notebook in (
            edit(blank(ROOT, name, language)),
            edit(blank(ROOT, name, language)).strip(),
        ):
            assert Submission(notebook.content(), problems).changed == []
    released = checkout("c6d3c78")
    problems = ProblemSet(released / "notebooks/solutions" / name)
    assert Submission(edit(blank(released, name, "en")).content(), problems).changed == []


@pytest.mark.parametrize("name", SETS)
def test_right_work_on_a_set_of_any_release_earns_its_marks(checkout, name, tmp_path, edit):
    solutions = ROOT / "notebooks/solutions" / name
    sets = {"today": (ROOT, "zh"), "last": (checkout("c6d3c78"), "zh")}
    if name < "12" and (checkout("3b65b21") / "notebooks/solutions" / name).exists():
        sets["first"] = checkout("3b65b21"), "en"
    students = {
        who: edit(filled_in(root, name, language)) for who, (root, language) in sets.items()
    }
    table, problems = grade(solutions, students, tmp_path), ProblemSet(solutions)
    for who, (root, _language) in sets.items():
        asked = {slot.name for slot in ProblemSet(root / "notebooks/solutions" / name).slots}
        assert table["total"][who] == sum(t.points for t in problems.tests if t.name in asked), who
    written = " ".join(slot.name for slot in problems.slots if slot.is_written)
    assert (table["to mark"] == written).all()
    assert table["note"][["today", "last"]].tolist() == ["", ""]
    assert "总分" in (tmp_path / "out/feedback/last.html").read_text("utf-8")


@pytest.mark.parametrize("release, number", [("3b65b21", "10"), ("8b26c0d", "13")])
def test_the_solutions_of_an_earlier_release_still_grade(checkout, release, number, tmp_path, edit):
    solutions = next(checkout(release).glob(f"notebooks/solutions/{number}_*"))
    right = edit(filled_in(checkout(release), solutions.name, "zh"))
    bare = edit(filled_in(checkout(release), solutions.name, "en")).strip()
    table = grade(solutions, {"right": right, "bare": bare}, tmp_path)
    assert (table["total"] == sum(test.points for test in ProblemSet(solutions).tests)).all()


def test_a_version_1_marks_folder_opens_with_every_mark_and_comment(checkout, homework):
    homework.out = homework.folder / "marks"
    names = ["Ana", "王 芳", "gone", "bo_7_100_hw", "cy_8_101_hw", "cy_8_102_hw-1"]
    for name in names:
        homework.submit(name, homework.blank().solve().write(why=f"{name} says so."))
    homework.submit("Di_9_assignsubmission_file/hw", homework.blank().solve())
    with homework.editing() as solutions:
        solutions["half-test"].source += ";"  # or that version gives half a mark
    grade_as_released(checkout("3b65b21"), homework)
    with homework.gradebook() as book:
        students = [student.id for student in book.students if student.id != "cy_8_102_hw-1"]
    for student in students:
        homework.mark(student, "why", 0.5, f"Good, {student}.")
    homework.mark("Ana", "mean-test", 1)
    (homework.inbox / "gone.ipynb").unlink()
    assert len(homework.grade()) == len(names) + 1
    (homework.inbox / "bo_7_100_hw.ipynb").rename(homework.inbox / "bo_LATE_7_103_hw-1.ipynb")

    table = homework.grade("--from=canvas")
    totals = {"Ana": 4.5, "bo": 5.5, "cy": 5.5, "Di": 5, "gone": 5.5, "王 芳": 5.5}
    assert table["total"].to_dict() == totals and len(table) == 6
    assert table["to mark"][table["unmarked"] > 0].to_dict() == {"cy": "why", "Di": "why"}
    assert all(f"Good, {name}." in homework.page(f"feedback/{name}") for name in students)
    assert not list(homework.out.glob("grades-edited*"))


@pytest.mark.parametrize(
    "release, names, again",
    [
        ("8b26c0d", ["bo_7_100_hw", "cy_8_101_hw", "cy_LATE_8_102_hw-1"], "bo_LATE_7_103_hw-1"),
        ("8b26c0d", ["Ana", "王 芳", "Bo/week1"], "Ana"),
        (
            "c6d3c78",
            [f"{name}_assignsubmission_file/hw" for name in ("王 芳_9", "Di_10")],
            "王 芳_9_assignsubmission_file/hw2",
        ),
    ],
    ids=["Canvas", "plain", "Moodle"],
)
def test_a_later_marks_folder_keeps_its_rows_marks_and_comments(
    checkout, homework, release, names, again
):
    for name in names:
        homework.submit(name, homework.blank().solve().write(why="They pull."))
    grade_as_released(checkout(release), homework)
    with homework.gradebook() as book:
        students = [student.id for student in book.students]
    for number, student in enumerate(students, 1):
        homework.mark(student, "why", number / 4, f"Good, number {number}.")
        homework.mark(student, "mean-test", 1)
    grade_as_released(checkout(release), homework)
    before = homework.table()
    assert before["total"].between(4.25, 4.75).all()
    pd.testing.assert_frame_equal(homework.grade(), before)

    (homework.inbox / f"{names[0]}.ipynb").unlink()
    homework.submit(again, homework.blank().solve().write(why="They pull.").add("mean", "# new"))
    after = homework.grade()
    assert after["total"].to_dict() == before["total"].to_dict() and after["unmarked"].sum() == 0
    for number, student in enumerate(students, 1):
        assert f"Good, number {number}." in homework.page(f"feedback/{student}")


def test_a_zero_that_the_last_release_gave_to_a_misplaced_answer_waits_again(checkout, homework):
    homework.submit("Ana", homework.blank().add("half-test", "2. They pull.", "markdown"))
    grade_as_released(checkout("c6d3c78"), homework)
    assert homework.table()["[why]"]["Ana"] == 0
    assert homework.grade()["to mark"]["Ana"] == "why"
