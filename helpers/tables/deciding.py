"""Deciding, once and from the training cells, what a column is and how it is written."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from helpers._course import _
from helpers.tables.cells import (
    CODE,
    COMPACT_DATE,
    DAY_AND_MONTH,
    MISSING,
    MONEY,
    MULTIPLE,
    SHORT_YEAR,
    TWO_WAYS,
    TableError,
    filled,
    proven_mark,
    shapes,
    split,
    word,
)
from helpers.tables.guesses import is_label
from helpers.tables.readings import Category, Date, Number, Reading, without
from helpers.tables.table import Options


def kind_of(column: pd.Series) -> str:
    """What most of the cells look like: "number", "date" or "category"."""
    texts = [str(cell).strip() for cell in filled(column)]
    if len(texts) < 2 or is_label(column.name, texts):
        return "category"
    if all(COMPACT_DATE.match(word(text)) for text in texts):
        return "date"
    if _are_amounts(texts, len(column)):
        return "number"
    dates = [
        Date(dayfirst=order, years=range(2000, 2100)).values(texts[:200]) for order in (True, False)
    ]
    return "date" if np.isfinite(dates).any(axis=0).mean() > 0.8 else "category"


def _are_amounts(texts: list[str], rows: int) -> bool:
    """Numbers with a few stray cells are amounts to mend, but "0, 1, 2, 3+" are levels."""
    ways = shapes(texts)
    units = {split(shape)[1] for shape in ways if split(shape)[0]}
    strays = Counter({shape: count for shape, count in ways.items() if not split(shape)[0]})
    faults = {re.sub(r"[\d.,]+", "1", shape) for shape in strays}  # "<5" and "<0.1" are one fault
    most_strays = len(texts) / 2 if len(faults) <= 3 else len(texts) / 10
    if strays.total() >= most_strays or any(map(CODE.fullmatch, ways)):
        return False
    if len(units) == 1 and not strays:
        return True
    if units - {"K", "M", "B"} and all(re.fullmatch(r"\d+[A-Z]", shape) for shape in ways):
        return False  # seats, such as 12A and 14C
    if any(re.search(f"{MULTIPLE}|{MONEY}", unit) for unit in units):
        return True
    few_levels = len(texts) <= min(10, rows / 3)
    return not few_levels and len(units) <= 6  # more are the streets of addresses


def learn(column: pd.Series, kind: str, options: Options) -> Reading:
    """Decide how to read a column of this kind, or refuse it."""
    na_values = options.missing_in(column.name)
    column = without(column, na_values)
    reading: Reading
    if kind == "number":
        reading = _learn_number(column, options)
    elif kind == "category":
        reading = Category(levels=frozenset(map(word, filled(column, MISSING))))
    elif kind == "date":
        reading = _learn_date(column, options)
    elif kind == "date, day first":
        reading = _learn_date(column, replace(options, dayfirst=True))
    else:
        message = _('A kind is "number", "category" or "date", not {kind!r}.')
        raise TableError(message.format(kind=kind))
    return replace(reading, na_values=na_values)


def _learn_number(column: pd.Series, options: Options) -> Number:
    cells = filled(column)
    unit, example = _one_unit(column.name, list(map(str, cells)))
    written = {split(shape)[0] for shape in shapes(c for c in cells if isinstance(c, str))}
    decimal = _decimal_mark(written - {""}, unit, options)
    settled = {mark for mark in ".," if decimal and any(mark in digits for digits in written)}
    if decimal and decimal == options.decimal:
        settled = {".", ","}
    elif not any(written) and any(isinstance(cell, float) and cell % 1 > 0 for cell in cells):
        decimal, settled = ".", {"."}  # true numbers, as Python writes them
    elif re.search(MONEY, unit):  # a price seldom has three decimals
        settled.discard(decimal)
    reading = Number(
        example, unit=unit, decimal=decimal, settled="".join(sorted(settled)), training=options
    )
    return replace(reading, largest=reading.read(column).abs().max())


def _one_unit(name: object, texts: list[str]) -> tuple[str, str]:
    """The unit that all the numbers have, which may be "", and an example of them."""
    units: Counter[str] = Counter()
    for shape, count in shapes(texts).items():
        if split(shape)[0]:
            units[split(shape)[1]] += count
    unit = max(units, key=lambda unit: units[unit], default="")
    usual = (text for text in texts if split(text)[0].strip("0.,") and split(text)[1] == unit)
    example = next(usual, "1").strip()  # not a zero, which shows no scale
    if len(units) > 1:
        others = [text for text in texts if not split(text)[0] or split(text)[1] != unit]
        raise Reading(example).refusal(name, others)
    return unit, example


def _decimal_mark(written: set[str], unit: str, options: Options) -> str:
    """The decimal mark of a column with these shapes of digits, or "" if nothing shows it."""
    proven = sorted(filter(None, map(proven_mark, written)))
    if proven:
        return max(proven, key=proven.count)
    if options.decimal:
        return options.decimal
    marks = {mark for mark in ".," for digits in written if mark in digits}
    if marks == {","} and options.proven_marks == {"."}:
        return "."
    if len(marks) != 1 or not all(map(TWO_WAYS.fullmatch, written)):
        return ""  # 950 beside 1.200 is not how three decimals are written
    between_commas = {"."} if options.separator == "," and not unit else set()
    return marks.pop() if marks == (options.proven_marks or between_commas) else ""


def _learn_date(column: pd.Series, options: Options) -> Date:
    texts = [str(cell).strip() for cell in filled(column)]
    parts = list(filter(None, map(DAY_AND_MONTH.match, texts)))
    others = [text for text in texts if not DAY_AND_MONTH.match(text) and re.search(r"\d", text)]
    if parts and others:  # Excel does this when it has swapped the days and months that it could
        raise Reading(parts[0][0]).refusal(column.name, others)
    day_first = any(int(part[1]) > 12 for part in parts)
    month_first = any(int(part[2]) > 12 for part in parts)
    years = range(2000, date.today().year + 1) if all(map(SHORT_YEAR.match, texts)) else range(0)
    reading = Date(texts[0] if texts else "2021-12-31", years=years).told(options)
    if day_first != month_first:
        reading = replace(reading, dayfirst=day_first)
    elif day_first and reading.dayfirst is None:  # both orders: let `read` show the cells of one
        reading = replace(reading, dayfirst=True)
    reading.read(column)
    return reading
