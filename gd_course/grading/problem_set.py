"""What the teacher's notebook asks for: its problems, its tests, and the code that it gives."""

import re
from collections import Counter
from copy import deepcopy
from itertools import chain, product
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader import utils
from nbgrader.nbgraderformat import ValidationError

from gd_course.grading.handout import STUCK, blank
from gd_course.grading.statements import split
from gd_course.language.editions import translate_notebook
from gd_course.language.translation import LANGUAGES

NUMBERED = re.compile(r"#+ +\D{0,12}\d")  # "## 3. The loss", "### Problem 2.1"


def grade_id(cell: NotebookNode) -> str:
    """The name that nbgrader knows the cell by, or "" for an ordinary cell."""
    kinds = (utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task)
    return cell.metadata.nbgrader.grade_id if any(kind(cell) for kind in kinds) else ""


def headings(markdown: str) -> list[str]:
    return re.findall(r"(?m)^#{1,6} +\S.*", re.sub(r"(?s)```.*?```", "", markdown))


def lines_of(source: str) -> tuple[str, ...]:
    """What a cell says, apart from its spacing and the placeholder for an answer."""
    lines = source.replace("YOUR ANSWER HERE", "").splitlines()
    return tuple(line.strip() for line in lines if line.strip())


class Slot:
    """One cell of the handout, with its source in the solutions and in each language."""

    def __init__(self, cell: NotebookNode, solved: str, wordings: set[str]) -> None:
        self.cell, self.solved, self.wordings = cell, solved, wordings
        self.name = grade_id(cell)
        self.problem = 0
        """Counted from 1. What comes before the first problem has 0."""
        self.is_code = cell.cell_type == "code"
        self.is_answer = utils.is_solution(cell)
        self.has_marks = utils.is_grade(cell) or utils.is_task(cell)
        self.is_test = self.has_marks and self.is_code and not self.is_answer
        self.is_written = self.has_marks and self.is_answer  # the teacher marks it by hand
        self.points = float(cell.metadata.nbgrader.points) if self.has_marks else 0.0
        self.given = split(cell.source) if self.is_code else []
        self.solution = split(solved) if self.is_code else []
        visible = {statement.key for statement in self.given}
        self.hidden = [statement for statement in self.solution if statement.key not in visible]
        self.binds = {name for statement in self.solution for name in statement.binds}
        self.defines = {name for statement in self.solution for name in statement.defines}
        self.reads = {name for statement in self.solution for name in statement.reads}


class ProblemSet:
    """A solutions notebook, and the handout that is made from it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.solutions = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
            self.handout = blank(self.solutions)
        except (ValueError, LookupError, AttributeError, RuntimeError, ValidationError) as error:
            reason = str(error.__context__ or error).partition("\n")[0]
            raise ValueError(f"cannot use {path} as the solutions: {reason}") from error
        solved = {grade_id(cell): cell.source for cell in self.solutions.cells if grade_id(cell)}
        if not any("BEGIN " in source for source in solved.values()):
            raise ValueError(f"{path} has no answer cell with a ### BEGIN SOLUTION line in it.")
        self.language = self.solutions.metadata.get("gd_language", "en")
        wordings = _wordings(self.handout, path)
        self.slots = [
            Slot(cell, solved.get(grade_id(cell), cell.source), texts)
            for cell, texts in zip(self.handout.cells, wordings)
        ]
        self.titles = _divide(self.slots)
        self.tests = [slot for slot in self.slots if slot.is_test]
        code = [text for slot in self.slots if slot.is_code for text in slot.wordings]
        code += [test.solved for test in self.tests]  # release 0.2's copies of the work have them
        self.originals = {lines_of(text) for text in chain(code, *wordings)}
        self.keys = {statement.key for text in code for statement in split(text)}
        """The statements that are the teacher's, in any language."""
        first = next(i for i, slot in enumerate(self.slots) if slot.is_answer or slot.has_marks)
        self.set_up = [statement for slot in self.slots[:first] for statement in slot.given]
        self.changing = {n for slot in self.slots[first:] if not slot.is_test for n in slot.binds}
        """The names that get a value after the set-up. A test takes these from the student."""
        self.public_modules = {m for slot in self.slots for s in slot.given for m in s.imports}
        hidden = {m for test in self.tests for s in test.hidden for m in s.imports}
        beside = {module for module in hidden if path.with_name(f"{module}.py").exists()}
        self.private_modules = beside - self.public_modules
        self._answers = Counter(n for slot in self.slots if slot.is_answer for n in slot.defines)

    def answers(self, test: Slot) -> set[str]:
        """The names that a test takes from the answer cells."""
        return test.reads & set(self._answers)

    def is_needed(self, slot: Slot) -> bool:
        """Does this cell, after the set-up, give a value to a name that a test reads?"""
        is_set_up = any(statement in self.set_up for statement in slot.given)
        return not is_set_up and any(slot.binds & test.reads for test in self.tests)

    def is_ambiguous(self, test: Slot) -> bool:
        """Does another answer use the same name, so that only its place tells them apart?"""
        here = [slot for slot in self.slots if slot.problem == test.problem and slot.is_answer]
        names = self.answers(test) & {name for slot in here for name in slot.defines}
        return any(self._answers[name] > 1 for name in names)


def _wordings(handout: NotebookNode, path: Path) -> list[set[str]]:
    """Each cell's source in every language, and then the cell that ends the course's own sets."""
    editions = []
    for language, name in product(LANGUAGES, [path.stem, ""]):  # release 0.4 kept English strings
        notebook = deepcopy(handout)
        notebook.cells.append(new_markdown_cell(STUCK.format(name=quote(path.name))))
        translate_notebook(notebook, language, name)
        editions.append(["".join(cell.source) for cell in notebook.cells])
    return [set(texts) for texts in zip(*editions)]


def _divide(slots: list[Slot]) -> dict[int, str]:
    """Give each slot its problem, and return the problems' headings.

    A problem starts at a heading, and at a numbered one if there are any. In a notebook with no
    headings, it ends with its marks.
    """
    found = [(slot, h) for slot in slots if not slot.is_code for h in headings(slot.cell.source)]
    titles = {0: ""}
    if found and [heading for _, heading in found if heading.startswith("# ")] == [found[0][1]]:
        titles[0] = found.pop(0)[1]  # the notebook's own title
    starts = dict([(slot, h) for slot, h in found if NUMBERED.match(h)] or found)
    if not starts:
        after_marks = [b for a, b in zip(slots, slots[1:]) if a.has_marks and not b.is_test]
        starts = dict.fromkeys([slots[0], *after_marks], "")
    for slot in slots:
        if slot in starts:
            titles[len(titles)] = starts[slot]
        slot.problem = len(titles) - 1
    return titles
