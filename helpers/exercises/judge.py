"""Deciding whether an answer is right, and saying why not."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers._course import N_, _
from helpers.exercises import dependence, mistakes, relations, slips
from helpers.exercises.calling import BLANK, MOST_STEPS, Crash, Fault, Trace
from helpers.exercises.declaration import Exercise
from helpers.exercises.evidence import Evidence, Trial
from helpers.exercises.outcomes import Outcome, has_parts, outcome, same, shape, usable

UNNAMED = N_("made a mistake that has no name yet")
WRONG_SHAPE = N_("returned the wrong shape")
DECLARED: list[Callable] = [mistakes.declared_mistake, mistakes.declared_sign]
# The first that fits is given, so those that say most about the cause come first.
GENERAL: list[Callable] = [
    dependence.unrepeatable,
    relations.swapped_parts,
    slips.structure_slip,
    relations.simple_relation,
    relations.constant_multiple,
    slips.mix_up,
    dependence.ignored_argument,
    relations.changed_argument,
    dependence.ignored_rows,
    slips.formula_slip,
    mistakes.declared_mistake_mostly,
    mistakes.declared_mistake_and_a_factor,
]
EDITS: list[Callable] = [slips.structure_slip, slips.mix_up, slips.formula_slip]


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict. As a cell's last line it shows its message, as plain text."""

    passed: bool
    message: str
    mistake: str = ""
    """A short name for what went wrong."""
    hint: str = ""
    """The message without any value from a case, so it is safe to show for a hidden exercise."""

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        headline, *details = self.message.splitlines()
        mark = "✓ " if self.passed else "○ " if self.mistake == BLANK else "✗ "
        return "\n".join([textwrap.fill(mark + headline, 90, subsequent_indent="  "), *details])


def judge(exercise: Exercise, function: Callable) -> Result:
    """Run `function` on every case, and explain the first one that it gets wrong."""

    def failed(fault: Fault, printed: str = "") -> Result:
        message, hint = f"{exercise.name}: {fault}{printed}", f"{exercise.name}: {fault.hint}"
        return Result(False, message, fault.name, hint)

    if not exercise.cases:
        raise ValueError(f"The exercise {exercise.name!r} has no cases.")
    if not callable(function):
        return failed(Fault(_("give check the function itself, with no brackets after its name.")))
    traces, steps = [], 0
    for case in exercise.cases:
        trace = Trace(MOST_STEPS + 200 * steps)  # a slow answer needs longer on a larger case
        traces.append(trace)
        right = outcome(exercise, exercise.solution, case, Trace())
        if isinstance(right, Fault):
            raise ValueError(f"The solution of {exercise.name!r} itself fails: {right}")
        trial = Trial(case, right, outcome(exercise, function, case, trace))
        if not isinstance(trial.yours, Fault):
            steps = max(steps, trace.steps)
        if not trial.passed:
            return failed(_explain(Evidence(exercise, function, trial, steps)), _printed(trace))
    for helper in exercise.forbidden:
        if any(trace.used(helper) for trace in traces):
            message = _("the results are right, but `{name}` did the work. Write it yourself.")
            name = helper.__qualname__.split(".")[0]
            return failed(Fault(message.format(name=name), N_("called the ready-made function")))
    praise = _("correct on all {count} test inputs.").format(count=len(exercise.cases))
    return Result(True, f"{exercise.name}: {praise}", hint=f"{exercise.name}: {praise}")


def _explain(evidence: Evidence) -> Fault:
    """The cause of a failure, as nearly as it can be found, and what shows it."""
    trial, parts = evidence.failed, evidence.exercise.parts
    inputs = "".join(_line(name, value) for name, value in trial.case.items())
    if isinstance(trial.yours, Fault) and trial.yours.name == BLANK:
        return trial.yours
    if isinstance(trial.yours, Fault):
        fault = _with_its_cause(trial.yours, evidence)
        details = "\n" + _("The input:") + inputs
    elif declared := evidence.first_of(DECLARED):
        return declared
    elif parts and not has_parts(trial.yours, parts):
        order = _("return {count} values, in this order: {parts}.")
        return Fault(order.format(count=len(parts), parts=", ".join(parts)), WRONG_SHAPE)
    else:
        diagnoses = EDITS if evidence.exercise.observe else GENERAL
        fault = evidence.first_of(diagnoses) or _symptom(evidence)
        details = "\n" + _("The smallest input that fails:") + inputs + _both_answers(evidence)
    note = dependence.global_variables(evidence.function)
    return Fault(f"{fault}{note}{details}", fault.name, f"{fault.hint}{note}")


def _with_its_cause(fault: Fault, evidence: Evidence) -> Fault:
    """An error says what happened. Add why, if that can be found."""
    if isinstance(fault, Crash):
        if cause := evidence.first_of(EDITS):
            note = "\n" + _("The likely cause: {hint}").format(hint=cause)
            return Fault(f"{fault}{note}", cause.name, f"{fault.hint}{note}")
    return fault


def _symptom(evidence: Evidence) -> Fault:
    """What can be seen of a mistake whose cause was not found."""
    yours, right, parts = evidence.failed.yours, evidence.failed.right, evidence.exercise.parts
    if shape(yours) != shape(right):
        return Fault(_("your answer has the wrong shape."), WRONG_SHAPE)
    if not usable(yours):
        problem = _("your answer holds NaN or infinity. Look for 0/0, log(0) or a huge exp.")
        return Fault(problem, N_("returned NaN or infinity"))
    if parts:
        wrong = ", ".join(f"`{part}`" for part, a, b in zip(parts, yours, right) if not same(a, b))
        return Fault(_("not right yet. Look at {parts}.").format(parts=wrong), UNNAMED)
    return Fault(_("not right yet."), UNNAMED)


def _both_answers(evidence: Evidence) -> str:
    yours, right, parts = evidence.failed.yours, evidence.failed.right, evidence.exercise.parts
    if not parts:
        return _line(_("expected"), right) + _line(_("yours"), yours) + _shapes(yours, right)
    lines = ""
    for part, theirs, mine in zip(parts, right, yours):
        lines += _line(_("expected {part}").format(part=part), theirs)
        lines += _line(_("your {part}").format(part=part), mine) + _shapes(mine, theirs)
    return lines


def _shapes(yours: Outcome, right: Outcome) -> str:
    if shape(yours) == shape(right):
        return ""
    problem = _("Yours has shape {yours}, but should have shape {right}.")
    if not shape(right):
        problem = _("Yours has shape {yours}, but should be a single number.")
    return "\n" + problem.format(yours=shape(yours), right=shape(right))


def _printed(trace: Trace) -> str:
    lines = trace.printed.getvalue().splitlines()
    shown = [f"  {line:.100}" for line in lines[:8]]
    if len(lines) > len(shown):
        shown.append("  ...")
    return "\n".join(["", _("Your function printed:"), *shown]) if lines else ""


def _line(name: str, value: Any) -> str:
    prefix = f"  {name} = "
    if isinstance(value, np.random.Generator):
        value = _("a NumPy random generator")
    elif isinstance(value, np.floating):
        value = f"{value:.7g}"
    elif isinstance(value, np.ndarray):
        value = np.array2string(value, precision=6, threshold=40, prefix=prefix)
    return f"\n{prefix}{value}"
