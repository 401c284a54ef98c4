import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from gd_course.folder.contents import course_files

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAMES = [p.name for p in course_files(NOTEBOOKS, needs_git=False) if p.match("solutions/*.ipynb")]
pytestmark = pytest.mark.parametrize("name", NAMES)


def test_the_exercise_is_generated_from_its_solution(name):
    pytest.importorskip("nbgrader", reason="comparing exercises with solutions needs nbgrader")
    from tools.make_exercises import blank

    committed = (NOTEBOOKS / "exercises" / name).read_text(encoding="utf-8")
    assert committed == blank(NOTEBOOKS / "solutions" / name), "run python -m tools.update"


def test_no_solution_leaks(name):
    solved, blank = (nbformat.read(NOTEBOOKS / d / name, 4) for d in ("solutions", "exercises"))
    exercises = {cell.id: cell for cell in blank.cells}
    for solution in solved.cells:
        exercise = exercises[solution.id]
        assert not exercise.get("outputs")
        assert not re.search("BEGIN|END", exercise.source)
        for secret in re.findall("### BEGIN SOLUTION\n(.*?)### END", solution.source, re.S):
            assert not set(secret.splitlines()) & set(exercise.source.splitlines()) - {""}
        if solution.cell_type == "markdown" and solution.metadata.get("nbgrader", {}).get(
            "solution"
        ):
            assert exercise.source == "YOUR ANSWER HERE"


@pytest.mark.ci
def test_a_blank_runs_to_the_end_and_every_check_says_so(name):
    notebook = NotebookClient(nbformat.read(NOTEBOOKS / "exercises" / name, 4)).execute()
    checks = [c for c in notebook.cells if c.cell_type == "code" and c.source.startswith("check(")]
    assert checks
    assert all("not attempted yet" in cell.outputs[0].data["text/plain"] for cell in checks)


@pytest.mark.ci
def test_only_the_exercise_asks_to_be_filled_in(name):
    solved, blank = (nbformat.read(NOTEBOOKS / d / name, 4) for d in ("solutions", "exercises"))
    assert "(solutions)\n" in solved.cells[0].source, "end the solution's title with (solutions)"
    assert "(solutions)" not in blank.cells[0].source
    assert "YOUR CODE HERE" in blank.cells[1].source and "YOUR CODE HERE" not in str(solved)
