"""Diagnoses for any exercise: one small edit to the student's own code makes it right."""

import sys
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from gd_course.checking import edits, relations
from gd_course.checking.calling import ENDLESS, Fault, Trace
from gd_course.checking.edits import Edit, dedenting, exchanging, replacing, wrapping
from gd_course.checking.evidence import Evidence
from gd_course.checking.outcomes import same
from gd_course.checking.source import Lines, rebuilt, source
from helpers._course import N_, _

MOST_BYTES = 250_000
WRONG_SIGN = N_("a sign is wrong. Is a minus sign missing, or a subtraction reversed?")


class Slip(NamedTuple):
    """A kind of slip, and the edits that would undo it."""

    name: str
    hint: str
    edits: list[Edit]


STRUCTURE_SLIPS = [
    Slip(
        N_("used an outside name in place of an argument"),
        N_("a name here comes from outside your function. Use the argument that you are given."),
        [edits.argument_for_outside_name],
    ),
    Slip(
        N_("returned from inside the loop"),
        N_("this `return` is indented too far, so your function ends too soon."),
        [dedenting("return")],
    ),
    Slip(
        N_("never raised a count"),
        N_("this count is never raised. Where in the loop should it go up?"),
        [edits.counting],
    ),
    Slip(
        N_("reset a value inside the loop"),
        N_("this line runs on every pass of a loop, and wipes out what came before."),
        [edits.before_the_loop],
    ),
    Slip(
        N_("wrote = in place of +="),
        N_("this line overwrites a value that it should add to. Is it `=` or `+=`?"),
        [replacing(r"^( +)(\S.*?) = (.+)", r"\1\2 = \2 + (\3)")],
    ),
    Slip(
        N_("indented a line too little"),
        N_("this line runs only after the block above it. Should it be inside?"),
        [edits.indenting],
    ),
    Slip(
        N_("indented a line too far"),
        N_("this line is inside a loop or an `if` where it does not belong."),
        [dedenting("")],
    ),
    Slip(
        N_("set a value only before the loop"),
        N_("this value is set before the loop, but it must be set again inside it."),
        [edits.again_in_the_loop],
    ),
    Slip(
        N_("threw a result away"),
        N_("this line computes a result, but nothing stores it."),
        [replacing(r"^( +)((?:np\.\w+\()?(\w+)\b.*)", r"\1\3 = \2")],
    ),
    Slip(
        N_("kept using an old value"),
        N_("this line gives its result a new name, but your code goes on using the old one."),
        [edits.keeping_the_name],
    ),
    Slip(
        N_("did not leave the loop"),
        N_("your loop carries on when it should stop. Is a `break` missing?"),
        [edits.breaking, replacing(r"\b(continue|pass)$", "break")],
    ),
    Slip(
        N_("took two steps in the wrong order"),
        N_("this line comes too soon. What must happen before it?"),
        [edits.reordering],
    ),
]

MIX_UPS = [
    Slip(
        N_("stored fractions in an array of integers"),
        N_("this array holds integers, so it rounds whatever you store in it. Make it of floats."),
        [
            replacing(r"dtype=int\b", "dtype=float"),
            replacing(
                r"np\.\w+_like\(\w+\)|\w+\.copy\(\)|np\.array\(.*\)$", r"\g<0>.astype(float)"
            ),
        ],
    ),
    Slip(
        N_("got a comparison wrong"),
        N_("a comparison is wrong. Which way should it point, and what if the two are equal?"),
        exchanging(" < ", " <= ", " > ", " >= ", " == ", " != "),
    ),
    Slip(
        relations.SIGN,
        WRONG_SIGN,
        [replacing(r" [+-] (?!1\b)", " + ", " - "), *exchanging(" += ", " -= ")],
    ),
    Slip(
        N_("mixed up a sum and a mean"),
        N_("a sum and a mean are mixed up. Which does the formula have here?"),
        exchanging("sum", "mean"),
    ),
    Slip(
        N_("worked along the wrong axis"),
        N_("an axis is wrong or missing. Axis 0 runs down the rows, and axis 1 along them."),
        [
            replacing(r"axis=-?\d", "axis=0", "axis=1", "axis=None"),
            replacing(r"shape\[\d\]", "shape[0]", "shape[1]"),
            replacing(r"\.(sum|mean|std|max|min|argmax|argmin)\(\d?\)", r".\1(0)", r".\1(1)"),
            replacing(r"(np\.\w+\([^()]+)\)", r"\1, axis=0)", r"\1, axis=1)"),
        ],
    ),
    Slip(
        N_("mixed up * and @"),
        N_("`*` multiplies entry by entry, and `@` is the matrix product. Which do you need?"),
        exchanging(" * ", " @ "),
    ),
    Slip(
        N_("mixed up the largest and the smallest"),
        N_("the largest and the smallest are mixed up. Which do you need here?"),
        [
            *exchanging("min", "max"),
            *exchanging("argmin", "argmax"),
            *exchanging("minimum", "maximum"),
        ],
    ),
    Slip(
        N_("mixed up two conditions"),
        N_("a condition is wrong. Must every part of it hold, or is one enough?"),
        [*exchanging("any", "all"), *exchanging("and", "or")],
    ),
    Slip(
        N_("called the wrong function"),
        N_("this line calls the wrong function. Check what each one returns."),
        [
            *exchanging("std", "var"),
            *exchanging("sin", "cos"),
            *exchanging("zeros", "ones"),
            *exchanging("zeros_like", "ones_like"),
            *exchanging("max", "maximum", "argmax"),
            *exchanging("min", "minimum", "argmin"),
            replacing(r"\b(log|exp)(2|10)\b", r"\1"),
            replacing(r"\bmedian\b", "mean"),
            replacing(r"\b(hstack|vstack|stack|concatenate)\b", "column_stack"),
            replacing(r"(?<![.\w])(math\.)?(exp|log|sqrt|tanh|sum|max|min)\(", r"np.\2("),
            replacing(r"(?<![.\w])(max|min)\(", r"np.\1imum("),
        ],
    ),
]

# An edit can be right by accident, as when it cancels a term. So the plainest edits come first.
FORMULA_SLIPS = [
    Slip(
        relations.TRANSPOSED,
        N_("a `.T` is missing, or is one too many. Write down the shape of each matrix."),
        [wrapping("{}.T")],
    ),
    Slip(
        N_("did one operation too many"),
        N_("this line does one operation too many. Compare it with the formula."),
        [edits.fewer_operations],
    ),
    Slip(
        N_("put brackets in the wrong place"),
        N_("the operations happen in the wrong order. Check your brackets."),
        [edits.other_brackets],
    ),
    Slip(
        N_("used the wrong operator"),
        N_("an operator is wrong. Compare each one with the formula."),
        [
            *exchanging(" * ", " / "),
            *exchanging(" * ", " + "),
            *exchanging(" += ", " *= "),
            replacing(" // ", " / "),
            replacing(r" [+*]= ", " = "),
        ],
    ),
    Slip(
        N_("mixed up a vector and a column"),
        N_("a vector lines up with the columns of a matrix. For the rows, make it a column."),
        [replacing(r"axis=-?1", r"\g<0>, keepdims=True"), wrapping("{}[:, None]")],
    ),
    Slip(relations.SIGN, WRONG_SIGN, [wrapping("-{}"), replacing(r" [+-] 1\b", " + 1", " - 1")]),
    Slip(
        relations.NO_SQUARE,
        N_("something here should be squared. A square is written `** 2`."),
        [
            replacing(r" \* 2\b", " ** 2"),
            replacing(r"(np\.)?abs\(", "np.square("),
            wrapping("{} ** 2"),
        ],
    ),
    Slip(relations.NO_ROOT, N_("a square root is missing."), [wrapping("np.sqrt({})")]),
    Slip(
        relations.NO_ABS,
        N_("a value here can be negative, when only its size should count. Is `abs` missing?"),
        [wrapping("abs({})")],
    ),
    Slip(
        N_("put two values in the wrong order"),
        N_("two values are the wrong way round."),
        [edits.other_order, replacing(r"(\w+), (\w+)\b", r"\2, \1")],
    ),
    Slip(
        N_("picked the wrong entry"),
        N_("an index picks the wrong entry. The first is `[0]`, and the last is `[-1]`."),
        [*exchanging("[0]", "[1]", "[-1]"), replacing(r"\[-?1, -?1\]", "[0, 0]")],
    ),
    Slip(
        N_("used the wrong variable"),
        N_("one of the variables here is not the one that you need."),
        [edits.other_variable],
    ),
    Slip(
        relations.OFF_BY_ONE,
        N_("something here is 1 too large or 1 too small."),
        [
            wrapping("{}.__index__() + 1", "{}.__index__() - 1"),  # only for whole numbers
            replacing(r"range\(", "range(1, "),
        ],
    ),
    Slip(
        N_("wrote a wrong number"),
        N_("one of the numbers here is wrong."),
        [edits.other_number],
    ),
    Slip(
        N_("used a fixed number in place of a variable"),
        N_("a fixed number here should be one of your variables."),
        [edits.variable_for_number],
    ),
    Slip(
        N_("used a whole array in place of a part"),
        N_("this line uses a whole array, where it needs only a part. Is an index missing?"),
        [wrapping("{}[0]", "{}[1:]", "{}[:-1]", "{}[{name}]")],
    ),
    Slip(
        relations.SUMMED,
        N_("a sum here should be a mean. How many terms does it have?"),
        [wrapping("{} / len({name})")],
    ),
    Slip(
        relations.FACTOR,
        N_("something here is twice or half what it should be."),
        [wrapping("{} * 2", "{} / 2")],
    ),
    Slip(
        relations.NO_SUM,
        N_("an array here should be added up to one number."),
        [wrapping("{}.sum()")],
    ),
    Slip(
        N_("left out a term or a factor"),
        N_("a term or a factor is missing. Compare this line with the formula."),
        [wrapping("1 - {}", "1 + {}"), edits.another_term],
    ),
]


def structure_slip(evidence: Evidence) -> Fault | None:
    """A statement is missing or in the wrong place, or a name is from outside the function."""
    return _find(evidence, STRUCTURE_SLIPS)


def mix_up(evidence: Evidence) -> Fault | None:
    """One operator or function stands in place of another."""
    return _find(evidence, MIX_UPS)


def formula_slip(evidence: Evidence) -> Fault | None:
    """One expression is slightly wrong."""
    return _find(evidence, FORMULA_SLIPS)


def _find(evidence: Evidence, slips: list[Slip]) -> Fault | None:
    """The first slip that has an edit after which every trial passes."""
    lines = source(evidence.function)
    if not lines or _is_right(evidence, lines):  # if so, this is not the code that ran
        return None
    for slip in slips:
        for edit in slip.edits:
            for number, edited in edit(lines):
                if _is_right(evidence, edited):
                    line = f"\n  {lines[number].strip():.200}"
                    return Fault(_(slip.hint) + "\n" + _("On this line:") + line, slip.name)
    return None


class _Wary(Trace):
    """An edit may make a list or a number double on each pass of a loop. Stop it early."""

    def step(self, frame: FrameType, event: str, value: object) -> Any:
        if event == "line" and sum(map(sys.getsizeof, frame.f_locals.values())) > MOST_BYTES:
            raise MemoryError
        return super().step(frame, event, value)


def _is_right(evidence: Evidence, lines: Lines) -> bool:
    edited = rebuilt(evidence.function, lines)
    if edited is None:
        return False
    # Nearly every edit fails the first case. Stop it early, and before it hands NaN to a solver.
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        first = evidence.run(edited, evidence.failed.case, _Wary(5_000 + 4 * evidence.steps))
    if not same(first, evidence.failed.right):
        return False
    for case, right in evidence.right_answers:
        answer = evidence.run(edited, case, _Wary(evidence.most_steps))
        endless = isinstance(answer, Fault) and answer.name == ENDLESS
        if endless or not (same(answer, right) or evidence.excused(case, answer)):
            return False
    return True
