"""Deciding whether an answer is right."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from gd_course.checking.calling import BLANK, UNFINISHED, Fault, Printed
from gd_course.checking.declaration import Case, Exercise
from gd_course.checking.explanation import explain
from gd_course.checking.names import forbidden_name
from gd_course.checking.outcomes import Evidence, Trial, outcome
from helpers._course import N_, _

MOST_TRIALS = 20  # a wrong answer is tried on no more cases than this, just to find the cause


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
        return failed(
            Fault(_("give `check` the function itself, with no brackets after its name."))
        )
    passed: list[Trial] = []
    for case in exercise.cases:
        printed = Printed()
        trial = _trial(exercise, function, case, printed)
        if not trial.passed:
            evidence = _evidence(exercise, function, trial, passed)
            return failed(explain(evidence), _first_lines(printed))
        passed.append(trial)
    if exercise.forbidden and (name := forbidden_name(function, exercise.forbidden, set())):
        message = _(
            "the results are right, but your function calls `{name}`. Write it yourself, and "
            "remove that call, even if it only checks your result."
        )
        return failed(Fault(message.format(name=name), N_("called the ready-made function")))
    praise = _("correct on all {count} test inputs.").format(count=len(exercise.cases))
    return Result(True, f"{exercise.name}: {praise}", hint=f"{exercise.name}: {praise}")


def _trial(exercise: Exercise, function: Callable, case: Case, printed: Printed) -> Trial:
    right = outcome(exercise, exercise.solution, case)
    if isinstance(right, Fault):
        raise ValueError(f"The solution of {exercise.name!r} itself fails: {right}")
    return Trial(case, right, outcome(exercise, function, case, printed))


def _evidence(
    exercise: Exercise, function: Callable, failed: Trial, passed: list[Trial]
) -> Evidence:
    """Try the remaining cases too, unless the function gave no answer to explain."""
    trials = [failed, *passed]
    if not isinstance(failed.yours, Fault):
        for case in exercise.cases[len(trials) : MOST_TRIALS]:
            trial = _trial(exercise, function, case, Printed())
            if isinstance(trial.yours, Fault) and trial.yours.name == UNFINISHED:
                break
            trials.append(trial)
    return Evidence(exercise, function, failed, trials)


def _first_lines(printed: Printed) -> str:
    lines = printed.getvalue().splitlines()
    shown = [f"  {line:.100}" for line in lines[:8]]
    if len(lines) > len(shown):
        shown.append("  ...")
    return "\n".join(["", _("Your function printed:"), *shown]) if lines else ""
