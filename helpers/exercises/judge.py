"""Deciding whether an answer is right, and saying why not."""

import textwrap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers._course import N_, _
from helpers.exercises.calling import BLANK, Fault, Trace
from helpers.exercises.declaration import Exercise
from helpers.exercises.evidence import Evidence, Trial
from helpers.exercises.mistakes import declared_mistake, declared_sign
from helpers.exercises.outcomes import outcome, same, shape, usable

UNNAMED = N_("made a mistake that has no name yet")
WRONG_SHAPE = N_("returned the wrong shape")
DIAGNOSES = [declared_mistake, declared_sign]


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
    traces, steps = [Trace() for _case in exercise.cases], 0
    for case, trace in zip(exercise.cases, traces):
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
    trial, parts = evidence.failed, evidence.exercise.parts
    inputs = "".join(_line(name, value) for name, value in trial.case.items())
    if isinstance(fault := trial.yours, Fault):
        if fault.name == BLANK:
            return fault
        return Fault(f"{fault}\n" + _("The input:") + inputs, fault.name, fault.hint)
    if diagnosis := _diagnose(evidence):
        return diagnosis
    if parts and not (shape(trial.yours) and len(trial.yours) == len(parts)):
        order = _("return {count} values, in this order: {parts}.")
        return Fault(order.format(count=len(parts), parts=", ".join(parts)), WRONG_SHAPE)
    fault = _symptom(evidence)
    details = "\n" + _("The smallest input that fails:") + inputs + _both_answers(evidence)
    return Fault(f"{fault}{details}", fault.name, fault.hint)


def _diagnose(evidence: Evidence) -> Fault | None:
    with suppress(TimeoutError), np.errstate(all="ignore"):
        if not evidence.exercise.observe:  # the facts have come from many calls already
            evidence.gather()
        for diagnosis in DIAGNOSES:
            if fault := diagnosis(evidence):
                return fault
    return None


def _symptom(evidence: Evidence) -> Fault:
    """What can be seen of a mistake whose cause was not found."""
    yours, right, parts = evidence.failed.yours, evidence.failed.right, evidence.exercise.parts
    if shape(yours) != shape(right):
        if parts:
            return Fault(_("one of your values has the wrong shape."), WRONG_SHAPE)
        problem = _("your answer has shape {yours}, but should have shape {right}.")
        if not shape(right):
            problem = _("your answer has shape {yours}, but should be a single number.")
        message = problem.format(yours=shape(yours), right=shape(right))
        return Fault(message, WRONG_SHAPE, hint=_("your answer has the wrong shape."))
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
        return _line("expected", right) + _line("yours", yours)
    return "".join(
        _line(f"expected {part}", theirs) + _line(f"your {part}", mine)
        for part, theirs, mine in zip(parts, right, yours)
    )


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
