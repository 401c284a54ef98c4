"""Recognising the mistakes that an exercise declares."""

from gd_course.checking.calling import Fault
from gd_course.checking.declaration import Mistake, fill
from gd_course.checking.evidence import Evidence
from gd_course.checking.outcomes import Trial, has_fractions, same, shape, usable
from gd_course.checking.relations import common_factor, sizes
from helpers._course import _


def declared_mistake(evidence: Evidence) -> Fault | None:
    """The function behaves just like a mistake's example."""
    fitting = [mistake for mistake in _candidates(evidence) if _agreement(evidence, mistake) == 1]
    could_be_chance = len(fitting) > 1 or not has_fractions(evidence.failed.yours)
    if could_be_chance and not evidence.has_all_trials():
        return None
    return _told(fitting[0], evidence) if fitting else None


def declared_mistake_mostly(evidence: Evidence) -> Fault | None:
    """It does so on most inputs. A second slip, such as an overflow, may show on the others."""
    if has_fractions(evidence.failed.yours):  # whole numbers and NaN often agree by chance
        for mistake in _candidates(evidence):
            if _agreement(evidence, mistake) > 1 / 2:
                return _told(mistake, evidence)
    return None


def declared_sign(evidence: Evidence) -> Fault | None:
    """The first mistake whose sign shows in the student's answer."""
    yours, right = evidence.failed.yours, evidence.failed.right
    if isinstance(yours, Fault) or shape(yours) != shape(right):
        return None
    for mistake in evidence.exercise.mistakes:
        if mistake.sign and mistake.sign(yours, right):
            return _told(mistake, evidence)
    return None


def declared_mistake_and_a_factor(evidence: Evidence) -> Fault | None:
    """A declared mistake, together with the commonest second slip: a wrong factor."""
    if not has_fractions(evidence.failed.yours):
        return None
    scales = [lambda case: 1, *(size for _code, size in sizes(evidence.failed.case))]
    for mistake in evidence.exercise.mistakes:
        if mistake.sign:
            continue
        trials = [
            Trial(trial.case, evidence.run(mistake.example, trial.case), trial.yours)
            for trial in evidence.trials
        ]
        trials = [trial for trial in trials if usable(trial.right) and usable(trial.yours)]
        if len(trials) < 4 or trials[0].passed:
            continue
        if any(common_factor(trials, scale) for scale in scales):
            fault = _told(mistake, evidence)
            more = "\n" + _("There is a second slip too. Check what you multiply and divide by.")
            return Fault(f"{fault}{more}", fault.name, f"{fault.hint}{more}")
    return None


def _candidates(evidence: Evidence) -> list[Mistake]:
    """The mistakes that give the student's answer to the failed case."""
    failed = evidence.failed
    return [
        mistake
        for mistake in evidence.exercise.mistakes
        if not mistake.sign and same(failed.yours, evidence.run(mistake.example, failed.case))
    ]


def _agreement(evidence: Evidence, mistake: Mistake) -> float:
    """Of the trials that either gets wrong, the share in which they give the same answer."""
    alike = []
    for trial in evidence.trials:
        wrong = evidence.run(mistake.example, trial.case)
        agree = same(trial.yours, wrong)
        if agree and trial.passed:
            continue
        if agree or usable(wrong):  # the student may guard against a 0/0 that the example does not
            alike.append(agree)
    return sum(alike) / max(len(alike), 1)


def _told(mistake: Mistake, evidence: Evidence) -> Fault:
    hint, case = _(mistake.hint), evidence.failed.case
    return Fault(fill(hint, case), mistake.name or mistake.hint, fill(hint, case, hidden=True))
