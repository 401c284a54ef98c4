"""Diagnoses for any exercise: the answer is the right one, changed in some simple way."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from gd_course.checking.calling import Fault
from gd_course.checking.declaration import Case
from gd_course.checking.outcomes import (
    Evidence,
    Trial,
    as_array,
    flat,
    has_parts,
    same,
    shape,
    usable,
)
from helpers._course import N_, _

SIGN = N_("got a sign wrong")
OFF_BY_ONE = N_("were off by one")

# For each: does (yours, right) show it, what is it called, and what is the student told?
RELATIONS: list[tuple[Callable, str, str]] = [
    (
        lambda a, b: same(a, b.T),
        N_("got a transpose wrong"),
        N_("{it} is transposed. What should each row stand for, and each column?"),
    ),
    (
        lambda a, b: same(a.ravel(), b.ravel()),
        N_("had the right numbers in the wrong shape"),
        N_("{it} has the right numbers, but in the wrong shape."),
    ),
    (
        lambda a, b: same(a, -b),
        SIGN,
        N_("{it} has the wrong sign. Is a minus sign missing, or is a subtraction reversed?"),
    ),
    (lambda a, b: same(a, b + 1), OFF_BY_ONE, N_("{it} is one too high. Where does it start?")),
    (lambda a, b: same(a, b - 1), OFF_BY_ONE, N_("{it} is one too low. Where does it start?")),
    (
        lambda a, b: same(a, b**2),
        N_("left out a square root"),
        N_("{it} is the square of the right one. Is a square root missing?"),
    ),
    (
        lambda a, b: same(a, np.sqrt(b)),
        N_("took a square root too many"),
        N_("{it} is the square root of the right one."),
    ),
    (
        lambda a, b: same(a, np.abs(b)),
        SIGN,
        N_("{it} has the right absolute value, but it is never negative."),
    ),
    (
        lambda a, b: same(np.abs(a), b),
        N_("left out an absolute value"),
        N_("{it} has the right absolute value, but it should never be negative."),
    ),
    (
        lambda a, b: same(a, b.sum()) or same(a, b.mean()),
        N_("reduced an array to one number"),
        N_("{it} is the sum or the mean of the right entries. Is an `axis` argument missing?"),
    ),
    (
        lambda a, b: any(same(a.sum(axis), b) for axis in [None, *range(a.ndim)]),
        N_("did not add up the entries"),
        N_("{it} holds the right terms, but they still have to be added up."),
    ),
    (
        lambda a, b: any(same(a.mean(axis), b) for axis in [None, *range(a.ndim)]),
        N_("did not take the mean"),
        N_("{it} holds the right terms, but you still have to take their mean."),
    ),
    (
        lambda a, b: same(a, b[1:]) or same(a, b[..., 1:]),
        N_("left out part of the answer"),
        N_("{it} lacks its first entry, row or column. Where does your loop or slice start?"),
    ),
    (
        lambda a, b: same(a, b[:-1]) or same(a, b[..., :-1]),
        N_("left out part of the answer"),
        N_("{it} lacks its last entry, row or column. Where does your loop or slice end?"),
    ),
    (
        lambda a, b: any(same(a, b.round(places)) for places in range(6)) or same(a, np.trunc(b)),
        N_("rounded the answer"),
        N_("{it} has been rounded. Look for `round`, `//`, or an array of integers."),
    ),
]


def wrong_part(evidence: Evidence) -> tuple[str, list[Trial]] | None:
    """The title and the trials of the one returned value that is wrong, or of the whole answer.

    Only trials that gave numbers count. If they are too few, they prove nothing.
    """
    parts, trials = evidence.exercise.parts, [t for t in evidence.trials if usable(t.yours)]
    if not usable(evidence.failed.yours) or len(trials) < 2:
        return None
    if parts and all(has_parts(t.yours, parts) for t in trials):
        split = {
            part: [Trial(t.case, np.array(t.right[i]), np.array(t.yours[i])) for t in trials]
            for i, part in enumerate(parts)
        }
        wrong = [part for part in parts if not all(trial.passed for trial in split[part])]
        if len(wrong) == 1:
            return _("your `{part}`").format(part=wrong[0]), split[wrong[0]]
    if any(isinstance(t.yours, list) or isinstance(t.right, list) for t in trials):
        return None
    return _("your answer"), trials


def swapped_parts(evidence: Evidence) -> Fault | None:
    """The values that are returned are right, but in another order."""
    parts, trials = evidence.exercise.parts, evidence.trials
    if not parts or not all(has_parts(t.yours, parts) for t in trials):
        return None
    for order in permutations(range(len(parts))):
        if all(same([t.yours[i] for i in order], list(t.right)) for t in trials):
            message = _("your values are right, but in the wrong order. Return {parts}.")
            return Fault(message.format(parts=", ".join(parts)), N_("swapped the values returned"))
    return None


def simple_relation(evidence: Evidence) -> Fault | None:
    """One of RELATIONS holds in every trial."""
    if not (part := wrong_part(evidence)):
        return None
    title, trials = part
    if all(same(trial.yours, trials[0].yours) for trial in trials):
        return None  # an answer that is always 0 would look rounded
    for shows, name, message in RELATIONS:
        try:
            if all(shows(trial.yours, trial.right) for trial in trials):
                return Fault(_(message).format(it=title), name)
        except IndexError:  # a single number has no entries to leave out
            continue
    return None


def constant_multiple(evidence: Evidence) -> Fault | None:
    """The answer is the right one times a constant, or times the size of an argument."""
    if not (part := wrong_part(evidence)):
        return None
    title, trials = part
    if factor := _common_factor(trials, np.ones(len(trials))):
        message = _(
            "{it} is always {factor} times the right one. Check the constants in your formula."
        )
        message = message.format(it=title, factor=f"{factor:.4g}")
        return Fault(message, N_("were out by a constant factor"))
    for code in _sizes(evidence.failed.case):
        sizes = np.array([_sizes(trial.case).get(code, 1) for trial in trials])
        if fault := _multiple_of_size(title, trials, code, sizes):
            return fault
    return None


def _sizes(case: Case) -> dict[str, int]:
    """Each size of each argument, by the code that gives it."""
    sizes = {}
    for name, value in case.items():
        array = as_array(value)
        if array.ndim >= 1:
            sizes[f"len({name})"] = len(array)
        if array.ndim >= 2:
            sizes |= {f"{name}.shape[1]": array.shape[1], f"{name}.size": array.size}
    return sizes


def _multiple_of_size(it: str, trials: list[Trial], code: str, sizes: np.ndarray) -> Fault | None:
    def told(message: str, name: str) -> Fault:
        hint = message.format(it=it, size=f"`{code}`")
        return Fault(message.format(it=it, size=f"`{code}` = {sizes[0]}"), name, hint)

    too_large, too_small = _common_factor(trials, sizes), _common_factor(trials, 1 / sizes)
    if same(too_large, 1.0):
        message = _("{it} is {size} times too large: did you sum where you should average?")
        return told(message, N_("summed where they should average"))
    if same(too_small, 1.0):
        message = _(
            "{it} is {size} times too small: did you average where you should sum, or average "
            "twice?"
        )
        return told(message, N_("averaged where they should sum, or averaged twice"))
    if too_large:
        formula = f"{too_large:.4g} * {code}"
    elif too_small:
        formula = f"{too_small:.4g} / {code}"
    elif same(_common_factor(trials, sizes / (sizes - 1)), 1.0):
        formula = f"{code} / ({code} - 1)"
    else:
        return None
    message = _("{it} is the right one times `{formula}`. Check what you multiply and divide by.")
    return Fault(message.format(it=it, formula=formula), N_("divided by the wrong number"))


def _common_factor(trials: list[Trial], scales: np.ndarray) -> float:
    """The `c` for which yours is `c * scale` times the right answer in each trial, or else 0."""
    if any(shape(trial.yours) != shape(trial.right) for trial in trials):
        return 0.0
    yours = np.concatenate([flat(trial.yours) for trial in trials])
    right = np.concatenate([flat(trial.right) * scale for trial, scale in zip(trials, scales)])
    if len(np.unique(right[right != 0].round(9))) < 2:  # one number is a multiple of any other
        return 0.0
    if same(yours, 0 * yours):
        return 0.0
    factor = float(yours @ right / (right @ right))
    return factor if same(yours, factor * right) else 0.0
