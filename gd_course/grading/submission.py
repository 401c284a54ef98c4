"""One student's notebook, read against the handout: which cell is which, and what is their own.

Cells get deleted, pasted, retyped and stripped of their metadata, so a cell is recognised by the
best evidence that it has left. Whatever the handout does not account for is the student's work.
"""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache

from gd_course.grading.problem_set import NUMBERED, ProblemSet, Slot, headings
from gd_course.grading.statements import Statement, split
from gd_course.translation import LANGUAGES

MOST_CELLS = 1000
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
WORD = re.compile(r"[A-Za-z0-9_]+|\w")  # each Chinese character counts as one
PLACEHOLDER = re.compile(r"YOUR (ANSWER|CODE) HERE")
INSTRUCTIONS = re.compile(r"`YOUR CODE HERE`|`import helpers; helpers.fetch_solutions\(\)`")


@dataclass(eq=False)
class Cell:
    """One of the student's cells. Of its metadata, nothing but its name is ever used."""

    kind: str
    source: str
    name: str = ""
    id: str = ""
    attachments: dict = field(default_factory=dict)
    showed_a_pass: bool = False
    number: int = 0
    """Counted from 1. A cell that we had to put back has 0."""
    slot: Slot | None = None
    problem: int = 0
    statements: list[Statement] = field(default_factory=list)


class Submission:
    """A notebook's cells in their order, with a blank put back for each graded cell it lacks."""

    def __init__(self, content: bytes, problems: ProblemSet) -> None:
        self.problems = problems
        cells, language = _read(content)
        _match(cells, problems.slots)
        if not _is_this_set(cells, problems):
            raise ValueError("it is not this problem set")
        _match_by_place(cells, problems.slots)
        self.cells = _complete(cells, problems)
        _release_retyped_questions(self.cells)
        self.language = language if language in LANGUAGES else self._likeliest_language()
        self._given = {statement.key for statement in problems.given}
        self._given |= {statement.key for test in problems.tests for statement in test.solution}
        self.written: dict[Slot, list[Cell]] = {s: [] for s in problems.slots if s.is_written}
        """For each answer that is marked by hand, the cells that hold it."""
        self.stray: list[Cell] = []
        """Cells with words of the student's own, which are not next to any answer cell."""
        self._find_written_answers()

    def is_own(self, statement: Statement) -> bool:
        return statement.key not in self._given and not statement.is_stub

    def own_code(self, problem: int | None = None) -> list[Statement]:
        """The student's own statements, in one problem or in all."""
        cells = [cell for cell in self.cells if problem in (None, cell.problem)]
        return [s for cell in cells for s in cell.statements if self.is_own(s)]

    def answer(self, slot: Slot) -> str:
        """A written answer as Markdown, from every cell that holds a part of it."""
        parts = []
        for cell in self.written[slot]:
            text = own_text(cell)
            is_code = cell.kind == "code" and cell.slot is not slot
            parts.append(f"```\n{text}\n```" if is_code else text)
        return "\n\n".join(parts)

    def work(self, slot: Slot) -> str:
        """What a mark is for: a written answer, or else all the student's code."""
        if slot.is_written:
            return self.answer(slot)
        return "\n".join(statement.key for statement in self.own_code())

    def size(self) -> int:
        """How much the student has written, in characters."""
        code = sum(len(statement.key) for statement in self.own_code())
        return code + sum(len(self.answer(slot)) for slot in self.written)

    def title(self, problem: int) -> str:
        """The problem's heading as the student saw it, in their language."""
        ours = self.problems.titles[problem]
        for cell in self.cells:
            if cell.slot and ours in headings(cell.slot.cell.source):
                theirs, original = headings(cell.source), headings(cell.slot.cell.source)
                if len(theirs) == len(original):
                    return theirs[original.index(ours)]
        return ours

    def _likeliest_language(self) -> str:
        def matches(language: str) -> int:
            return sum(c.source == c.slot.wordings[language] for c in self.cells if c.slot)

        return max([self.problems.language, *LANGUAGES], key=matches)

    def _find_written_answers(self) -> None:
        slots, last = self.problems.slots, -1
        answered = {c.slot for c in self.cells if c.slot in self.written and own_text(c)}
        for cell in self.cells:
            if cell.slot and cell.number:
                last = slots.index(cell.slot)
            if not own_text(cell):
                continue
            slot = _nearest_written(slots, last, cell.problem)
            if cell.slot and cell.slot.is_written:
                self.written[cell.slot].append(cell)
            elif cell.kind != "code" and not cell.statements:
                if slot:
                    self.written[slot].append(cell)
                if not slot or slots.index(slot) - last not in (0, 1):
                    self.stray.append(cell)
            elif slot and self._may_answer(cell, slot, under=slots[last] is slot):
                if slot not in answered or all(s.is_prose for s in cell.statements):
                    self.written[slot].append(cell)

    def _may_answer(self, cell: Cell, slot: Slot, under: bool) -> bool:
        """A new cell is a code cell, so words end up in one. Is there no other use for it here?"""
        here = [other for other in self.problems.slots if other.problem == slot.problem]
        wants_code = any(other.is_answer and not other.is_written for other in here)
        only_comments = not cell.statements and not cell.slot
        return under or only_comments or not wants_code


def own_text(cell: Cell) -> str:
    """What the student wrote in this cell."""
    text = PLACEHOLDER.sub("", "\n".join(_own_lines(cell))) if cell.number else ""
    return text.strip() if text.strip("#*_ \t\n\xa0\u200b\u3000") not in ("", "pass") else ""


def _own_lines(cell: Cell) -> list[str]:
    lines = cell.source.splitlines()
    if cell.kind != "code" and not cell.name and _is_instructions(cell):
        return [line for line in lines if not re.search(r"^## |`YOUR CODE|\]\(\.\./", line)]
    if not cell.slot:
        return lines
    wordings = cell.slot.wordings.values()
    given = {line.strip() for wording in wordings for line in wording.splitlines()}
    new = [line for line in lines if line.strip() and line.strip() not in given]
    if cell.slot.is_answer:
        return lines if new else []
    # A question that has only gained words was written in. Any other is another edition's.
    return new if any(_holds_all(cell.source, wording) for wording in wordings) else []


def _is_instructions(cell: Cell) -> bool:
    """Is this one of the cells that the course adds to a set, which the solutions lack?"""
    return bool(INSTRUCTIONS.search(cell.source))


def _holds_all(text: str, part: str) -> bool:
    """Are all the words of `part` in `text`, in their order?"""
    rest = iter(WORD.findall(text))
    return all(word in rest for word in WORD.findall(part))


def _nearest_written(slots: list[Slot], last: int, problem: int) -> Slot | None:
    """The problem's next written answer from `slots[last]` on, or else its last one."""
    here = [i for i, slot in enumerate(slots) if slot.is_written and slot.problem == problem]
    return slots[next((i for i in here if i >= last), here[-1])] if here else None


def _read(content: bytes) -> tuple[list[Cell], str]:
    """The cells, and the notebook's language. nbformat would refuse one that lacks metadata."""
    try:
        notebook = json.loads(content)
        if len(notebook["cells"]) > MOST_CELLS:
            raise ValueError(f"it has more than {MOST_CELLS:,} cells")
        cells = [_cell(cell, number) for number, cell in enumerate(notebook["cells"], 1)]
        return cells, str((notebook.get("metadata") or {}).get("gd_language"))
    except UnicodeDecodeError:
        raise ValueError("it is not a notebook, for it is not UTF-8 text") from None
    except (json.JSONDecodeError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"it is not a notebook, or is damaged ({error!s:.80})") from error


def _cell(cell: dict, number: int) -> Cell:
    source = "".join(cell.get("source") or "").encode(errors="replace").decode()
    source, metadata = re.sub(r"\r\n?", "\n", source), cell.get("metadata") or {}
    shown = [output.get("data", {}).get("text/plain", "") for output in cell.get("outputs") or []]
    pictures = {
        name: {kind: "".join(data[kind]) for kind in PICTURES if kind in data}
        for name, data in (cell.get("attachments") or {}).items()
    }
    return Cell(
        cell["cell_type"],
        source,
        name=str((metadata.get("nbgrader") or {}).get("grade_id") or ""),
        id=str(cell.get("id") or metadata.get("id") or ""),
        attachments={name: data for name, data in pictures.items() if data},
        showed_a_pass=any("".join(text).startswith("✓") for text in shown),
        number=number,
        statements=split(source) if cell["cell_type"] == "code" else [],
    )


def _match(cells: list[Cell], slots: list[Slot]) -> None:
    """Give each slot at most one cell, taking the pairs with the best evidence first."""
    pairs = [(_evidence(cell, slot), cell, slot) for cell in cells for slot in slots]
    taken = set()
    for evidence, cell, slot in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if any(evidence) and not cell.slot and slot not in taken:
            cell.slot = slot
            taken.add(slot)


def _evidence(cell: Cell, slot: Slot) -> tuple[bool, bool, bool, float]:
    """Reasons to take this cell for this slot, the strongest first."""
    same_name = bool(cell.name) and cell.name == slot.name
    same_id = cell.id == slot.cell.get("id") and not _is_counter(cell.id)
    defined = {name for s in cell.statements if s.is_definition for name in s.binds}
    same_function = slot.is_answer and bool(defined & slot.binds)
    return same_name, same_id, same_function, _likeness(cell, slot)


def _is_counter(cell_id: str) -> bool:
    """Some tools number the cells afresh, and such an id says nothing."""
    return bool(re.fullmatch(r"(cell-?)?\d{1,4}", cell_id))


def _likeness(cell: Cell, slot: Slot) -> float:
    """The share of their words that the two have in common, if that is at least half."""
    if (cell.kind == "code") != slot.is_code or (slot.is_answer and not slot.is_code):
        return 0
    theirs, best = _words(cell.source), 0.0
    for wording in slot.wordings.values():
        ours = _words(wording)
        if ours - {"pass"}:
            share = len(ours & theirs) / len(ours | theirs)
            best = max(best, share, 0.5 if cell.source.startswith(wording) else 0)
    return best if best >= 0.5 else 0


@lru_cache(maxsize=256)
def _words(text: str) -> set[str]:
    return set(WORD.findall(PLACEHOLDER.sub("", text[:20_000])))


def _is_this_set(cells: list[Cell], problems: ProblemSet) -> bool:
    """Does it have one of our graded cells, a name that we test, or half of our questions?"""
    names = {slot.name for slot in problems.slots if slot.is_answer or slot.has_marks}
    tested = {name for test in problems.tests for name in problems.answers(test)}
    bound = {name for cell in cells for s in cell.statements for name in s.defines}
    questions = [s for s in problems.slots if s.problem and not s.is_code and not s.is_answer]
    found = [c for c in cells if c.slot and c.slot in questions and _likeness(c, c.slot)]
    half = bool(found) and 2 * len(found) >= len(questions)
    return any(cell.name in names for cell in cells) or bool(tested & bound) or half


def _match_by_place(cells: list[Cell], slots: list[Slot]) -> None:
    """Of the cells that are left: a question by its number, an answer by what it follows."""
    free = [slot for slot in slots if slot not in {cell.slot for cell in cells}]
    following = dict(zip([None, *slots], slots))
    expected: Slot | None = slots[0]
    for cell in cells:
        if not cell.slot:
            number = _number(cell.source) if cell.kind == "markdown" else None
            fitting = [slot for slot in free if number and _number(slot.cell.source) == number]
            if expected and expected in free and expected.is_answer and not number:
                fitting += [expected] if expected.is_code == (cell.kind == "code") else []
            if fitting and not _is_instructions(cell):
                cell.slot = fitting[0]
                free.remove(cell.slot)
        if cell.slot:
            expected = following.get(cell.slot)


def _number(markdown: str) -> tuple[str, ...] | None:
    """The level and the number of the heading that this starts with."""
    found = NUMBERED.match(markdown.lstrip())
    return found.groups() if found else None


def _complete(cells: list[Cell], problems: ProblemSet) -> list[Cell]:
    """Put back each missing cell that is graded or that a test needs. Tell each its problem."""
    slots, present = problems.slots, {cell.slot for cell in cells}
    missing = [s for s in slots if s not in present and (s.name or problems.is_needed(s))]
    complete, problem = [], 0
    for cell in cells:
        if cell.slot:
            while missing and slots.index(missing[0]) < slots.index(cell.slot):
                complete.append(_blank(missing.pop(0)))
            problem = cell.slot.problem
            if cell.slot.is_code and cell.slot.is_answer and cell.kind != "code":
                cell.kind, cell.statements = "code", split(cell.source)  # one key does that
        cell.problem = problem
        complete.append(cell)
    return complete + [_blank(slot) for slot in missing]


def _release_retyped_questions(cells: list[Cell]) -> None:
    """With no answer cell, a "question" that is not in our words may well be the answer."""
    lacking = {c.problem for c in cells if c.slot and c.slot.is_written and not c.number}
    for cell in cells:
        if cell.problem in lacking and cell.slot and not cell.slot.name and cell.kind != "code":
            cell.slot = cell.slot if _likeness(cell, cell.slot) else None


def _blank(slot: Slot) -> Cell:
    stubs = [statement for statement in slot.given if statement.is_stub]
    kind, source = slot.cell.cell_type, slot.cell.source
    return Cell(kind, source, slot=slot, problem=slot.problem, statements=stubs)
