"""From what happened in a run to a verdict on each test, and notes on whatever is in doubt.

A test passes if it passed at any of its tries. It fails without a note only if it was left blank,
or ran and gave a wrong result.
"""

import re
from dataclasses import dataclass
from textwrap import shorten

from gd_course.checking.calling import BLANK
from gd_course.grading.problem_set import Slot
from gd_course.grading.running import CRASHED, HUNG, Step
from gd_course.grading.submission import Submission, numbers
from helpers._course import N_, _

UNFINISHED, WRONG = N_("wrote code that did not finish"), N_("failed a test")
UNDEFINED = re.compile(r"name '(\w+)' is not defined")
ANSWER_KEY = re.compile(
    r"\bgd_course\b|\bexercise_bank\b|\.solution\b|\bGD_GRADING\b|\.check(?= =)"
)


@dataclass(frozen=True)
class Verdict:
    """What came of a test."""

    mistake: str = ""
    """Its name in the class report. A test that passed has none."""
    words: str = ""
    """For the student, so they reveal nothing that is hidden."""
    doubt: str = ""
    """For the teacher, if right work might have failed like this."""
    step: Step | None = None

    @property
    def passed(self) -> bool:
        return not self.mistake


def judge(test: Slot, steps: list[Step], work: Submission) -> Verdict:
    """The verdict on a test, with its words in the language that is being spoken."""
    tries = [step for step in steps if step.test is test]
    if passed := next((step for step in tries if step.passed), None):
        return Verdict(step=passed)
    answers = work.problems.answers(test)
    own = [step for step in steps if step.kind == "student" and work.is_own(step.statements[0])]
    defining = [step for step in own if step.statements[0].binds & answers]
    if defining and all(step.error for step in defining):
        cause = defining[0]
        mistake = UNFINISHED if cause.stopped_python else f"raised {cause.error['kind']}"
        return Verdict(mistake, explain(cause), step=cause)
    attempts = [step for step in tries if not _is_blank(step, answers)]
    if not attempts or (answers and not defining and not work.own_code(test.problem)):
        return _blank(test, work)
    in_place = [step for step in attempts if step.cell.problem == test.problem]
    return _failure((in_place or attempts)[0], test)


def _is_blank(step: Step, answers: set[str]) -> bool:
    if step.check:
        return step.check["mistake"] == BLANK
    return bool(answers & set(UNDEFINED.findall(in_full(step))))


def _failure(step: Step, test: Slot) -> Verdict:
    error = step.error
    if not error or step.stopped_python:
        words = _("Your notebook did not finish this test.")
        how = "crashed Python" if error.get("kind") == CRASHED else "ran out of time"
        return Verdict(UNFINISHED, words, f"the test {how}", step)
    kind = error["kind"]
    if step.check and kind == "AssertionError":
        raised = re.search(r"\b\w+Error: .*", step.check["message"])
        doubt = raised[0] if raised else ""
        return Verdict(step.check["mistake"], step.check["feedback"], doubt, step)
    statement = test.solution[error["statement"]]
    visible = statement not in test.hidden
    said = f"{kind}: {error['message']}".removesuffix(": ")
    if kind == "AssertionError":
        words = _("A hidden test failed.")
        if visible:
            words = _("This test failed:") + f"\n{statement.source}"
        return Verdict(WRONG, f"{words}\n{statement.fixed_message}".strip(), step=step)
    is_safe = visible or UNDEFINED.fullmatch(error["message"])  # others may quote a hidden value
    words = said if is_safe else kind
    return Verdict(f"raised {kind}", f"{words}\n{_place(error)}".strip(), said, step)


def _blank(test: Slot, work: Submission) -> Verdict:
    """Nothing was defined. That is in doubt if the student has written something all the same."""
    cells = [cell for cell in work.changed if cell in work.outside or cell.problem == test.problem]
    wanted = ", ".join(sorted(work.problems.answers(test))) or "answer"
    doubt = f"no {wanted} was found to test, but see {numbers(cells)}" if cells else ""
    return Verdict(BLANK, _("No answer was found."), doubt)


def in_full(step: Step) -> str:
    """Why a step failed, with nothing hidden."""
    error = "{kind}: {message}".format(**step.error).removesuffix(": ") if step.error else ""
    return f"{error}\n{step.check['message']}" if step.check else error


def troubles(steps: list[Step], work: Submission) -> list[Step]:
    """The student's own statements that failed, and any that stopped Python."""
    failed = [step for step in steps if step.kind == "student" and step.error]
    return [step for step in failed if step.stopped_python or work.is_own(step.statements[0])]


def explain(step: Step) -> str:
    """The error of one of the student's statements, and where it is."""
    error, statement = step.error, step.statements[0]
    stops = {CRASHED: _("Python crashed."), HUNG: _("This took too long, and was stopped.")}
    said = stops.get(error["kind"], f"{error['kind']}: {error['message']}")
    if not error.get("code"):
        code = statement.source.partition("\n")[0]
        error = {"cell": step.cell.number, "line": statement.line, "code": code}
    return f"{said}\n{_place(error)}"


def _place(error: dict) -> str:
    return _("In cell {cell}, line {line}: {code}").format(**error) if error["code"] else ""


def notes(verdicts: dict[Slot, Verdict], steps: list[Step], work: Submission) -> list[str]:
    """All that the teacher should see before trusting these marks."""
    stops = [(s.test.name if s.test else numbers([s.cell]), s.stopped) for s in steps if s.stopped]
    found = _use_of_teachers_code(steps, work)
    found += [f"{place} was not allowed to {act}" for place, act in dict.fromkeys(stops)][:5]
    lost = not all(verdict.passed for verdict in verdicts.values())
    errors = [s for s in troubles(steps, work) if (lost or s.stopped_python) and not s.stopped]
    errors.sort(key=lambda step: step not in [verdict.step for verdict in verdicts.values()])
    found += [re.sub(r"\.?\nIn", " in", explain(step)) for step in errors[:3]]
    found += [f"{t.name}: {doubt}" for t, v in verdicts.items() if (doubt := _doubt(t, v, work))]
    if not work.changed:
        found.append("the notebook is untouched")
    elif empty := [slot.name for slot, cell in work.written.items() if not cell.added]:
        found.append(f"empty answers ({', '.join(empty)}): {work.where_they_wrote()}")
    return [shorten(note, 400, placeholder=" […]") for note in found]


def _doubt(test: Slot, verdict: Verdict, work: Submission) -> str:
    cell = next(cell for cell in work.cells if cell.slot is test)
    if verdict.passed:
        for name in sorted(work.problems.answers(test)):
            versions = {s.key for s in work.own_code() if s.is_definition and name in s.binds}
            if len(versions) > 1:
                return f"{name} has {len(versions)} versions, and one that passes was counted"
    elif cell.showed_a_pass and not verdict.doubt:
        return "it fails now, though the student's saved output shows a pass"
    elif not cell.number and not verdict.doubt:
        return "this test's cell is missing from the notebook"
    return verdict.doubt


def _use_of_teachers_code(steps: list[Step], work: Submission) -> list[str]:
    """Signs that the code uses the teacher's answers, and not its own."""
    problems, own = work.problems, work.own_code()
    used = {name for step in steps for name in step.refused}
    used |= {word for statement in own for word in ANSWER_KEY.findall(statement.key)}
    hidden = [statement for test in problems.tests for statement in test.hidden]
    private = problems.private_modules
    names = {name for s in hidden for name in (s.binds if s.imports & private else s.defines)}
    names -= {name for cell in work.cells for s in cell.statements for name in s.binds}
    used |= {name for statement in own for name in statement.globals_read & names}
    found = [f"tries to use the teacher's code ({', '.join(sorted(used))})"] if used else []
    if any("### BEGIN SOLUTION" in cell.source for cell in work.cells):
        found.append("has cells from the solutions notebook")
    return found
