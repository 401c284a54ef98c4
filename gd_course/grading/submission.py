"""One student's notebook, read against the handout: which cell is which, and what is their own.

Cells get deleted, pasted, retyped and stripped of their metadata, so a cell is recognised by the
best evidence that it has left. Whatever the handout does not account for is the student's work.
"""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from gd_course.grading.handout import STUCK
from gd_course.grading.problem_set import ProblemSet, Slot, wordings
from gd_course.grading.statements import Statement, split
from gd_course.translation import LANGUAGES, speaking
from helpers._course import _

MOST_CELLS = 1000
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
WORD = re.compile(r"[A-Za-z0-9_]+|\w")  # each Chinese character counts as one
PLACEHOLDER = re.compile(r"YOUR (ANSWER|CODE) HERE")
KEY = re.compile(r"""\w\[f?(["']).*?\1\]""")  # as in `lines["some name"]`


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
        self.language = language if language in LANGUAGES else self._likeliest_language()
        self._given = {statement.key for statement in problems.given}
        self._given |= {statement.key for test in problems.tests for statement in test.solution}
        self.written = _written_answers(cells, problems.slots)
        """For each answer that is marked by hand, the cells that may hold a part of it."""

    def is_own(self, statement: Statement) -> bool:
        return statement.key not in self._given and not statement.is_stub

    def own_code(self, problem: int | None = None) -> list[Statement]:
        """The student's own statements, in one problem or in all."""
        cells = [cell for cell in self.cells if problem in (None, cell.problem)]
        return [s for cell in cells for s in cell.statements if self.is_own(s)]

    def answer(self, slot: Slot) -> str:
        """A written answer as Markdown: its own cell, and then what else is under its problem."""
        parts = []
        for cell in sorted(self.written[slot], key=lambda cell: cell.slot is not slot):
            if cell.slot is not slot:
                with speaking(self.language):
                    parts.append(_("*In cell {cell}:*").format(cell=cell.number))
            text = own_text(cell)
            parts.append(f"````\n{text}\n````" if cell.kind == "code" else text)
        return "\n\n".join(parts)

    def work(self, slot: Slot) -> str:
        """What a mark is for: a written answer, or else all the student's code."""
        if slot.is_written:
            return "\n".join(map(own_text, self.written[slot]))
        return "\n".join(statement.key for statement in self.own_code())

    def words_elsewhere(self) -> list[Cell]:
        """The student's prose in problems that have no written answer."""
        placed = [cell for cells in self.written.values() for cell in cells]
        rest = [c for c in self.cells if c not in placed and not (c.slot and c.slot.is_code)]
        return [c for c in rest if own_text(c) and all(s.may_be_words for s in c.statements)]

    def size(self) -> int:
        """How much the student has written, in characters."""
        code = sum(len(statement.key) for statement in self.own_code())
        return code + sum(len(self.work(slot)) for slot in self.written)

    def _likeliest_language(self) -> str:
        def matches(language: str) -> int:
            return sum(c.source == c.slot.wordings[language] for c in self.cells if c.slot)

        return max([self.problems.language, *LANGUAGES], key=matches)


def own_text(cell: Cell) -> str:
    """The lines that the student added or changed. Of a written answer, the whole cell."""
    lines, originals = _lines(cell.source), [_lines(text) for text in _originals(cell)]
    if not cell.number or _trimmed(lines) in map(_trimmed, originals):
        return ""
    given = {line for original in originals for line in _trimmed(original)}
    new = [line for line in lines if line.strip() not in given]
    only_deleted = not _trimmed(new) and cell.kind != "code"  # that is one way to choose
    return "\n".join(lines if only_deleted or (cell.slot and cell.slot.is_written) else new).strip()


def _lines(source: str) -> list[str]:
    return source.replace("YOUR ANSWER HERE", "").replace("\u200b", "").splitlines()


def _trimmed(lines: list[str]) -> list[str]:
    return [line.strip() for line in lines if line.strip()]


def _originals(cell: Cell) -> list[str]:
    """The cell as it was handed out, in each language. The solutions lack a set's last cell."""
    if cell.slot:
        return list(cell.slot.wordings.values())
    link = re.search(r"\(\.\./solutions/(.+?)\)", cell.source)
    return list(wordings(STUCK.format(name=link[1]), "markdown").values()) if link else []


def _written_answers(cells: list[Cell], slots: list[Slot]) -> dict[Slot, list[Cell]]:
    """All that the student added or changed under each problem, but for code that it asked for."""
    written: dict[Slot, list[Cell]] = {slot: [] for slot in slots if slot.is_written}
    for cell in cells:
        is_code_asked_for = cell.slot and cell.slot.is_answer and not cell.slot.is_written
        if not own_text(cell) or (is_code_asked_for and not _may_hold_words(cell)):
            continue
        problems = _problems_around(cell, cells, slots)
        homes = [cell.slot] if cell.slot in written else written
        for slot in (slot for slot in homes if slot and slot.problem in problems):
            written[slot].append(cell)
    return written


def _may_hold_words(cell: Cell) -> bool:
    """Has the student written anything here but bare code?"""
    solution = _trimmed(cell.slot.solved.splitlines()) if cell.slot else []
    lines = [line for line in _trimmed(own_text(cell).splitlines()) if line not in solution]
    if cell.kind != "code":
        return bool(lines)
    idle = _trimmed([line for s in cell.statements if s.may_be_words for line in _lines(s.source)])
    has_prose_sign = any(set("#'\"?") & set(KEY.sub("", line)) for line in lines)
    return has_prose_sign or any(part in line for part in idle for line in lines)


def _problems_around(cell: Cell, cells: list[Cell], slots: list[Slot]) -> set[int]:
    """A new cell is under the last problem above it, or under any that is missing just there."""
    places = [(other.number, slots.index(other.slot)) for other in cells if other.slot]
    above = next((place for number, place in reversed(places) if number <= cell.number), 0)
    below = next((place for number, place in places if number >= cell.number), len(slots))
    return {slot.problem for slot in [slots[above], *slots[above:below]]}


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
        raise ValueError(f"it is not a notebook, or is damaged ({error})") from error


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
    """An answer that has nothing else to know it by is the cell after its question."""
    following = dict(zip(slots, slots[1:]))
    for before, cell in pairwise(cells):
        slot = following.get(before.slot) if before.slot else None
        is_free = slot and slot.is_answer and all(other.slot is not slot for other in cells)
        if slot and is_free and slot.is_code == (cell.kind == "code") and not _originals(cell):
            cell.slot = slot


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


def _blank(slot: Slot) -> Cell:
    stubs = [statement for statement in slot.given if statement.is_stub]
    kind, source = slot.cell.cell_type, slot.cell.source
    return Cell(kind, source, slot=slot, problem=slot.problem, statements=stubs)
