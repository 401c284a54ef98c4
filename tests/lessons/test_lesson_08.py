"""Lesson 08: what it says about the bank is what its cells print."""

import re

import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from helpers import check

pytestmark = pytest.mark.ci


def test_the_task_accepts_scikit_learns_answer_and_its_own_example():
    def theirs(actual, p, threshold):
        return precision_score(actual, p >= threshold), recall_score(actual, p >= threshold)

    assert check("precision_recall", theirs)
    assert theirs(np.array([1, 0, 0, 1, 0]), np.array([0.9, 0.8, 0.7, 0.6, 0.1]), 0.5) == (0.5, 1)
    assert "swapped" in check("precision_recall", lambda *case: theirs(*case)[::-1]).message


def test_no_leak_is_named_in_view_between_its_question_and_the_results(lesson):
    own = lesson("08")
    cells = own.notebook.cells
    start, end = (cells.index(own.cell(text)) for text in ["of no use for", "The error rises"])
    for cell in cells[start : end + 1]:
        folded = cell.source.startswith("<details>") or "jupyter" in cell.metadata
        assert folded or not re.search("duration|contact|month", cell.source)


def test_the_text_quotes_the_banks_results(lesson, capsys, tmp_path, monkeypatch):
    own = lesson("08")
    monkeypatch.chdir(tmp_path)  # as when the notebook is opened alone
    names, printed = own.run(), capsys.readouterr().out
    assert not {"duration", "campaign", "contact", "day", "month"} & set(names["honest"])

    every, baseline, first, honest = re.findall(r"cross-entropy (\S+)", printed)[:4]
    assert own.cell(f"from {every} to {first}, and then to {honest}, while the baseline's is")
    assert own.cell(f"the baseline's is {baseline}")
    assert (float(honest) - float(every)) / (float(baseline) - float(every)) > 2 / 3
    assert own.cell("the recall is " + re.search(r"at 0.50: .* recall (\d+%)", printed)[1])
    every, first, honest = re.findall(r"area (\S+):", printed)
    assert own.cell(f"promised {every}, and removing the first leak left {first}")
    assert own.cell(f"the AUC is {honest}")
    for p, share in re.findall(r"mean p (\S+), and (\d+)%", printed):
        assert float(p) == pytest.approx(int(share) / 100, rel=0.15)
    everybody, chosen = map(int, re.findall(r"(\S+) euros from calling", printed))
    assert everybody < 0 < chosen

    pattern = r"(\d+) euros for the model, (\d+) .*\n.* from (\S+) to (\S+) .*\n.* on (\d+) of 20"
    (model, rule, low, high, ahead), cheap = re.findall(pattern, printed)
    assert own.cell(f"earns {rule} euros on average, and the model {model}")
    assert own.cell(f"on {ahead} splits, but its lead runs from −{-int(low)} to {high} euros")
    assert round(int(cheap[0]) / int(cheap[1])) == 2 and cheap[-1] == "20"
