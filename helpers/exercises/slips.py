"""Diagnoses for any exercise: one small edit to the student's own code makes it right."""

import sys
from types import FrameType
from typing import Any, NamedTuple

from helpers._course import N_, _
from helpers.exercises import edits, relations
from helpers.exercises.calling import Fault, Trace
from helpers.exercises.edits import Edit, dedenting, exchanging, replacing, wrapping
from helpers.exercises.evidence import Evidence
from helpers.exercises.outcomes import same
from helpers.exercises.source import Lines, rebuilt, source

MOST_BYTES = 250_000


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

FORMULA_SLIPS = [
    Slip(
        N_("got a comparison wrong"),
        N_("a comparison is wrong. Which way should it point, and what if the two are equal?"),
        exchanging(" < ", " <= ", " > ", " >= ", " == ", " != "),
    ),
    Slip(
        relations.SIGN,
        N_("a sign is wrong. Is a minus sign missing, or a subtraction reversed?"),
        [*exchanging(" + ", " - "), *exchanging(" += ", " -= "), wrapping("-{}")],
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
        N_("mixed up a vector and a column"),
        N_("a vector lines up with the columns of a matrix. For the rows, make it a column."),
        [replacing(r"axis=-?1", r"\g<0>, keepdims=True"), wrapping("{}[:, None]")],
    ),
    Slip(
        N_("mixed up * and @"),
        N_("`*` multiplies entry by entry, and `@` is the matrix product. Which do you need?"),
        exchanging(" * ", " @ "),
    ),
    Slip(
        relations.TRANSPOSED,
        N_("a `.T` is missing, or is one too many. Write down the shape of each matrix."),
        [wrapping("{}.T")],
    ),
    Slip(
        N_("mixed up a sum and a mean"),
        N_("a sum and a mean are mixed up. Which does the formula have here?"),
        exchanging("sum", "mean"),
    ),
    Slip(
        N_("mixed up the largest and the smallest"),
        N_("the largest and the smallest are mixed up. Which do you need here?"),
        [*exchanging("min", "max"), *exchanging("argmin", "argmax")]
        + exchanging("minimum", "maximum"),
    ),
    Slip(
        N_("mixed up two conditions"),
        N_("a condition is wrong. Must every part of it hold, or is one enough?"),
        [*exchanging("any", "all"), *exchanging("and", "or")],
    ),
    Slip(
        N_("called the wrong function"),
        N_("this line calls the wrong function. Check what each one returns."),
        [*exchanging("std", "var"), *exchanging("sin", "cos"), *exchanging("zeros", "ones")]
        + [*exchanging("zeros_like", "ones_like"), *exchanging("max", "maximum", "argmax")]
        + [*exchanging("min", "argmin"), *exchanging("exp", "log", "log2", "log10")],
    ),
    Slip(
        N_("put brackets in the wrong place"),
        N_("the operations happen in the wrong order. Check your brackets."),
        [edits.other_brackets],
    ),
    Slip(
        relations.NO_SQUARE,
        N_("something here should be squared. A square is written `** 2`."),
        [replacing(r" \* 2\b", " ** 2.0"), wrapping("{} ** 2.0")]
        + [replacing(r"(np\.)?abs\(", "(lambda value: value ** 2.0)(")],
    ),
    Slip(relations.NO_ROOT, N_("a square root is missing."), [wrapping("{} ** 0.5")]),
    Slip(
        relations.NO_ABS,
        N_("a value here can be negative, when only its size should count. Is `abs` missing?"),
        [wrapping("abs({})")],
    ),
    Slip(
        N_("used the wrong operator"),
        N_("an operator is wrong. Compare each one with the formula."),
        [*exchanging(" * ", " / ", " + "), replacing(" // ", " / "), replacing(r" [+*]= ", " = ")]
        + [*exchanging(" += ", " *= "), replacing(r" \* 2\b", " / 2")],
    ),
    Slip(
        N_("put two values in the wrong order"),
        N_("two values are the wrong way round."),
        [edits.other_order, replacing(r"(\w+), (\w+)\b", r"\2, \1")],
    ),
    Slip(
        N_("used the wrong variable"),
        N_("one of the variables here is not the one that you need."),
        [edits.other_variable],
    ),
    Slip(
        N_("picked the wrong entry"),
        N_("an index picks the wrong entry. The first is `[0]`, and the last is `[-1]`."),
        exchanging("[0]", "[1]", "[-1]"),
    ),
    Slip(
        relations.OFF_BY_ONE,
        N_("something here is 1 too large or 1 too small."),
        [wrapping("{} + 1", "{} - 1"), replacing(r"range\(", "range(1, ", "range(-1, ")],
    ),
    Slip(
        relations.FACTOR,
        N_("something here is twice or half what it should be."),
        [wrapping("{} * 2", "{} / 2")],
    ),
    Slip(
        N_("did one operation too many"),
        N_("this line does one operation too many. Compare it with the formula."),
        [edits.fewer_operations],
    ),
    Slip(
        relations.NO_SUM,
        N_("an array here should be added up to one number."),
        [wrapping("{}.sum()")],
    ),
    Slip(
        N_("left out a term or a factor"),
        N_("a term or a factor is missing. Compare this line with the formula."),
        [wrapping("1 - {}"), edits.another_term],
    ),
]


def structure_slip(evidence: Evidence) -> Fault | None:
    """A statement is missing or in the wrong place, or a name is from outside the function."""
    return _find(evidence, STRUCTURE_SLIPS)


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
    return edited is not None and all(
        same(evidence.run(edited, trial.case, _Wary(evidence.most_steps)), trial.right)
        for trial in evidence.trials
    )
