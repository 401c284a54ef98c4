"""Recognising the mistakes that an exercise declares, and an argument that is never used."""

from gd_course.checking.calling import Fault
from gd_course.checking.declaration import Mistake, fill
from gd_course.checking.names import unused_arguments
from gd_course.checking.outcomes import Evidence, outcome, same, shape, usable
from helpers._course import N_, _


def declared_mistake(evidence: Evidence) -> Fault | None:
    """The function behaves just like a mistake's example."""
    for mistake in evidence.exercise.mistakes:
        if _behaves_like(mistake, evidence):
            return _told(mistake, evidence)
    return None


def declared_sign(evidence: Evidence) -> Fault | None:
    """The first mistake whose sign shows in the student's answer."""
    yours, right = evidence.failed.yours, evidence.failed.right
    for mistake in evidence.exercise.mistakes:
        if mistake.sign and shape(yours) == shape(right) and mistake.sign(yours, right):
            return _told(mistake, evidence)
    return None


def unused_argument(evidence: Evidence) -> Fault | None:
    """The code never mentions an argument that the solution needs."""
    spare = unused_arguments(evidence.exercise.solution)
    for position, name in unused_arguments(evidence.function).items():
        if position < len(evidence.failed.case) and position not in spare:
            message = _("your function never uses `{name}`, but the answer depends on it.")
            return Fault(message.format(name=name), N_("ignored an argument"))
    return None


def _behaves_like(mistake: Mistake, evidence: Evidence) -> bool:
    for trial in evidence.trials:
        wrong = outcome(evidence.exercise, mistake.example, trial.case)
        # On other cases, the student may guard against a 0/0 that the example does not.
        if not same(trial.yours, wrong) and (trial is evidence.failed or usable(wrong)):
            return False
    return True


def _told(mistake: Mistake, evidence: Evidence) -> Fault:
    hint, case = _(mistake.hint), evidence.failed.case
    return Fault(fill(hint, case), mistake.name or mistake.hint, fill(hint, case, hidden=True))
