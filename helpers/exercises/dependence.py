"""Diagnoses for any exercise: the answer depends on less than it should, or on more."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers._course import N_, _
from helpers.exercises.calling import Fault
from helpers.exercises.evidence import Evidence, as_array, like
from helpers.exercises.outcomes import Outcome, has_parts, same, usable
from helpers.exercises.source import outside_names, source

# For each: which rows make no difference, what that is called, and what the student is told.
IGNORED = [
    (
        slice(1, None),
        N_("used only the first row, column or entry"),
        N_("only the first {unit} of `{name}` counts. Is your `return` inside the loop?"),
    ),
    (
        slice(None, -1),
        N_("used only the last row, column or entry"),
        N_(
            "only the last {unit} of `{name}` counts. Is a total overwritten, or set to 0 inside "
            "the loop, or added to only after it?"
        ),
    ),
    (
        slice(2, None),
        N_("assumed a fixed size"),
        N_("no {unit} of `{name}` counts after the second. Does your code assume a fixed size?"),
    ),
    (
        slice(None, 1),
        N_("skipped the first row, column or entry"),
        N_("the first {unit} of `{name}` makes no difference. Python counts from 0."),
    ),
    (
        slice(-1, None),
        N_("skipped the last row, column or entry"),
        N_("the last {unit} of `{name}` makes no difference. Where does your loop or slice end?"),
    ),
]


def unrepeatable(evidence: Evidence) -> Fault | None:
    """The same input gives different answers."""
    for trial in evidence.trials:
        if usable(trial.yours) and not same(trial.yours, evidence.yours(trial.case)):
            for name, value in trial.case.items():
                if isinstance(value, np.random.Generator):
                    message = _(
                        "the same seed gives different answers. All your randomness should come "
                        "from `{name}`."
                    )
                    return Fault(message.format(name=name), N_("did not use rng"))
            message = _(
                "the same input gives different answers. Does a variable outside your function "
                "keep its value from one call to the next?"
            )
            return Fault(message, N_("kept a value between calls"))
    return None


def ignored_argument(evidence: Evidence) -> Fault | None:
    """An argument that matters makes no difference to the answer, or to one of its parts."""
    if not usable(evidence.failed.yours):
        return None
    arguments = dict.fromkeys(name for case in evidence.exercise.cases for name in case)
    for title, pick in _wrong_values(evidence):
        ignored = [name for name in arguments if _ignores(evidence, name, _other_values, pick)]
        if not ignored:
            continue
        if all(same(pick(t.yours), pick(evidence.failed.yours)) for t in evidence.trials):
            message = _("{it} is the same for every input. Does your code ever change it?")
            return Fault(message.format(it=title), N_("returned a value that never changes"))
        names = ", ".join(f"`{name}`" for name in ignored)
        message = _("{it} does not depend on the values in {names}, but it should.")
        return Fault(message.format(it=title, names=names), N_("ignored an argument"))
    return None


def ignored_rows(evidence: Evidence) -> Fault | None:
    """Some rows, columns or entries that matter make no difference to the answer."""
    if not usable(evidence.failed.yours):
        return None
    for where, mistake, message in IGNORED:
        for name, value in evidence.failed.case.items():
            units = {0: [], 1: [_("entry")]}.get(as_array(value).ndim, [_("row"), _("column")])
            for axis, unit in enumerate(units):
                if _ignores(evidence, name, _rearranging(where, axis), lambda answer: answer):
                    return Fault(_(message).format(unit=unit, name=name), mistake)
    return None


def global_variables(function: Callable) -> str:
    """A line that names the data that a function takes from the notebook, if it takes any."""
    outside = outside_names(source(function))
    names = [f"`{name}`" for name in outside if as_array(function.__globals__.get(name)).size]
    if not names:
        return ""
    message = _("Your function takes {names} from outside itself. Did you mean an argument?")
    return "\n" + message.format(names=", ".join(names))


def _wrong_values(evidence: Evidence) -> Iterator[tuple[str, Callable]]:
    """The whole answer and then each wrong part: what to call it, and how to pick it out."""
    parts, failed = evidence.exercise.parts, evidence.failed

    def picker(index: int) -> Callable[[Outcome], Outcome]:
        return lambda answer: answer[index] if has_parts(answer, parts) else None

    yield _("your answer"), lambda answer: answer
    for index, part in enumerate(parts):
        pick = picker(index)
        if has_parts(failed.yours, parts) and not same(pick(failed.yours), pick(failed.right)):
            yield _("your `{part}`").format(part=part), pick


def _ignores(evidence: Evidence, name: str, others: Callable, pick: Callable) -> bool:
    """Do the other values of this argument change the right answer, but never the student's?"""
    mattered = 0
    for trial in evidence.trials:
        if name not in trial.case or not usable(trial.yours):
            continue
        for other in others(trial.case[name]):
            case = trial.case | {name: other}
            if not usable(right := evidence.right(case)):
                continue
            if not same(pick(evidence.yours(case)), pick(trial.yours)):
                return False
            if not same(pick(right), pick(trial.right)):
                mattered += 1
    return mattered >= 2


def _other_values(value: Any) -> list:
    if isinstance(value, np.random.Generator):
        return [np.random.default_rng(seed) for seed in (101, 102)]
    array = as_array(value)
    if not array.size:
        return []
    if array.ndim:
        return [*_rearranging(slice(None), 0)(value), like(value, 2 * array)]
    if array.dtype.kind == "f":
        return [like(value, np.asarray(other)) for other in (array / 3, 30 * array + 1)]
    return [like(value, np.asarray(other)) for other in (array + 1, array // 2, 3 * array)]


def _rearranging(where: slice, axis: int) -> Callable[[Any], list]:
    """A function that gives copies of an array, with the rows at `where` taken from elsewhere."""

    def copies(value: Any) -> list:
        array = as_array(value)
        if array.ndim <= axis or array.shape[axis] < 2:
            return []
        rows, found = np.arange(array.shape[axis]), []
        for taken in (np.roll(rows, 1), np.zeros_like(rows), np.full_like(rows, rows[-1])):
            order = rows.copy()
            order[where] = taken[where]
            found.append(like(value, array.take(order, axis)))
        return found

    return copies
