"""One student's notebook, read against the handout: which cell is which, and what is their own."""

import json
import re

from gd_course.grading.problem_set import ProblemSet, Slot, headings, lines_of
from gd_course.grading.statements import Statement, split
from gd_course.language.translation import LANGUAGES

MOST_CELLS = 1000
PICTURES = {"image/png", "image/jpeg", "image/gif", "image/webp"}


class Cell:
    """One of the student's cells. Of its metadata, nothing but its name is ever used."""

    def __init__(self, cell: dict, number: int = 0, slot: Slot | None = None) -> None:
        self.number = number  # counted from 1; a cell that we had to put back has 0
        self.slot, self.problem = slot, slot.problem if slot else 0
        source = "".join(cell.get("source") or "").encode(errors="replace").decode()
        self.kind, self.source = cell["cell_type"], re.sub(r"\r\n?", "\n", source)
        self.statements = split(self.source) if self.kind == "code" and number else []
        self.added = ""  # what the student wrote in it
        metadata = cell.get("metadata") or {}
        self.name = str((metadata.get("nbgrader") or {}).get("grade_id") or "")
        self.id = str(cell.get("id") or metadata.get("id") or "")
        shown = [out.get("data", {}).get("text/plain", "") for out in cell.get("outputs") or []]
        self.showed_a_pass = any("".join(text).startswith("✓") for text in shown)
        self.attachments = {
            name: {kind: "".join(data[kind]) for kind in PICTURES if kind in data}
            for name, data in (cell.get("attachments") or {}).items()
            if PICTURES & set(data)
        }


class Submission:
    """A notebook's cells in their order, with a blank put back for each graded cell it lacks."""

    def __init__(self, content: bytes, problems: ProblemSet) -> None:
        self.problems = problems
        cells, language = _read(content)
        self.language = language if language in LANGUAGES else problems.language
        _match(cells, problems.slots)
        if not _is_this_set(cells, problems):
            raise ValueError("it is not this problem set")
        for cell in cells:
            cell.added = _added(cell.source, problems)
        self.cells = _complete(cells, problems)
        self.changed = [cell for cell in cells if cell.added]
        self.outside = [cell for cell in self.changed if not (cell.slot and cell.slot.is_answer)]
        """The changed cells that are not meant for an answer."""
        self.written = {c.slot: c for c in self.cells if c.slot and c.slot.is_written}
        """The cell of each answer that the teacher marks."""

    def is_own(self, statement: Statement) -> bool:
        return statement.key not in self.problems.keys and not statement.is_stub

    def own_code(self, problem: int | None = None) -> list[Statement]:
        """The student's own statements, in one problem or in all."""
        cells = [cell for cell in self.cells if problem in (None, cell.problem)]
        return [s for cell in cells for s in cell.statements if self.is_own(s)]

    def work(self, slot: Slot) -> list:
        """What a mark was given for. An answer whose own cell is empty may be anywhere."""
        if slot.is_test:
            return [statement.key for statement in self.own_code()]
        cells = self.changed
        if slot in self.written and self.written[slot].added:  # it may go on in a cell of text
            texts = [cell for cell in self.outside if cell.kind != "code"]
            cells = [cell for cell in cells if cell.problem == slot.problem or cell in texts]
        return [(cell.source, cell.attachments) for cell in cells]

    def where_they_wrote(self) -> str:
        """For a teacher who is looking for an answer."""
        inside = [cell for cell in self.changed if cell not in self.outside]
        places = {"outside the answer cells": self.outside, "in the cells for answers": inside}
        found = [f"{place} ({numbers(cells)})" for place, cells in places.items() if cells]
        return f"the student wrote {' and '.join(found) or 'nothing in this notebook'}"


def numbers(cells: list[Cell]) -> str:
    return ("cell " if len(cells) == 1 else "cells ") + ", ".join(str(c.number) for c in cells)


def _added(source: str, problems: ProblemSet) -> str:
    """The lines that the handout lacks, or all of them if some were only deleted or moved."""
    if not lines_of(source) or lines_of(source) in problems.originals:
        return ""
    given = {line for original in problems.originals for line in original}
    new = [line for line in source.splitlines() if line.strip() not in given]
    return "\n".join(new).strip() or source


def _read(content: bytes) -> tuple[list[Cell], str]:
    """The cells, and the notebook's language. nbformat would refuse one that lacks metadata."""
    try:
        notebook = json.loads(content)
        if len(notebook["cells"]) > MOST_CELLS:
            raise ValueError(f"it has more than {MOST_CELLS:,} cells")
        cells = [Cell(cell, number) for number, cell in enumerate(notebook["cells"], 1)]
        return cells, str((notebook.get("metadata") or {}).get("gd_language"))
    except UnicodeDecodeError:
        raise ValueError("it is not a notebook, because it is not UTF-8 text") from None
    except (json.JSONDecodeError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"it is not a notebook, or is damaged ({error})") from error


def _match(cells: list[Cell], slots: list[Slot]) -> None:
    """Give each slot at most one cell, taking the pairs with the best evidence first."""
    pairs = [(_evidence(cell, slot), cell, slot) for cell in cells for slot in slots]
    taken = set()
    for evidence, cell, slot in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if any(evidence) and not cell.slot and slot not in taken:
            cell.slot = slot
            taken.add(slot)


def _evidence(cell: Cell, slot: Slot) -> tuple[bool, bool, bool]:
    """Reasons to take this cell for this slot, the strongest first. Blank answers look alike."""
    same_name = bool(cell.name) and cell.name == slot.name
    same_text = not slot.is_answer and cell.source in slot.wordings
    return same_name, same_text, cell.id == slot.cell.get("id")


def _is_this_set(cells: list[Cell], problems: ProblemSet) -> bool:
    """Does it have the name of one of our cells, one of our questions, or a name that we test?"""
    found = {cell.source for cell in cells} | {cell.name for cell in cells}
    found |= {name for cell in cells for s in cell.statements for name in s.defines}
    ours = {slot.name for slot in problems.slots if slot.is_answer or slot.has_marks}
    questions = [s for s in problems.slots if s.problem and headings(s.cell.source)]
    ours |= {text for slot in questions for text in slot.wordings}
    ours |= {name for test in problems.tests for name in problems.answers(test)}
    return bool(found & ours)


def _complete(cells: list[Cell], problems: ProblemSet) -> list[Cell]:
    """Put back each missing cell that is graded or that a test needs. Tell each its problem."""
    slots, present = problems.slots, {cell.slot for cell in cells}
    missing = [s for s in slots if s not in present and (s.name or problems.is_needed(s))]
    complete, problem = [], 0
    for cell in cells:
        if cell.slot:
            while missing and slots.index(missing[0]) < slots.index(cell.slot):
                slot = missing.pop(0)
                complete.append(Cell(slot.cell, slot=slot))
            problem = cell.slot.problem
            if cell.slot.is_code and cell.slot.is_answer and cell.kind != "code":
                cell.kind, cell.statements = "code", split(cell.source)  # one key does that
        cell.problem = problem
        complete.append(cell)
    return complete + [Cell(slot.cell, slot=slot) for slot in missing]
