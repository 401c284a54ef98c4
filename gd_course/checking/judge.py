"""Deciding whether an answer is right."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from gd_course.checking.calling import BLANK, MOST_STEPS, Fault, Trace
from gd_course.checking.declaration import Exercise
from gd_course.checking.evidence import Evidence
from gd_course.checking.explanation import explain
from gd_course.checking.outcomes import Trial, outcome
from helpers._course import N_, _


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
            return failed(explain(Evidence(exercise, function, trial, steps)), _printed(trace))
    for helper in exercise.forbidden:
        if any(trace.used(helper) for trace in traces):
            message = _("the results are right, but `{name}` did the work. Write it yourself.")
            name = helper.__qualname__.split(".")[0]
            return failed(Fault(message.format(name=name), N_("called the ready-made function")))
    praise = _("correct on all {count} test inputs.").format(count=len(exercise.cases))
    return Result(True, f"{exercise.name}: {praise}", hint=f"{exercise.name}: {praise}")


def _printed(trace: Trace) -> str:
    lines = trace.printed.getvalue().splitlines()
    shown = [f"  {line:.100}" for line in lines[:8]]
    if len(lines) > len(shown):
        shown.append("  ...")
    return "\n".join(["", _("Your function printed:"), *shown]) if lines else ""
