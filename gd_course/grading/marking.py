"""One notebook's result: its scores, its notes, and the copy that the teacher reads."""

import re
from copy import deepcopy

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from gd_course.grading import verdicts
from gd_course.grading.problem_set import Slot
from gd_course.grading.running import Step
from gd_course.grading.submission import Cell, Submission, own_text
from gd_course.translation import speaking

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Formgrader's keys wait for MathJax, which needs a network. Without one, this takes its place.
OFFLINE = """<script>
document.addEventListener("readystatechange", () => {
  const Interest = (tell) => $(document).one("ajaxStop", () => tell("End"));
  if (document.readyState === "complete")
    window.MathJax ??= { Hub: { Startup: { signal: { Interest } } } };
});
</script>"""


class Marking:
    """What the steps of a finished run come to."""

    def __init__(self, work: Submission, steps: list[Step]) -> None:
        self.work, self.steps = work, steps
        with speaking(work.language):
            self.verdicts = {t: verdicts.judge(t, steps, work) for t in work.problems.tests}
            self.errors = [verdicts.explain(step) for step in verdicts.troubles(steps, work)]
        with speaking("en"):
            self.notes = verdicts.notes(self.verdicts, steps, work)

    def scores(self) -> dict[Slot, float | None]:
        """All or nothing for a test, 0 for a blank, and None for what the teacher must mark."""
        work = self.work
        answered = {slot.problem for slot, cells in work.written.items() if cells}
        failed = verdicts.troubles(self.steps, work)  # words may parse, as `small (0.5)` does
        answered |= {step.cell.problem for step in failed if step.cell}
        scores: dict[Slot, float | None] = {s: None for s in work.problems.slots if s.has_marks}
        scores |= {slot: 0 for slot in work.written if slot.problem not in answered}
        return scores | {t: t.points if v.passed else 0 for t, v in self.verdicts.items()}

    def may_be_bad_luck(self) -> bool:
        """Might another run do better, on a less busy machine or with a library installed?"""
        lost = any(not verdict.passed for verdict in self.verdicts.values())
        stopped = any(step.stopped_python for step in self.steps)
        lacking = any(
            "No module named" in verdicts.in_full(s) and not s.refused for s in self.steps
        )
        return lost and (stopped or lacking)

    def notebook(self) -> NotebookNode:
        """The student's cells with fresh outputs, and our tests and metadata, for Formgrader."""
        work = self.work
        feedback = {
            "words": {test.name: verdict.words for test, verdict in self.verdicts.items()}
            | {slot.name: work.answer(slot) for slot in work.written},
            "mistakes": {t.name: v.mistake for t, v in self.verdicts.items() if not v.passed},
            "errors": self.errors[:5],
        }
        notebook = new_notebook(metadata={"kernelspec": KERNEL, "gd_language": work.language})
        notebook.metadata.gd_feedback = feedback
        notebook.cells = [shown for cell in work.cells for shown in self._show(cell)]
        notebook.cells.append(new_markdown_cell(OFFLINE))
        return notebook

    def _show(self, cell: Cell) -> list[NotebookNode]:
        slot = cell.slot
        if not slot or not slot.name:
            return [self._as_it_is(cell)]
        if slot.is_answer:
            graded = self._as_it_is(cell) if slot.is_code else self._written(slot)
        elif slot.is_code:
            graded = new_code_cell(slot.solved)
            step = self.verdicts[slot].step if slot.is_test else None
            graded.outputs = _outputs(step) if step else []
        else:
            graded = new_markdown_cell(slot.solved)
        graded.metadata = deepcopy(slot.cell.metadata)
        added = not slot.is_answer and own_text(cell)
        return [self._as_it_is(cell), graded] if added else [graded]

    def _as_it_is(self, cell: Cell) -> NotebookNode:
        if cell.kind != "code":
            is_ours = cell.slot and cell.source in cell.slot.wordings.values()
            return _markdown(cell.source if is_ours else _without_tags(cell.source), [cell])
        shown = new_code_cell(cell.source)
        for step in self.steps:
            if step.cell is cell and step.kind == "student":
                shown.outputs += _outputs(step)
        return shown

    def _written(self, slot: Slot) -> NotebookNode:
        answer = _without_tags(self.work.answer(slot)) or slot.cell.source
        return _markdown(answer, self.work.written[slot])


def _outputs(step: Step) -> list[NotebookNode]:
    outputs = [from_dict(output) for output in step.outputs]
    if error := step.error:
        kind, message = error["kind"], error["message"]
        lines = [f"{kind}: {message}".removesuffix(": "), error.get("code", "")]
        outputs.append(new_output("error", ename=kind, evalue=message, traceback=lines))
    return outputs


def _markdown(source: str, cells: list[Cell]) -> NotebookNode:
    shown = new_markdown_cell(source)
    if pictures := {name: data for cell in cells for name, data in cell.attachments.items()}:
        shown.attachments = pictures
    return shown


def _without_tags(text: str) -> str:
    """Formgrader would take "a<b and b>c" for a tag and hide it, and would run a script."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", text)
