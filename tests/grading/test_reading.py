"""Finding a student's written answers. No notebook is run here."""

import pytest

from gd_course.grading import handout
from gd_course.grading.problem_set import ProblemSet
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
    "with only the code done": lambda n: n.solve().add("half-test", "print(half(3))"),
}


EXPERIMENT = 'lines = {}\n### BEGIN SOLUTION\nprint("ours")\n### END SOLUTION'
CODE = 'lines = {}\nfor n in (1, 2):\n    lines[f"mean {n}"] = mean([n])\nprint("ours")\nlen(lines)'
BESIDE_THE_CODE = [
    f"# {WORDS}",
    f"x = 1  # {WORDS}",
    repr(WORDS),
    f'"""\n{WORDS}\n"""',
    f"print({WORDS!r})",
    f"answer = [{WORDS!r}]",
    f"lines['why'] = f'{{n}}: {WORDS}'",
    WORDS,
    "small is best",
    "Answer: up",
    "smaller?",
    "均值被拉高",
]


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


@pytest.mark.parametrize("words", BESIDE_THE_CODE)
def test_words_in_or_below_an_experiment_are_shown_and_its_bare_code_is_not(homework, words):
    with homework.editing() as solutions:
        solutions.paste("mean", "q2", EXPERIMENT).cells[6].id = "try"
        solutions["try"].metadata.nbgrader.grade_id = "try"

    def done(code=CODE):
        return homework.blank().write(**{"try": code})

    assert answer(homework, done()) == ""
    assert words in answer(homework, done(f"{CODE}\n{words}"))
    assert words in answer(homework, done().add("try", words))
    assert words in answer(homework, done().write(why="See above.").add("try", words))


def test_deleting_a_choice_is_an_answer(homework):
    with homework.editing() as solutions:
        solutions["q2"].source += "\n- up\n- down"
    assert answer(homework, homework.blank().write(q2=f"{QUESTION}\n- up")).endswith("it.\n- up")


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
