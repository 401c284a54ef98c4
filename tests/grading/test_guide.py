"""The code in docs/grading.md, as it stands there."""

import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest

DOCS = Path(__file__).parents[2] / "docs"
pytestmark = pytest.mark.ci


def blocks(heading, page="grading.md"):
    text = (DOCS / page).read_text("utf-8").split(heading)[1]
    found = re.findall(r"(?s)```(python|markdown)\n(.*?)```", text)
    return [(kind, textwrap.dedent(source).strip()) for kind, source in found]


def test_the_recipe_makes_a_homework_whose_marks_add_up_over_a_term(homework, monkeypatch):
    cells = blocks("## Your own homework")
    _, secret = blocks("## Declaring an exercise", "exercises.md")[0]
    homework.path.with_name("secret.py").write_text(secret)
    roles = {4: ("error", True, None), 5: ("error-test", False, 3), 7: ("outliers", True, 2)}
    with homework.editing() as solutions:
        del solutions.cells[1:]
        solutions.write(title=cells[0][1])
        for number, (kind, source) in enumerate(cells[1:], 2):
            kind = "code" if kind == "python" else kind
            if number in roles:
                name, is_answer, points = roles[number]
                solutions.add_graded(name, source, is_answer, points, kind)
            else:
                solutions.add(solutions.cells[-1].id, source, kind)
    for name, error in {"Ana": "abs(p - y).mean()", "Bo": "abs((p - y).mean())"}.items():
        code = f"def mean_error(p, y):\n    return {error}"
        homework.submit(name, homework.blank().write(error=code))
    for name in ("marks1", "marks2"):
        homework.out = homework.folder / name
        assert homework.grade()["out of"].tolist() == [5, 5]
    assert "1. The mean absolute error: Bo" in homework.page("report")
    assert "errors are cancelling" in homework.page("feedback/Bo")

    monkeypatch.chdir(homework.folder)
    exec(blocks("### Term totals")[0][1], {})
    assert pd.read_csv("term.csv", index_col=0)["term"].to_dict() == {"Ana": 6, "Bo": 0}
