"""The course's own problem sets, and what the released version made: its sets and its marks."""

import io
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

from gd_course.editions import translate_notebook
from gd_course.grading.grade import main
from gd_course.grading.problem_set import ProblemSet, grade_id

pytestmark = pytest.mark.ci
ROOT = Path(__file__).parents[2]
PACKAGES = {  # for each release, the modules that hold translate_notebook and gd-grade
    "3b65b21": ("helpers.classroom.translation", "helpers.classroom.grade"),
    "8b26c0d": ("gd_course.editions", "gd_course.grading.grade"),
}
SETS = sorted(path.name for path in ROOT.glob("notebooks/solutions/*.ipynb"))
IN_CHINESE = """import json, sys
from {module} import translate_notebook
notebook = json.load(sys.stdin)
translate_notebook(notebook, "zh")
json.dump(notebook, sys.stdout)"""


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
        return folder

    return unpack


def grade_as_released(released, homework):
    command = f"from {PACKAGES[released.name][1]} import main; main()"
    run_released(released, command, homework.path, homework.inbox, "--out", homework.out)


def run_released(released, code, *arguments, content=None):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    settings = os.environ | {"PYTHONPATH": str(released), "PATH": path}
    command = [sys.executable, "-c", code, *arguments]
    options = {"cwd": released, "env": settings, "input": content, "stdout": subprocess.PIPE}
    return subprocess.run(command, check=True, **options).stdout


def filled_in(blank, solutions):
    """The tested and the written answers. The experiments earn nothing, and take time."""
    problems = ProblemSet(solutions)
    tested = {test.problem for test in problems.tests}
    answers = {
        slot.name: slot.solved.replace("### BEGIN SOLUTION", "").replace("### END SOLUTION", "")
        for slot in problems.slots
        if slot.is_written or (slot.is_answer and slot.problem in tested)
    }
    notebook = nbformat.reads(nbformat.writes(blank), 4)
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    return notebook


def grade_both_languages(english, chinese, own_solutions, solutions, folder, edit):
    """Right work earns every test that it was set, and a blank earns nothing, however saved."""
    for name, blank in {"en": english, "zh": chinese}.items():
        edit(filled_in(blank, own_solutions)).save(folder / "in" / f"right {name}.ipynb")
        edit(blank).save(folder / "in" / f"blank {name}.ipynb")
    edit(filled_in(chinese, own_solutions)).strip().save(folder / "in" / "right bare.ipynb")
    edit(chinese).strip().save(folder / "in" / "blank bare.ipynb")
    main([str(solutions), str(folder / "in"), "--out", str(folder / "out"), "--timeout=120"])
    table = pd.read_csv(folder / "out" / "grades.csv", keep_default_na=False).set_index("student")
    is_todays = own_solutions.is_relative_to(ROOT)  # an earlier wording counts as a change
    asked = {slot.name for slot in ProblemSet(own_solutions).slots}
    slots = [slot for slot in ProblemSet(solutions).slots if slot.name in asked]
    total = sum(slot.points for slot in slots if slot.is_test)
    written = " ".join(slot.name for slot in slots if slot.is_written)
    for name, row in table.iterrows():
        expected = (total, written) if name.startswith("right") else (0, "")
        note = "" if name.startswith("right") else "the notebook is untouched"
        assert row["total"] == expected[0], name
        assert set(row["to mark"].split()) >= set(expected[1].split()), name
        if own_solutions == solutions and name != "right bare" and (is_todays or " en" in name):
            assert (row["to mark"], row["note"]) == (expected[1], note), name
    assert "总分" in next(folder.glob("out/feedback/right_zh*")).read_text("utf-8")


@pytest.mark.parametrize("name", SETS)
def test_todays_sets(name, tmp_path, edit):
    english, chinese = (nbformat.read(ROOT / "notebooks/exercises" / name, 4) for _ in range(2))
    translate_notebook(chinese, "zh", Path(name).stem)
    chinese = nbformat.reads(edit(chinese).content().decode(), 4)
    solutions = ROOT / "notebooks/solutions" / name
    grade_both_languages(english, chinese, solutions, solutions, tmp_path, edit)


@pytest.mark.parametrize(
    "release, number, against",
    [("3b65b21", number, "today's") for number in "01 02 03 04 05 06 09 10 11".split()]
    + [("3b65b21", "01", "released"), ("3b65b21", "10", "released")]
    + [("8b26c0d", "12", "released"), ("8b26c0d", "13", "released")],
)
def test_work_on_a_released_set(checkout, release, number, against, tmp_path, edit):
    released = checkout(release)
    own = next(released.glob(f"notebooks/solutions/{number}_*"))
    solutions = own if against == "released" else ROOT / "notebooks/solutions" / own.name
    if not solutions.exists():
        pytest.skip("this set has been dropped")
    content = (released / "notebooks/exercises" / own.name).read_bytes()
    chinese = run_released(
        released, IN_CHINESE.format(module=PACKAGES[released.name][0]), content=content
    )
    blanks = [nbformat.reads(text.decode(), 4) for text in (content, chinese)]
    grade_both_languages(*blanks, own, solutions, tmp_path, edit)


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
    "names, again",
    [
        (["bo_7_100_hw", "cy_8_101_hw", "cy_LATE_8_102_hw-1"], "bo_LATE_7_103_hw-1"),
        (
            [f"{name}_assignsubmission_file/hw" for name in ("王 芳_9", "Di_10")],
            "王 芳_9_assignsubmission_file/hw2",
        ),
        (["Ana", "王 芳", "Bo/week1"], "Ana"),
    ],
    ids=["Canvas", "Moodle", "plain"],
)
def test_a_version_2_marks_folder_keeps_its_rows_marks_and_comments(
    checkout, homework, names, again
):
    for name in names:
        homework.submit(name, homework.blank().solve().write(why="They pull."))
    grade_as_released(checkout("8b26c0d"), homework)
    with homework.gradebook() as book:
        students = [student.id for student in book.students]
    for number, student in enumerate(students, 1):
        homework.mark(student, "why", number / 4, f"Good, number {number}.")
        homework.mark(student, "mean-test", 1)
    grade_as_released(checkout("8b26c0d"), homework)
    before = homework.table()
    assert before["total"].between(4.25, 4.75).all()
    pd.testing.assert_frame_equal(homework.grade(), before)

    (homework.inbox / f"{names[0]}.ipynb").unlink()
    homework.submit(again, homework.blank().solve().write(why="They pull.").add("mean", "# new"))
    after = homework.grade("--timeout=40")  # so that everyone is graded again
    assert after["total"].to_dict() == before["total"].to_dict() and after["unmarked"].sum() == 0
    for number, student in enumerate(students, 1):
        assert f"Good, number {number}." in homework.page(f"feedback/{student}")
