"""What the teacher's notebook asks for: its problems, its tests, and the code that it gives."""

import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader import utils
from nbgrader.nbgraderformat import ValidationError

from gd_course.editions import translate_notebook
from gd_course.grading.handout import STUCK, blank
from gd_course.grading.statements import Statement, split
from gd_course.translation import LANGUAGES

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


@dataclass(eq=False)
class Slot:
    """One cell of the handout."""

    cell: NotebookNode
    solved: str
    """Its source in the solutions."""
    wordings: dict[str, str]
    """Its source in each language."""
    problem: int = 0
    """Counted from 1. What comes before the first problem has 0."""
    given: list[Statement] = field(default_factory=list)
    solution: list[Statement] = field(default_factory=list)

    @property
    def name(self) -> str:
        return grade_id(self.cell)

    @property
    def is_code(self) -> bool:
        return self.cell.cell_type == "code"

    @property
    def is_answer(self) -> bool:
        return utils.is_solution(self.cell)

    @property
    def has_marks(self) -> bool:
        return utils.is_grade(self.cell) or utils.is_task(self.cell)

    @property
    def is_test(self) -> bool:
        return self.has_marks and self.is_code and not self.is_answer

    @property
    def is_written(self) -> bool:
        """Is this an answer that the teacher marks by hand?"""
        return self.has_marks and self.is_answer

    @property
    def points(self) -> float:
        return float(self.cell.metadata.nbgrader.points) if self.has_marks else 0.0

    @property
    def hidden(self) -> list[Statement]:
        visible = {statement.key for statement in self.given}
        return [statement for statement in self.solution if statement.key not in visible]

    @property
    def binds(self) -> set[str]:
        return {name for statement in self.solution for name in statement.binds}

    @property
    def defines(self) -> set[str]:
        return {name for statement in self.solution for name in statement.defines}

    @property
    def reads(self) -> set[str]:
        return {name for statement in self.solution for name in statement.reads}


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
        if not any("BEGIN " in cell.source for cell in self.solutions.cells if grade_id(cell)):
            raise ValueError(f"{path} has no nbgrader solutions or hidden tests in it.")
        self.language = self.solutions.metadata.get("gd_language", "en")
        whole = deepcopy(self.handout)  # the course's own sets end with one more cell
        whole.cells.append(new_markdown_cell(STUCK.format(name=quote(path.name))))
        texts = {language: _translated(whole, language, path.stem) for language in LANGUAGES}
        earlier = [_translated(whole, language, "") for language in LANGUAGES]  # English strings
        self.originals = {lines_of(text) for cells in [*texts.values(), *earlier] for text in cells}
        """The lines of each cell, in every form in which a student may have been given it."""
        self.slots = _slots(self.solutions, self.handout, texts)
        self.titles = _divide(self.slots)
        self.tests = [slot for slot in self.slots if slot.is_test]
        self.given = [statement for slot in self.slots for statement in slot.given]
        code = [text for slot in self.slots if slot.is_code for text in slot.wordings.values()]
        code += [test.solved for test in self.tests]
        self.keys = {statement.key for text in code for statement in split(text)}
        """The statements that are the teacher's, in any language."""
        first = next(i for i, slot in enumerate(self.slots) if slot.is_answer or slot.has_marks)
        self.set_up = [statement for slot in self.slots[:first] for statement in slot.given]
        self.changing = {n for slot in self.slots[first:] if not slot.is_test for n in slot.binds}
        """The names that get a value after the set-up. A test takes these from the student."""
        self._answers = Counter(n for slot in self.slots if slot.is_answer for n in slot.defines)

    def title(self, problem: int, language: str) -> str:
        """A problem's heading in this language. Number 0 is the notebook's own."""
        for slot in self.slots:
            ours, theirs = headings(slot.cell.source), headings(slot.wordings[language])
            if not slot.is_code and self.titles[problem] in ours:
                return dict(zip(ours, theirs)).get(self.titles[problem], "")
        return ""

    def answers(self, test: Slot) -> set[str]:
        """The names that a test takes from the answer cells."""
        return test.reads & set(self._answers)

    @property
    def public_modules(self) -> set[str]:
        """What the handout imports, and so what students must have."""
        return {module for statement in self.given for module in statement.imports}

    @property
    def private_modules(self) -> set[str]:
        """The files beside the solutions that only hidden tests import."""
        hidden = {module for test in self.tests for s in test.hidden for module in s.imports}
        beside = {name for name in hidden if self.path.with_name(f"{name}.py").exists()}
        return beside - self.public_modules

    def is_needed(self, slot: Slot) -> bool:
        """Does this cell, after the set-up, give a value to a name that a test reads?"""
        is_set_up = any(statement in self.set_up for statement in slot.given)
        return not is_set_up and any(slot.binds & test.reads for test in self.tests)

    def is_ambiguous(self, test: Slot) -> bool:
        """Does another answer use the same name, so that only its place tells them apart?"""
        here = [slot for slot in self.slots if slot.problem == test.problem and slot.is_answer]
        names = self.answers(test) & {name for slot in here for name in slot.defines}
        return any(self._answers[name] > 1 for name in names)


def _translated(notebook: NotebookNode, language: str, name: str) -> list[str]:
    notebook = deepcopy(notebook)
    translate_notebook(notebook, language, name)
    return ["".join(cell.source) for cell in notebook.cells]


def _slots(solutions: NotebookNode, handout: NotebookNode, texts: dict) -> list[Slot]:
    solved = {grade_id(cell): cell.source for cell in solutions.cells if grade_id(cell)}
    slots = []
    for index, cell in enumerate(handout.cells):
        wordings = {language: sources[index] for language, sources in texts.items()}
        slot = Slot(cell, solved.get(grade_id(cell), cell.source), wordings)
        if slot.is_code:
            slot.given, slot.solution = split(cell.source), split(slot.solved)
        slots.append(slot)
    return slots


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
