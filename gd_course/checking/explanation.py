"""Trying the diagnoses in order, and showing the case that failed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from gd_course.checking import mistakes, relations
from gd_course.checking.calling import BLANK, Fault, Printed, call
from gd_course.checking.names import global_variables
from gd_course.checking.outcomes import Evidence, Outcome, as_array, has_parts, same, shape, usable
from helpers._course import N_, _

UNNAMED = N_("made a mistake that has no name yet")
WRONG_SHAPE = N_("returned the wrong shape")


def explain(evidence: Evidence) -> Fault:
    """The cause of a failure, as nearly as it can be found, and the case that shows it."""
    yours = evidence.failed.yours
    if isinstance(yours, Fault) and yours.name == BLANK:
        return yours
    fault = yours if isinstance(yours, Fault) else _diagnosis(evidence)
    note = _outside_data(evidence.function)
    example = "\n" + _("For this input:")
    example += "".join(_line(name, value) for name, value in evidence.failed.case.items())
    example += _sample_answers(evidence) if evidence.exercise.observe else _answers(evidence)
    return Fault(f"{fault}{note}{example}", fault.name, f"{fault.hint}{note}")


@np.errstate(all="ignore")
def _diagnosis(evidence: Evidence) -> Fault:
    """The first that fits, so those that say most about the cause come first."""
    if evidence.exercise.observe:
        declared = mistakes.declared_sign(evidence) or mistakes.declared_mistake(evidence)
        return declared or Fault(_("not right yet."), UNNAMED)
    return (
        mistakes.declared_mistake(evidence)
        or mistakes.unused_argument(evidence)
        or mistakes.declared_sign(evidence)
        or relations.swapped_parts(evidence)
        or relations.simple_relation(evidence)
        or relations.constant_multiple(evidence)
        or _symptom(evidence)
    )


def _symptom(evidence: Evidence) -> Fault:
    """What can be seen of a mistake whose cause was not found."""
    yours, right, parts = evidence.failed.yours, evidence.failed.right, evidence.exercise.parts
    if parts and not has_parts(yours, parts):
        order = _("return {count} values, in this order: {parts}.")
        return Fault(order.format(count=len(parts), parts=", ".join(parts)), WRONG_SHAPE)
    if shape(yours) != shape(right):
        return Fault(_("your answer has the wrong shape."), WRONG_SHAPE)
    if not usable(yours):
        problem = _("your answer holds NaN or infinity. Look for 0/0, log(0) or a huge exp.")
        return Fault(problem, N_("returned NaN or infinity"))
    if parts:
        wrong = ", ".join(f"`{part}`" for part, a, b in zip(parts, yours, right) if not same(a, b))
        return Fault(_("not right yet. Look at {parts}.").format(parts=wrong), UNNAMED)
    return Fault(_("not right yet."), UNNAMED)


def _outside_data(function: Callable) -> str:
    """A line that names the data that a function takes from the notebook, if it takes any."""
    names = [f"`{name}`" for name, v in global_variables(function).items() if as_array(v).size]
    if not names:
        return ""
    message = _("Your function takes {names} from outside itself.")
    return "\n" + message.format(names=", ".join(names))


def _answers(evidence: Evidence) -> str:
    """The expected answer, and the student's if there is one."""
    yours, right, parts = evidence.failed.yours, evidence.failed.right, evidence.exercise.parts
    if not parts:
        return _line(_("expected"), right) + _yours(_("yours"), yours, right)
    in_parts = has_parts(yours, parts)
    lines = ""
    for i, part in enumerate(parts):
        lines += _line(_("expected {part}").format(part=part), right[i])
        if in_parts:
            lines += _yours(_("your {part}").format(part=part), yours[i], right[i])
    return lines if in_parts or isinstance(yours, Fault) else lines + _line(_("yours"), yours)


def _sample_answers(evidence: Evidence) -> str:
    """Where right answers differ, an answer itself says more than the facts that were compared."""
    case = evidence.failed.case
    try:
        lines = _line(_("one right answer"), call(evidence.exercise.solution, case, Printed()))
    except Fault:  # `observe` makes the function's arguments from the case
        return _answers(evidence)
    if not isinstance(evidence.failed.yours, Fault):
        with suppress(Fault):
            lines += _line(_("yours"), call(evidence.function, case, Printed()))
    return lines


def _yours(name: str, yours: Outcome, right: Outcome) -> str:
    if isinstance(yours, Fault):
        return ""
    if shape(yours) == shape(right):
        return _line(name, yours)
    problem = _("Yours has shape {yours}, but should have shape {right}.")
    if not shape(right):
        problem = _("Yours has shape {yours}, but should be a single number.")
    return _line(name, yours) + "\n" + problem.format(yours=shape(yours), right=shape(right))


def _line(name: str, value: Any) -> str:
    prefix = f"  {name} = "
    return f"\n{prefix}" + _text(value).replace("\n", "\n" + " " * len(prefix))


def _text(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return _("a NumPy random generator")
    if isinstance(value, np.ndarray) and value.ndim:
        width = max((len(_text(entry)) for entry in value.flat), default=0)
        padded: Any = {"all": lambda entry: _text(entry).rjust(width)}
        return np.array2string(value, threshold=40, separator=", ", formatter=padded)
    if isinstance(value, np.ndarray | float):
        return f"{value:.7g}"
    if isinstance(value, list | tuple):
        items = [_text(item) for item in value[:12]] + (["..."] if len(value) > 12 else [])
        separator = ",\n" if any("\n" in item for item in items) else ", "
        inside = separator.join(items).replace("\n", "\n ")
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    return str(value)
