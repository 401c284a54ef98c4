"""Finding a line at which one small edit makes the student's own code right.

An edit that works need not undo the slip that was made. So the line is shown, and no more is said.
"""

import sys
from types import FrameType

import numpy as np

from gd_course.checking import edits
from gd_course.checking.calling import ENDLESS, Fault
from gd_course.checking.edits import Edit, dedenting, exchanging, replacing, wrapping
from gd_course.checking.evidence import Evidence
from gd_course.checking.outcomes import same
from gd_course.checking.sealed import Seal
from gd_course.checking.source import Lines, rebuilt, source
from gd_course.checking.tracing import Trace

MOST_BYTES = 250_000
# An edit can be right by accident, as when it cancels a term. So the plainest edits come first.
EDITS: list[Edit] = [
    edits.argument_for_outside_name,
    dedenting("return"),
    edits.counting,
    edits.before_the_loop,
    replacing(r"^( +)(\S.*?) = (.+)", r"\1\2 = \2 + (\3)"),
    edits.indenting,
    dedenting(""),
    edits.again_in_the_loop,
    replacing(r"^( +)((?:np\.\w+\()?(\w+)\b.*)", r"\1\3 = \2"),
    edits.keeping_the_name,
    edits.breaking,
    replacing(r"\b(continue|pass)$", "break"),
    edits.reordering,
    replacing(r"dtype=int\b", "dtype=float"),
    replacing(r"np\.\w+_like\(\w+\)|\w+\.copy\(\)|np\.array\(.*\)$", r"\g<0>.astype(float)"),
    *exchanging(" < ", " <= ", " > ", " >= ", " == ", " != "),
    replacing(r" [+-] (?!1\b)", " + ", " - "),
    *exchanging(" += ", " -= "),
    *exchanging("sum", "mean"),
    replacing(r"axis=-?\d", "axis=0", "axis=1", "axis=None"),
    replacing(r"shape\[\d\]", "shape[0]", "shape[1]"),
    replacing(r"\.(sum|mean|std|max|min|argmax|argmin)\(\d?\)", r".\1(0)", r".\1(1)"),
    replacing(r"(np\.\w+\([^()]+)\)", r"\1, axis=0)", r"\1, axis=1)"),
    *exchanging(" * ", " @ "),
    *exchanging("min", "max", "argmin", "argmax", "minimum", "maximum"),
    *exchanging("any", "all"),
    *exchanging("and", "or"),
    *exchanging("std", "var"),
    *exchanging("sin", "cos"),
    *exchanging("zeros", "ones"),
    *exchanging("zeros_like", "ones_like"),
    replacing(r"\b(log|exp)(2|10)\b", r"\1"),
    replacing(r"\bmedian\b", "mean"),
    replacing(r"\b(hstack|vstack|stack|concatenate)\b", "column_stack"),
    replacing(r"(?<![.\w])(math\.)?(exp|log|sqrt|tanh|sum|max|min)\(", r"np.\2("),
    replacing(r"(?<![.\w])(max|min)\(", r"np.\1imum("),
    wrapping("{}.T"),
    edits.fewer_operations,
    edits.other_brackets,
    *exchanging(" * ", " / "),
    *exchanging(" * ", " + "),
    *exchanging(" += ", " *= "),
    replacing(" // ", " / "),
    replacing(r" [+*]= ", " = "),
    replacing(r"axis=-?1", r"\g<0>, keepdims=True"),
    wrapping("{}[:, None]"),
    wrapping("-{}"),
    replacing(r" [+-] 1\b", " + 1", " - 1"),
    replacing(r" \* 2\b", " ** 2"),
    replacing(r"(np\.)?abs\(", "np.square("),
    wrapping("{} ** 2"),
    wrapping("np.sqrt({})"),
    wrapping("abs({})"),
    edits.other_order,
    replacing(r"(\w+), (\w+)\b", r"\2, \1"),
    *exchanging("[0]", "[1]", "[-1]"),
    replacing(r"\[-?1, -?1\]", "[0, 0]"),
    edits.other_variable,
    wrapping("{}.__index__() + 1", "{}.__index__() - 1"),  # only for whole numbers
    replacing(r"range\(", "range(1, "),
    edits.other_number,
    edits.variable_for_number,
    wrapping("{}[0]", "{}[1:]", "{}[:-1]", "{}[{name}]"),
    wrapping("{} / len({name})"),
    wrapping("{} * 2", "{} / 2"),
    wrapping("{}.sum()"),
    wrapping("1 - {}", "1 + {}"),
    edits.another_term,
]


def line_to_change(evidence: Evidence) -> str | None:
    """The line, as it was typed, of the first edit after which every trial passes."""
    evidence.yours(evidence.failed.case)  # this ends the search if the function cannot be sealed
    lines, typed = source(evidence.function)
    if not lines or _is_right(evidence, lines):
        return None  # if it is right as it stands, this is not the code that ran
    for edit in EDITS:
        for number, edited in edit(lines):
            if typed[number] and _is_right(evidence, edited):  # `else:` is no statement
                return typed[number]
    return None


class _Wary(Trace):
    """An edit may make a list or a number double on each pass of a loop. Stop it early."""

    def line(self, frame: FrameType) -> None:
        super().line(frame)
        if sum(map(sys.getsizeof, frame.f_locals.values())) > MOST_BYTES:
            raise MemoryError


def _is_right(evidence: Evidence, lines: Lines) -> bool:
    seal, failed = Seal(), evidence.failed
    edited = rebuilt(evidence.function, lines, seal)
    if edited is None:
        return False
    # Nearly every edit fails the first case. Stop it early, and before it hands NaN to a solver.
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        first = evidence.run(edited, failed.case, _Wary(2_000 + 4 * evidence.steps, evidence.clock))
    if not same(first, failed.right):
        return False
    for case, right in [(t.case, t.right) for t in evidence.passed] + evidence.right_answers:
        answer = evidence.run(edited, case, _Wary(evidence.most_steps, evidence.clock))
        endless = isinstance(answer, Fault) and answer.name == ENDLESS
        if endless or not (same(answer, right) or evidence.excused(case, answer)):
            return False
    return not seal.refused
