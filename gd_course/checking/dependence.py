"""Diagnoses for any exercise: the answer depends on less than it should, or on more."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from gd_course.checking.calling import Fault
from gd_course.checking.evidence import Evidence, as_array
from gd_course.checking.outcomes import same, usable
from gd_course.checking.source import argument_names, mentions, outside_names, source
from helpers._course import N_, _


def unrepeatable(evidence: Evidence) -> Fault | None:
    """The same input gives different answers."""
    for trial in evidence.trials:
        again = evidence.yours(trial.case)
        if usable(trial.yours) and usable(again) and not same(trial.yours, again):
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


def unused_argument(evidence: Evidence) -> Fault | None:
    """The code never mentions an argument that matters."""
    lines = source(evidence.function)[0]
    if not lines or not usable(evidence.failed.yours):
        return None
    for theirs, name in zip(argument_names(lines), evidence.failed.case):
        if not mentions(lines[1:], theirs) and _matters(evidence, name):
            message = _("your function never uses `{name}`, but the answer depends on it.")
            return Fault(message.format(name=theirs), N_("ignored an argument"))
    return None


def global_variables(function: Callable) -> str:
    """A line that names the data that a function takes from the notebook, if it takes any."""
    outside = outside_names(source(function)[0])
    names = [f"`{name}`" for name in outside if as_array(function.__globals__.get(name)).size]
    if not names:
        return ""
    message = _("Your function takes {names} from outside itself.")
    return "\n" + message.format(names=", ".join(names))


def _matters(evidence: Evidence, name: str) -> bool:
    """Does the right answer change if this argument alone takes its value from another trial?"""
    for trial, other in permutations(evidence.trials, 2):
        if name in trial.case and name in other.case:
            right = evidence.right(trial.case | {name: other.case[name]})
            if usable(right) and not same(right, trial.right):
                return True
    return False
