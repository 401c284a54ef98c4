"""One notebook's result: its scores, its notes, and the copy that the teacher reads."""

import re
from copy import deepcopy

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from gd_course.grading import verdicts
from gd_course.grading.problem_set import Slot
from gd_course.grading.running import CRASHED, HUNG, Step
from gd_course.grading.submission import Cell, Submission
from gd_course.language.translation import speaking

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
        """All or nothing for a test. The rest is for the teacher, unless nothing was written."""
        scores: dict = {slot: None for slot in self.work.problems.slots if slot.has_marks}
        if not self.work.changed:
            scores |= dict.fromkeys(self.work.written, 0)
        return scores | {t: t.points if v.passed else 0 for t, v in self.verdicts.items()}

    def may_be_bad_luck(self) -> bool:
        """Might another run do better, on a less busy machine or with a library installed?"""
        errors = [verdicts.in_full(step) for step in self.steps if not step.refused]
        unlucky = any(re.search(f"^({CRASHED}|{HUNG})|No module named", e) for e in errors)
        return unlucky and not all(verdict.passed for verdict in self.verdicts.values())

    def notebook(self) -> NotebookNode:
        """The student's cells with fresh outputs, and our tests and metadata, for Formgrader."""
        work = self.work
        feedback = {
            "words": {test.name: verdict.words for test, verdict in self.verdicts.items()}
            | {s.name: _fenced(c.source, c.kind) for s, c in work.written.items() if c.added},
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
        if slot.is_written and not cell.added:
            graded = self._empty_answer()
        elif slot.is_answer:
            graded = self._as_it_is(cell)
        elif slot.is_code:
            step = self.verdicts[slot].step if slot.is_test else None
            graded = new_code_cell(slot.solved, outputs=_outputs(step) if step else [])
        else:
            graded = new_markdown_cell(slot.solved)
        graded.metadata = deepcopy(slot.cell.metadata)
        return [self._as_it_is(cell), graded] if cell in self.work.outside else [graded]

    def _as_it_is(self, cell: Cell) -> NotebookNode:
        if cell.kind != "code":
            source = _without_tags(cell.source) if cell.added else cell.source
            return new_markdown_cell(source, attachments=cell.attachments)
        ran = [step for step in self.steps if step.cell is cell and step.kind == "student"]
        return new_code_cell(cell.source, outputs=[out for step in ran for out in _outputs(step)])

    def _empty_answer(self) -> NotebookNode:
        """Formgrader shows no cell numbers, so quote what was written outside the answer cells."""
        parts = [f"**This answer is empty:** {self.work.where_they_wrote()}."]
        for cell in self.work.outside:
            parts += [f"*In cell {cell.number}:*", _without_tags(_fenced(cell.added, cell.kind))]
        pictures = {name: data for c in self.work.outside for name, data in c.attachments.items()}
        return new_markdown_cell("\n\n".join(parts), attachments=pictures)


def _fenced(text: str, kind: str) -> str:
    return f"````\n{text}\n````" if kind == "code" else text


def _outputs(step: Step) -> list[NotebookNode]:
    outputs = [from_dict(output) for output in step.outputs]
    if error := step.error:
        kind, message = error["kind"], error["message"]
        lines = [f"{kind}: {message}".removesuffix(": "), error.get("code", "")]
        outputs.append(new_output("error", ename=kind, evalue=message, traceback=lines))
    return outputs


def _without_tags(text: str) -> str:
    """Formgrader would take "a<b and b>c" for a tag and hide it, and would run a script."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", text)
