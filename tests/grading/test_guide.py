"""The code in docs/grading.md, as it stands there."""

import re
import textwrap
from pathlib import Path

import pandas as pd
import pytest

GUIDE = Path(__file__).parents[2] / "docs" / "grading.md"
pytestmark = pytest.mark.ci


def blocks(heading):
    text = GUIDE.read_text("utf-8").split(heading)[1]
    found = re.findall(r"(?s)```(python|markdown)\n(.*?)```", text)
    return [(kind, textwrap.dedent(source).strip()) for kind, source in found]


def test_the_recipe_makes_a_homework_whose_marks_add_up_over_a_term(homework, monkeypatch):
    (_, secret), *cells = blocks("## Your own homework")
    homework.path.with_name("secret.py").write_text(secret)
    roles = {4: ("lasso", True, None), 5: ("lasso-test", False, 3), 7: ("zeros", True, 2)}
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
    for name, total in {"Ana": "abs(w).sum()", "Bo": "w.sum()"}.items():
        code = f"def lasso_penalty(w, l1):\n    return l1 * {total}"
        homework.submit(name, homework.blank().write(lasso=code))
    for name in ("marks1", "marks2"):
        homework.out = homework.folder / name
        assert homework.grade()["out of"].tolist() == [5, 5]
    assert "1. The lasso penalty: Bo" in homework.page("report")
    assert "a negative weight should add" in homework.page("feedback/Bo")

    monkeypatch.chdir(homework.folder)
    exec(blocks("### Term totals")[0][1], {})
    assert pd.read_csv("term.csv", index_col=0)["term"].to_dict() == {"Ana": 6, "Bo": 0}
