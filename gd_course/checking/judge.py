"""Deciding whether an answer is right."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from gd_course.checking.calling import BLANK, Fault, on_this_line
from gd_course.checking.clock import Clock
from gd_course.checking.declaration import Exercise
from gd_course.checking.evidence import Evidence
from gd_course.checking.explanation import explain
from gd_course.checking.outcomes import Trial, outcome
from gd_course.checking.tracing import Trace
from helpers._course import N_, _

DIAGNOSIS_ENDS = 2.3  # seconds after the check began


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
    clock, traces, trials, steps = Clock(DIAGNOSIS_ENDS), [], [], 0
    for case in exercise.cases:
        right = outcome(exercise, exercise.solution, case, Trace())
        if isinstance(right, Fault):
            raise ValueError(f"The solution of {exercise.name!r} itself fails: {right}")
        trace = Trace()
        trial = Trial(case, right, outcome(exercise, function, case, trace))
        traces.append(trace)
        trials.append(trial)
        if not isinstance(trial.yours, Fault):
            steps = max(steps, trace.steps)
        if not trial.passed:
            evidence = Evidence(exercise, function, trials, steps, clock)
            return failed(explain(evidence), _printed(trace))
    for helper, trace in product(exercise.forbidden, traces):
        if (line := trace.line_that_called(helper)) is not None:
            return failed(_ready_made(helper, line))
    praise = _("correct on all {count} test inputs.").format(count=len(exercise.cases))
    return Result(True, f"{exercise.name}: {praise}", hint=f"{exercise.name}: {praise}")


def _ready_made(helper: Callable, line: str) -> Fault:
    message = _(
        "the results are right, but your function calls `{name}`. Write it yourself, and remove "
        "that call, even if it only checks your result."
    ).format(name=helper.__qualname__.split(".")[0])
    return Fault(message + on_this_line(line), N_("called the ready-made function"))


def _printed(trace: Trace) -> str:
    lines = trace.printed.getvalue().splitlines()
    shown = [f"  {line:.100}" for line in lines[:8]]
    if len(lines) > len(shown):
        shown.append("  ...")
    return "\n".join(["", _("Your function printed:"), *shown]) if lines else ""
