"""Every "Your turn": the blank does not pass, the folded answer does, and Run All needs neither."""

import ast
import re
from pathlib import Path

import nbformat
import pytest

pytestmark = pytest.mark.ci
LESSONS = sorted(Path(__file__).parents[2].glob("notebooks/[0-9]*.ipynb"))
WITH_SEVERAL = ("01", "02", "03", "04", "05", "06", "10", "11")
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def places(cells, tag):
    return [i for i, cell in enumerate(cells) if tag in cell.metadata.get("tags", [])]


@each_lesson
def test_each_task_has_its_three_cells(path):
    cells = nbformat.read(path, 4).cells
    turns = places(cells, "your-turn")
    assert len(turns) >= (2 if path.name.startswith(WITH_SEVERAL) else 1)
    assert places(cells, "answer") == [i + 1 for i in turns]
    for i in turns:
        task, answer = cells[i - 1], cells[i + 1]
        assert task.source.startswith("> **Your turn.**")
        assert answer.metadata.jupyter.source_hidden and answer.source.startswith("# ")
        assert not answer.outputs
    others = [c for i, c in enumerate(cells) if c.cell_type == "code" and i not in turns]
    assert not any(re.search(r"\bmy_", cell.source) for cell in others)


@each_lesson
def test_the_blank_does_not_pass_and_the_answer_does(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells, names, tests = nbformat.read(path, 4).cells, {"display": print}, {}
    turns = places(cells, "your-turn")
    for i, cell in enumerate(cells[: max(turns) + 2]):
        if cell.cell_type == "code":
            exec(re.sub("(?m)^%.*", "", cell.source), names)
        if i in turns:
            tests[i] = ast.unparse(ast.parse(cell.source).body[-1])
            assert not eval(tests[i], names), tests[i]
        if i - 1 in turns:
            verdict = eval(re.sub(r"\bmy_", "", tests[i - 1]), names)
            assert verdict, verdict
