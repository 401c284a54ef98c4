"""Trying the diagnoses in order, and putting the one that fits into words."""

import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np

from gd_course.checking import dependence, mistakes, relations, slips
from gd_course.checking.calling import BLANK, Crash, Fault
from gd_course.checking.evidence import Evidence
from gd_course.checking.outcomes import Outcome, has_parts, same, shape, usable
from helpers._course import N_, _

UNNAMED = N_("made a mistake that has no name yet")
ONE_SLIP = N_("were one small change from the right answer")
WRONG_SHAPE = N_("returned the wrong shape")
DECLARED: list[Callable] = [mistakes.declared_mistake, mistakes.declared_sign]
# The first that fits is given, so those that say most about the cause come first.
SURE: list[Callable] = [
    dependence.unrepeatable,
    relations.swapped_parts,
    relations.simple_relation,
    relations.constant_multiple,
    dependence.unused_argument,
]
# These suppose a second slip, so they give way to one edit that works.
LIKELY: list[Callable] = [
    mistakes.declared_mistake_mostly,
    mistakes.declared_mistake_and_a_factor,
]


def explain(evidence: Evidence) -> Fault:
    """The cause of a failure, as nearly as it can be found, and what shows it."""
    trial, parts = evidence.failed, evidence.exercise.parts
    inputs = "".join(_line(name, value) for name, value in trial.case.items())
    if isinstance(trial.yours, Fault) and trial.yours.name == BLANK:
        return trial.yours
    if isinstance(trial.yours, Fault):
        fault = trial.yours
        if isinstance(fault, Crash):
            fault = _with_a_line(fault, evidence) or fault
        details = "\n" + _("The input:") + inputs
    elif declared := evidence.first_of(DECLARED):
        return declared
    elif parts and not has_parts(trial.yours, parts):
        order = _("return {count} values, in this order: {parts}.")
        return Fault(order.format(count=len(parts), parts=", ".join(parts)), WRONG_SHAPE)
    else:
        fault = _wrong_numbers(evidence)
        details = "\n" + _("The smallest input that fails:") + inputs + _both_answers(evidence)
    note = dependence.global_variables(evidence.function)
    if evidence.seal.refused and fault.name == UNNAMED:
        note += "\n" + _(
            "check can say more about a function that only computes, with Python and NumPy."
        )
    return Fault(f"{fault}{note}{details}", fault.name, f"{fault.hint}{note}")


def _wrong_numbers(evidence: Evidence) -> Fault:
    comparable = not evidence.exercise.observe and evidence.has_all_trials()
    symptom = _symptom(evidence)
    return (
        evidence.first_of(SURE if comparable else [])
        or _with_a_line(symptom, evidence)
        or evidence.first_of(LIKELY if comparable else [])
        or symptom
    )


def _with_a_line(fault: Fault, evidence: Evidence) -> Fault | None:
    """The fault, and the line at which an edit mends it, if there is one."""
    if not (line := evidence.first_of([slips.line_to_change])):
        return None
    note = "\n" + _("One small change would make it right. Look at this line:")
    note += "\n" + textwrap.indent(f"{line:.400}", "  ")
    name = ONE_SLIP if fault.name == UNNAMED else fault.name
    return Fault(f"{fault}{note}", name, f"{fault.hint}{note}")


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


def _line(name: str, value: Any) -> str:
    prefix = f"  {name} = "
    if isinstance(value, np.random.Generator):
        value = _("a NumPy random generator")
    elif isinstance(value, np.floating):
        value = f"{value:.7g}"
    elif isinstance(value, np.ndarray):
        value = np.array2string(value, precision=6, threshold=40, prefix=prefix)
    return f"\n{prefix}{value}"
