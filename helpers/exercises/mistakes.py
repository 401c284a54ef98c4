"""Recognising the mistakes that an exercise declares."""

from helpers._course import _
from helpers.exercises.calling import Fault
from helpers.exercises.declaration import Mistake, fill
from helpers.exercises.evidence import Evidence
from helpers.exercises.outcomes import Outcome, flat, same, shape, usable


def declared_mistake(evidence: Evidence) -> Fault | None:
    """The mistake whose example behaves most like the student's function."""
    failed = evidence.failed
    candidates = [
        mistake
        for mistake in evidence.exercise.mistakes
        if not mistake.sign and same(failed.yours, evidence.run(mistake.example, failed.case))
    ]
    if not candidates:
        return None
    shares = [_agreement(evidence, mistake) for mistake in candidates]
    best = max(shares)
    # A second slip may show on a few inputs. But whole numbers and NaN often agree by chance.
    enough = best > 1 / 2 if _has_fractions(failed.yours) else best == 1
    return _told(candidates[shares.index(best)], evidence) if enough else None


def declared_sign(evidence: Evidence) -> Fault | None:
    """The first mistake whose sign shows in the student's answer."""
    yours, right = evidence.failed.yours, evidence.failed.right
    if isinstance(yours, Fault) or shape(yours) != shape(right):
        return None
    for mistake in evidence.exercise.mistakes:
        if mistake.sign and mistake.sign(yours, right):
            return _told(mistake, evidence)
    return None


def _agreement(evidence: Evidence, mistake: Mistake) -> float:
    """Of the trials that either gets wrong, the share in which they give the same answer."""
    alike = []
    for trial in evidence.trials:
        wrong = evidence.run(mistake.example, trial.case)
        both_right = trial.passed and same(wrong, trial.right)
        if not both_right and not isinstance(wrong, Fault):
            alike.append(same(trial.yours, wrong))
    return sum(alike) / max(len(alike), 1)


def _has_fractions(answer: Outcome) -> bool:
    return usable(answer) and bool((flat(answer) % 1).any())


def _told(mistake: Mistake, evidence: Evidence) -> Fault:
    hint, case = _(mistake.hint), evidence.failed.case
    return Fault(fill(hint, case), mistake.name or mistake.hint, fill(hint, case, hidden=True))
