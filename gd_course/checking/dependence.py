"""Diagnoses for any exercise: the answer depends on less than it should, or on more."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gd_course.checking.calling import Fault
from gd_course.checking.evidence import Evidence, as_array, like
from gd_course.checking.outcomes import Outcome, flat, has_fractions, has_parts, same, usable
from gd_course.checking.source import outside_names, source
from helpers._course import N_, _

# For each: the rows that make no difference, a wider slice that does, a name and a message.
IGNORED = [
    (
        np.s_[1:],
        np.s_[:],
        N_("used only the first row, column or entry"),
        N_("only the first {unit} of `{name}` counts. Is your `return` inside the loop?"),
    ),
    (
        np.s_[:-1],
        np.s_[:],
        N_("used only the last row, column or entry"),
        N_(
            "only the last {unit} of `{name}` counts. Is a total overwritten, or set to 0 inside "
            "the loop, or added to only after it?"
        ),
    ),
    (
        np.s_[2:],
        np.s_[1:],
        N_("assumed a fixed size"),
        N_("no {unit} of `{name}` counts after the second. Does your code assume a fixed size?"),
    ),
    (
        np.s_[:1],
        np.s_[:2],
        N_("skipped the first row, column or entry"),
        N_("the first {unit} of `{name}` makes no difference. Python counts from 0."),
    ),
    (
        np.s_[-1:],
        np.s_[-2:],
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
    yours = evidence.failed.yours
    if not usable(yours) or (flat(yours).size <= 2 and not has_fractions(yours)):
        return None  # an index or a count often stays the same by chance
    for where, wider, mistake, message in IGNORED:
        for name, value in evidence.failed.case.items():
            units = {0: [], 1: [_("entry")]}.get(as_array(value).ndim, [_("row"), _("column")])
            for axis, unit in enumerate(units):
                if not _ignores(evidence, name, _rearranging(where, axis)):
                    continue
                if not _ignores(evidence, name, _rearranging(wider, axis)):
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

    yield _("your answer"), _whole
    for index, part in enumerate(parts):
        pick = picker(index)
        if has_parts(failed.yours, parts) and not same(pick(failed.yours), pick(failed.right)):
            yield _("your `{part}`").format(part=part), pick


def _whole(answer: Outcome) -> Outcome:
    return answer


def _ignores(evidence: Evidence, name: str, others: Callable, pick: Callable = _whole) -> bool:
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
    if array.dtype == bool:
        return [like(value, np.asarray(~array)), like(value, np.ones_like(array))]
    if array.ndim:
        scaled = [like(value, factor * array) for factor in np.array([30, -30])]
        return [*_rearranging(np.s_[:], 0)(value), *scaled]
    if array.dtype.kind == "f":
        return [like(value, np.asarray(other)) for other in (array / 3, 30 * array + 1)]
    return [like(value, np.asarray(other)) for other in (array + 1, array // 2, 3 * array)]


def _rearranging(where: slice, axis: int) -> Callable[[Any], list]:
    """A function that copies an array, filling the chosen rows or columns from other rows."""

    def copies(value: Any) -> list:
        array = as_array(value)
        if array.ndim <= axis or not array.size:
            return []
        chosen = np.zeros(array.shape, bool)
        np.moveaxis(chosen, axis, 0)[where] = True
        fillings = np.roll(array, 1, axis=0), array[0], array[-1]
        return [like(value, np.where(chosen, filling, array)) for filling in fillings]

    return copies
