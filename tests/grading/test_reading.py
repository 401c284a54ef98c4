"""What the teacher is shown of a student's written answers. No notebook is run here."""

import pytest

from gd_course.grading import handout
from gd_course.grading.marking import Marking
from gd_course.grading.problem_set import ProblemSet, grade_id
from gd_course.grading.statements import split
from gd_course.grading.submission import Submission

WORDS = "They pull it up."
QUESTION = "## 2. Explain: why\n\nSay what outliers do to it."
STUCK = handout.STUCK.format(name="week1.ipynb")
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
    "on that cell's last line": lambda n: n.add("why", f"{STUCK} {WORDS}", "markdown"),
    "over part of the question": lambda n: n.write(q2=QUESTION.replace("what outliers", WORDS)),
    "over the whole question": lambda n: n.write(q2=WORDS),
    "in one last cell": lambda n: n.add("half-test", f"1. Yes.\n2. {WORDS}", "markdown"),
    "a cell too low": lambda n: n.write(q3=f"{WORDS}\n{n['q3'].source}"),
    "in a test's cell": lambda n: n.write(half_test=f"half(1)  # {WORDS}"),
    "above the title": lambda n: n.write(title=f"{WORDS}\n# Week 1"),
    "before a pasted copy": lambda n: n.write(why=WORDS).paste("why", "why", "scratch"),
    "after a pasted copy": lambda n: n.write(why=WORDS).paste("why", "title", "scratch"),
    "in a pasted copy": lambda n: n.paste("why", "why", WORDS),
    "with every cell retyped": lambda n: n.write(q2=f"## 2.\n{WORDS}").delete("why"),
}
UNTOUCHED = {
    "untouched": lambda n: n,
    "emptied": lambda n: n.write(why=" \n"),
    "with a new line": lambda n: n.write(why="YOUR ANSWER HERE\r\n"),
    "with empty cells": lambda n: n.add("why", "").add("why", "", "markdown"),
    "pasted": lambda n: n.paste("why", "why", "YOUR ANSWER HERE"),
    "above the course's last cell": lambda n: n.add("why", STUCK, "markdown"),
    "deleted": lambda n: n.delete("why"),
}


@pytest.fixture(scope="module")
def problems(shared_homework):
    return ProblemSet(shared_homework.path)


def shown(problems, notebook):
    """The automatic mark of the written answer, its box in Formgrader, and the notes."""
    marking = Marking(Submission(notebook.content(), problems), [])
    mark = next(score for slot, score in marking.scores().items() if slot.name == "why")
    box = next(cell.source for cell in marking.notebook().cells if grade_id(cell) == "why")
    return mark, box, "; ".join(marking.notes)


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("how", ANSWERED)
def test_an_answer_waits_for_the_teacher_wherever_it_is(shared_homework, problems, how, stripped):
    notebook = ANSWERED[how](shared_homework.blank())
    mark, box, _ = shown(problems, notebook.strip() if stripped else notebook)
    assert mark is None and WORDS in box


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("how", UNTOUCHED)
def test_only_an_untouched_notebook_gets_zero(shared_homework, problems, how, stripped):
    notebook = UNTOUCHED[how](shared_homework.blank())
    mark, _, notes = shown(problems, notebook.strip() if stripped else notebook)
    assert mark == 0 and "the notebook is untouched" in notes


def test_the_teacher_is_told_that_an_answer_is_empty_and_where_to_look(shared_homework, problems):
    notebook = shared_homework.blank().solve()
    mark, box, notes = shown(problems, notebook)
    assert mark is None and "This answer is empty" in box and "(cells 4, 9)" in box
    assert "empty answers (why): the student wrote in the cells for answers (cells 4, 9)" in notes
    notes = shown(problems, notebook.add("half-test", WORDS, "markdown"))[2]
    assert "outside the answer cells (cell 11)" in notes
    assert "empty" not in "".join(shown(problems, notebook.write(why=WORDS))[1:])


@pytest.mark.parametrize("choices", ["- up", "- down\n- up"])
def test_deleting_or_moving_a_choice_is_an_answer(homework, choices):
    with homework.editing() as solutions:
        solutions["q2"].source += "\n- up\n- down"
    notebook = homework.blank().write(q2=f"{QUESTION}\n{choices}")
    mark, box, _ = shown(ProblemSet(homework.path), notebook)
    assert mark is None and box.endswith(f"it.\n{choices}")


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


def test_a_resubmission_changes_an_answer_that_is_a_picture_or_goes_on_elsewhere(homework):
    problems = ProblemSet(homework.path)
    why = next(slot for slot in problems.slots if slot.name == "why")

    def marked(picture="AAAA", last="Up.", code="half = 1"):
        notebook = homework.blank().write(why="![](attachment:image.png) See the end.", half=code)
        notebook["why"].attachments = {"image.png": {"image/png": picture}}
        return Submission(notebook.add("half-test", last, "markdown").content(), problems).work(why)

    assert marked() == marked(code="half = 2")
    assert marked() != marked(picture="BBBB") and marked() != marked(last="Down.")
