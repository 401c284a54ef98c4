"""Comparing an answer with the right one, and with the known wrong ones."""

import textwrap
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers._course import N_, _
from helpers.exercises.calling import BLANK, Fault, Trace, call
from helpers.exercises.declaration import Case, Exercise, Mistake, fill

UNNAMED = N_("made a mistake that has no name yet")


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

    def failed(fault: Fault, more: str = "") -> Result:
        return Result(
            False, f"{exercise.name}: {fault}{more}", fault.name, f"{exercise.name}: {fault.hint}"
        )

    if not exercise.cases:
        raise ValueError(f"The exercise {exercise.name!r} has no cases.")
    if not callable(function):
        return failed(Fault(_("give check the function itself, with no brackets after its name.")))
    traces = [Trace() for _case in exercise.cases]
    for case, trace in zip(exercise.cases, traces):
        expected = _outcome(exercise, exercise.solution, case)
        if isinstance(expected, Fault):
            raise ValueError(f"The solution of {exercise.name!r} itself fails: {expected}")
        actual = _outcome(exercise, function, case, trace)
        if not _same(actual, expected):
            fault = _explain(exercise, function, case, actual, expected)
            if fault.name == UNNAMED and trace.idle_generator:
                message = _("you never use `{name}`. All your randomness should come from it.")
                fault = Fault(message.format(name=trace.idle_generator), N_("did not use rng"))
            return failed(fault, _printed(trace))
    for helper in exercise.forbidden if function is not exercise.solution else ():
        if any(trace.used(helper) for trace in traces):
            message = _("the results are right, but `{name}` did the work. Write it yourself.")
            name = helper.__qualname__.split(".")[0]
            return failed(Fault(message.format(name=name), N_("called the ready-made function")))
    praise = _("correct on all {count} test inputs.").format(count=len(exercise.cases))
    return Result(True, f"{exercise.name}: {praise}", "", f"{exercise.name}: {praise}")


def _outcome(exercise: Exercise, function: Callable, case: Case, trace: Trace | None = None) -> Any:
    """An array of numbers, a list of arrays of unequal shapes, the observed facts, or a Fault."""

    def guarded(*arguments: Any) -> Any:
        return call(function, dict(zip(case, arguments)), trace or Trace())

    try:
        if exercise.observe:
            return exercise.observe(guarded, *deepcopy(case).values())
        answer = guarded(*case.values())
    except Fault as fault:
        return fault
    with suppress(ValueError, TypeError):
        return _numbers(answer)
    with suppress(ValueError, TypeError):
        if isinstance(answer, tuple | list):
            return [_numbers(part) for part in answer]
    message = _("your function returned {answer}, not numbers.")
    hint = message.format(answer=type(answer).__name__)
    return Fault(message.format(answer=f"{answer!r:.200}"), hint=hint)


def _numbers(value: Any) -> np.ndarray:
    return np.asarray(value).astype(float, casting="same_kind")


def _shape(outcome: Any) -> Any:
    return [part.shape for part in outcome] if isinstance(outcome, list) else np.shape(outcome)


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-5, atol=1e-9, equal_nan=True)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same, a, b))
    return isinstance(a, dict) and isinstance(b, dict) and a == b


def _explain(
    exercise: Exercise, function: Callable, case: Case, actual: Any, expected: Any
) -> Fault:
    inputs = "".join(_line(name, value) for name, value in case.items())
    if isinstance(actual, Fault):
        shown = "" if actual.name == BLANK else "\n" + _("The input:") + inputs
        return Fault(f"{actual}{shown}", actual.name, actual.hint)
    comparable = _shape(actual) == _shape(expected)

    def likeness(mistake: Mistake) -> float:
        if mistake.sign:
            return 0.51 if comparable and mistake.sign(actual, expected) else 0
        return _likeness(exercise, function, mistake, case, actual)

    # One match could be chance, so ask for more than half.
    if known := {i: score for i, m in enumerate(exercise.mistakes) if (score := likeness(m)) > 0.5}:
        mistake = exercise.mistakes[max(known, key=lambda i: known[i])]
        hint = fill(_(mistake.hint), case, hidden=True)
        return Fault(fill(_(mistake.hint), case), mistake.name or mistake.hint, hint)
    parts, name = exercise.parts, N_("returned the wrong shape")
    if not comparable and parts and not (_shape(actual) and len(actual) == len(parts)):
        order = _("return {count} values, in this order: {parts}.")
        return Fault(order.format(count=len(parts), parts=", ".join(parts)), name)
    if not comparable and parts:
        problem = _("one of your values has the wrong shape.")
    elif not comparable and not _shape(expected):
        problem = _("your answer has shape {yours}, but should be a single number.")
    elif not comparable:
        problem = _("your answer has shape {yours}, but should have shape {right}.")
    elif isinstance(actual, np.ndarray) and not np.isfinite(actual).all():
        problem = _("your answer holds NaN or infinity. Look for 0/0, log(0) or a huge exp.")
        name = N_("returned NaN or infinity")
    else:
        problem, name = _("not right yet."), UNNAMED
    values = _line("expected", expected) + _line("yours", actual)
    if parts:
        values = "".join(
            _line(f"expected {part}", right) + _line(f"your {part}", wrong)
            for part, right, wrong in zip(parts, expected, actual)
        )
    hint = problem if comparable else _("one of your values has the wrong shape.")
    problem = problem.format(yours=_shape(actual), right=_shape(expected))
    return Fault(problem + "\n" + _("The smallest input that fails:") + inputs + values, name, hint)


def _likeness(
    exercise: Exercise, function: Callable, mistake: Mistake, case: Case, actual: Any
) -> float:
    """Of the cases that the mistake gets wrong, the share that the function gets wrong alike."""
    if not _same(actual, _outcome(exercise, mistake.example, case)):
        return 0
    matches, agreements = [], 0
    for other in exercise.cases:
        answers = exercise.solution, mistake.example, function
        right, wrong, theirs = (_outcome(exercise, answer, other) for answer in answers)
        agreements += _same(theirs, wrong)
        if not isinstance(wrong, Fault) and not _same(wrong, right):
            matches.append(_same(theirs, wrong))
    # Between two mistakes that both fit, prefer the one that is also right in the same cases.
    return sum(matches) / len(matches) - (len(exercise.cases) - agreements) / 1e6


def _printed(trace: Trace) -> str:
    lines = trace.printed.getvalue().splitlines()
    shown = [f"  {line:.100}" for line in lines[:8]] + ["  ..."] * (len(lines) > 8)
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
