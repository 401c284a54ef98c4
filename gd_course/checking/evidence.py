"""Trying a wrong answer on more inputs, so that a diagnosis does not rest on a coincidence.

The function itself is never run again, only a sealed copy of it. If that copy asks for something
that it may not have, the judge's own trials are all the evidence that there is.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from gd_course.checking.calling import ENDLESS, Fault
from gd_course.checking.clock import Clock
from gd_course.checking.declaration import Case, Exercise
from gd_course.checking.outcomes import Outcome, Trial, outcome, usable
from gd_course.checking.sealed import Seal
from gd_course.checking.tracing import Trace

Finding = TypeVar("Finding")


class NoEvidence(Exception):
    """The time is up, or the function does more than compute."""


class Evidence:
    """A function that has failed a trial, and what it does on other inputs."""

    def __init__(
        self, exercise: Exercise, function: Callable, tried: list[Trial], steps: int, clock: Clock
    ) -> None:
        """`tried` ends with the failure. `steps` is the most that a call took, if it ended."""
        self.exercise, self.function = exercise, function
        *self.passed, self.failed = tried
        self.steps, self.most_steps = steps, 20_000 + 20 * steps
        self.clock, self.seal = clock, Seal()

    def first_of(self, diagnoses: list[Callable[["Evidence"], Finding | None]]) -> Finding | None:
        """What the first diagnosis that fits has found."""
        for diagnosis in diagnoses:
            with suppress(NoEvidence), np.errstate(all="ignore"):
                if found := diagnosis(self):
                    return found
        return None

    @cached_property
    def right_answers(self) -> list[tuple[Case, Outcome]]:
        """For the cases that the judge did not reach, and a variation on each case."""
        cases = self.exercise.cases
        more = [*cases[len(self.passed) + 1 :], *map(_varied, cases)]
        return [(case, right) for case in more if usable(right := self.right(case))]

    @cached_property
    def trials(self) -> list[Trial]:
        """The failed trial, those before it, and as many more as can be had."""
        more = []
        with suppress(NoEvidence), np.errstate(all="ignore"):
            for case, right in self.right_answers:
                if not self.excused(case, yours := self.yours(case)):
                    more.append(Trial(case, right, yours))
        return [self.failed, *self.passed, *more]

    def has_all_trials(self) -> bool:
        """With fewer, a pattern in the answers may be chance."""
        return bool(self.trials) and not self.seal.refused and self.clock.left > 0

    def excused(self, case: Case, answer: Outcome) -> bool:
        """Is this a failure that proves nothing?

        A slow function may run out of our steps, and a variation may be an input that the
        exercise rules out.
        """
        if not isinstance(answer, Fault):
            return False
        return answer.name == ENDLESS or not any(case is other for other in self.exercise.cases)

    def run(self, function: Callable, case: Case, trace: Trace | None = None) -> Outcome:
        """Only for the exercise's own functions, and for sealed ones."""
        self.clock.tick()
        if self.clock.left > 0:
            trace = trace or Trace(self.most_steps, self.clock)
            answer = outcome(self.exercise, function, case, trace)
            if self.clock.left > 0:
                return answer
        raise NoEvidence

    def right(self, case: Case) -> Outcome:
        return self.run(self.exercise.solution, case)

    def yours(self, case: Case) -> Outcome:
        answer = self.run(lambda *arguments: self.seal.copy(self.function)(*arguments), case)
        if self.seal.refused:
            raise NoEvidence
        return answer


def as_array(value: Any) -> np.ndarray:
    """An argument as an array, or an empty one if it is not made of numbers."""
    if isinstance(value, np.ndarray | np.generic | list | tuple | int | float):
        with suppress(ValueError):
            array = np.asarray(value)
            if array.dtype.kind in "biuf":
                return array
    return np.empty(0)


def _varied(case: Case) -> Case:
    """Moving rows about keeps an input valid: labels stay labels, and a column of ones stays."""
    varied = dict(case)
    for shift, (name, value) in enumerate(case.items(), start=1):
        array = as_array(value)
        if isinstance(value, float):
            varied[name] = 0.7 * value
        elif array.ndim and array.size:
            rolled = np.roll(array, shift, axis=0)
            varied[name] = rolled if isinstance(value, np.ndarray) else rolled.tolist()
    return varied
