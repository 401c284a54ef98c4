"""Trying a wrong answer on more inputs, so that a diagnosis does not rest on a coincidence."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from gd_course.checking.calling import ENDLESS, Fault, Trace
from gd_course.checking.declaration import Case, Exercise
from gd_course.checking.outcomes import Outcome, Trial, outcome, usable

MOST_SECONDS = 1.5  # of processor time, for each diagnosis


class Evidence:
    """A function that has failed a trial, and what it does on other inputs."""

    def __init__(self, exercise: Exercise, function: Callable, failed: Trial, steps: int) -> None:
        """`steps` is how long the function has been seen to take, when it finishes."""
        self.exercise, self.function, self.failed = exercise, function, failed
        self.steps, self.most_steps = steps, 100_000 + 20 * steps
        self.deadline = math.inf

    def first_of(self, diagnoses: list[Callable[["Evidence"], Fault | None]]) -> Fault | None:
        """The first diagnosis that fits. One that takes too long is passed over."""
        for diagnosis in diagnoses:
            self.deadline = time.process_time() + MOST_SECONDS
            with suppress(TimeoutError), np.errstate(all="ignore"):
                if fault := diagnosis(self):
                    return fault
        return None

    @cached_property
    def right_answers(self) -> list[tuple[Case, Outcome]]:
        """For the failed case, the other cases, and a variation on each case."""
        cases = [case for case in self.exercise.cases if case is not self.failed.case]
        cases += [_varied(case) for case in self.exercise.cases]
        answers = [(case, self._outcome(self.exercise.solution, case)) for case in cases]
        valid = [(case, right) for case, right in answers if usable(right)]
        return [(self.failed.case, self.failed.right), *valid]

    @cached_property
    def trials(self) -> list[Trial]:
        """The same, with the student's outcomes."""
        others = [
            Trial(case, right, self._outcome(self.function, case))
            for case, right in self.right_answers[1:]
        ]
        return [self.failed, *(t for t in others if not self.excused(t.case, t.yours))]

    def excused(self, case: Case, answer: Outcome) -> bool:
        """Is this a failure that proves nothing?

        A slow function may run out of our steps, and a variation may be an input that the
        exercise rules out.
        """
        if not isinstance(answer, Fault):
            return False
        return answer.name == ENDLESS or not any(case is other for other in self.exercise.cases)

    def run(self, function: Callable, case: Case, trace: Trace | None = None) -> Outcome:
        if time.process_time() > self.deadline:
            raise TimeoutError
        return self._outcome(function, case, trace)

    def right(self, case: Case) -> Outcome:
        return self.run(self.exercise.solution, case)

    def yours(self, case: Case) -> Outcome:
        return self.run(self.function, case)

    def _outcome(self, function: Callable, case: Case, trace: Trace | None = None) -> Outcome:
        return outcome(self.exercise, function, case, trace or Trace(self.most_steps))


def as_array(value: Any) -> np.ndarray:
    """An argument as an array, or an empty one if it is not made of numbers."""
    if isinstance(value, np.ndarray | np.generic | list | tuple | int | float):
        with suppress(ValueError):
            array = np.asarray(value)
            if array.dtype.kind in "biuf":
                return array
    return np.empty(0)


def like(value: Any, array: np.ndarray) -> Any:
    """`array`, as a list if `value` is a list."""
    return array if isinstance(value, np.ndarray) else array.tolist()


def _varied(case: Case) -> Case:
    """Moving rows about keeps an input valid: labels stay labels, and a column of ones stays."""
    varied = dict(case)
    for shift, (name, value) in enumerate(case.items(), start=1):
        array = as_array(value)
        if isinstance(value, float):
            varied[name] = 0.7 * value
        elif array.ndim and array.size:
            varied[name] = like(value, np.roll(array, shift, axis=0))
    return varied
