"""Finding a student's written answers. No notebook is run here."""

import pytest

from gd_course.grading.problem_set import ProblemSet
from gd_course.grading.statements import split
from gd_course.grading.submission import Submission

WORDS = "They pull it up."
QUESTION = "## 2. Explain: why\n\nSay what outliers do to it."
STUCK = "## Stuck?\n\nRun `import helpers; helpers.fetch_solutions()`, and [look](../a.ipynb)."
ANSWERED = {
    "in its cell": lambda n: n.write(why=WORDS),
    "after the placeholder": lambda n: n.write(why=f"YOUR ANSWER HERE {WORDS}"),
    "in a new cell below": lambda n: n.add("why", WORDS, "markdown"),
    "in a new cell above": lambda n: n.add("q2", WORDS, "markdown"),
    "in a code cell": lambda n: n.add("why", WORDS),
    "as a comment": lambda n: n.add("why", f"# {WORDS}"),
    "as a print": lambda n: n.add("why", f"print({WORDS!r})"),
    "under a heading of its own": lambda n: n.add("why", f"## 2. Answer\n{WORDS}", "markdown"),
    "in a cell that replaces it": lambda n: n.add("why", WORDS, "markdown").delete("why"),
    "in the question's cell": lambda n: n.write(q2=f"{QUESTION}\n\n{WORDS}"),
    "on the question's line": lambda n: n.write(q2=f"{QUESTION} {WORDS}"),
    "within the question": lambda n: n.write(q2=QUESTION.replace(" to it", f" ({WORDS}) to it")),
    "in the course's last cell": lambda n: n.add("why", f"{STUCK}\n{WORDS}", "markdown"),
    "before a pasted copy": lambda n: n.write(why=WORDS).paste("why", "why", "scratch"),
    "after a pasted copy": lambda n: n.write(why=WORDS).paste("why", "title", "scratch"),
    "in a pasted copy": lambda n: n.paste("why", "why", WORDS),
    "with every cell retyped": lambda n: n.write(q2=f"## 2.\n{WORDS}").delete("why"),
}
UNANSWERED = {
    "untouched": lambda n: n,
    "emptied": lambda n: n.write(why=" \n"),
    "with a new line": lambda n: n.write(why="YOUR ANSWER HERE\r\n"),
    "with empty cells": lambda n: n.add("why", "").add("why", "", "markdown"),
    "pasted": lambda n: n.paste("why", "why", "YOUR ANSWER HERE"),
    "above the course's last cell": lambda n: n.add("why", STUCK, "markdown"),
    "deleted": lambda n: n.delete("why"),
    "asked in other words": lambda n: n.write(q2="## 2. Explain: why\n\nWhat do outliers do?"),
    "with only the code done": lambda n: n.solve().add("half-test", "print(half(3))"),
}


def answer(homework, notebook):
    work = Submission(notebook.content(), ProblemSet(homework.path))
    return work.answer(next(iter(work.written)))


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("how", ANSWERED)
def test_a_written_answer_is_found(shared_homework, how, stripped):
    notebook = ANSWERED[how](shared_homework.blank())
    assert WORDS in answer(shared_homework, notebook.strip() if stripped else notebook)


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("how", UNANSWERED)
def test_a_blank_stays_blank(shared_homework, how, stripped):
    notebook = UNANSWERED[how](shared_homework.blank())
    assert answer(shared_homework, notebook.strip() if stripped else notebook) == ""


@pytest.mark.parametrize(
    "content, reason",
    [
        (b"", "not a notebook"),
        (b'{"cells": [', "not a notebook"),
        (b"[]", "not a notebook"),
        (b"%PDF\xff", "not a notebook"),
        (b'{"cells": [], "metadata": {}, "nbformat": 4}', "not this problem set"),
    ],
)
def test_another_kind_of_file_is_refused(shared_homework, content, reason):
    with pytest.raises(ValueError, match=reason):
        Submission(content, ProblemSet(shared_homework.path))


def test_a_cell_that_does_not_parse_keeps_its_good_statements_and_their_lines():
    cell = "\n\nimport a; import b\n!ls\ndef f(x)\n    return x\n\ndef g(x):\n    return (\n1\n)"
    found = [(s.line, set(s.binds), s.tree is not None) for s in split(cell)]
    assert found[:4] == [(3, {"a"}, True), (3, {"b"}, True), (4, set(), True), (5, {"f"}, False)]
    assert found[4:] == [(8, {"g"}, True)]


def test_the_problems_are_the_numbered_headings(homework):
    with homework.editing() as solutions:
        solutions.add("q1", "### Hint\n\n```python\n# 7 is a comment\n```", "markdown")
    problems = ProblemSet(homework.path)
    titles = {slot.name: problems.titles[slot.problem] for slot in problems.tests}
    assert titles == {"mean-test": "## 1. The mean", "half-test": "## 3. A half"}
