"""How a column is read. A reading holds what was decided in training, and decides nothing."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf, isfinite, nan
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from helpers._course import _
from helpers.tables.cells import (
    MISSING,
    MISSING_NUMBER,
    MONEY,
    MULTIPLE,
    SHORT_YEAR,
    TWO_WAYS,
    Percent,
    TableError,
    amount,
    clear_date,
    filled,
    loosely,
    proven_mark,
    split,
    word,
)
from helpers.tables.table import Options

DAYS_IN_YEAR = 365.2425


def without(column: pd.Series, na_values: frozenset[str]) -> pd.Series:
    """The column, with NaN for each of these marks."""
    if not na_values:
        return column
    if is_numeric_dtype(column):
        return column.mask(column.isin([amount(mark, ".") for mark in na_values]))
    return column.mask(column.isin([c for c in column.dropna().unique() if word(c) in na_values]))


@dataclass(eq=False, repr=False)
class Reading(str):
    """A column's kind, such as "number", together with all that was decided about its cells."""

    KIND: ClassVar[str] = ""
    example: str = ""  # a cell of the training file
    na_values: frozenset[str] = frozenset()

    def __new__(cls, *_args: Any, **_fields: Any) -> Self:
        return super().__new__(cls, cls.KIND)

    def read(self, column: pd.Series) -> pd.Series:
        """The column as floats, with NaN where a value is missing. Any other cell is refused."""
        places, different = pd.factorize(without(column, self.na_values))
        cells = np.asarray(different, object)
        known = np.array([loosely(cell) not in MISSING_NUMBER for cell in cells], bool)
        values = np.full(len(cells) + 1, nan)  # an empty cell has the place -1
        values[:-1][known] = self.values(cells[known].tolist())
        if unread := cells[known & ~np.isfinite(values[:-1])].tolist():
            raise self.refusal(column.name, list(map(str, unread)))
        return pd.Series(values[places], column.index, name=column.name)

    def values(self, cells: list) -> Any:
        """The value of each cell, or NaN if it cannot be read."""
        raise NotImplementedError

    def told(self, options: Options) -> Self:
        """This reading, with whatever the options say about one file."""
        return self

    def refusal(self, name: object, cells: list[str]) -> TableError:
        """An error that shows the cells which cannot be read, with the advice that fits them."""
        lines = []
        if figures := [cell for cell in cells if re.search(r"\d", cell)]:
            problem = _("Column {name!r} holds {cells} ({count} in all).")
            lines += [problem.format(name=name, cells=figures[:5], count=len(figures))]
            lines += [self.advice(figures[0])]
        if words := [cell.strip() for cell in cells if not re.search(r"\d", cell)]:
            problem = _(
                "Column {name!r} holds {cells} where we expect a value such as {example!r}. "
                "Correct them or, if they mark missing values, give the option na_values={cells}."
            )
            lines += [problem.format(name=name, cells=words[:12], example=self.example)]
        return TableError(" ".join(lines))

    def advice(self, cell: str) -> str:
        """What to do about a cell that has digits in it."""
        advice = _("Write every value in one way and on one scale, as {example!r} is written.")
        return advice.format(example=self.example)


@dataclass(eq=False, repr=False)
class Number(Reading):
    """Amounts, in one unit and with one decimal mark. A percentage becomes a fraction."""

    KIND = "number"
    unit: str = ""
    decimal: str = ""  # "" if the training cells do not show it
    settled: str = ""  # the marks whose meaning we know, in a cell such as 1.200 or 1,200
    largest: float = inf
    training: Options = Options()

    def told(self, options: Options) -> Self:
        if options.decimal not in ("", self.training.decimal):
            return replace(self, decimal=options.decimal, settled=".,")
        if options.proven_marks - self.training.proven_marks - {self.decimal, options.decimal}:
            return replace(self, settled="")  # this file has another mark, so 1.200 is in doubt
        return self

    def read(self, column: pd.Series) -> pd.Series:
        if is_numeric_dtype(column) and not self.unit and not np.isinf(column).any():
            return without(column, self.na_values).astype(float)
        return super().read(column)

    def values(self, cells: list) -> Any:
        as_python_writes = not self.unit and self.decimal == "." and "." in self.settled
        if as_python_writes and Percent not in set(map(type, cells)):
            with suppress(ValueError, TypeError):
                return np.array(cells, float)  # the usual case, which is much quicker
        return [self._value(cell) for cell in cells]

    def _value(self, cell: object) -> float:
        if isinstance(cell, Real):  # a workbook's own number, or one typed in Python
            value, unit = float(cell), "%" if isinstance(cell, Percent) else ""
        else:
            digits, unit = split(str(cell))
            decimal = self._decimal_in(digits, unit)
            value = amount(digits, decimal) if decimal else nan
            value = value / 100 if unit == "%" else value
        return value if self._has_our_scale(value, unit) else nan

    def _decimal_in(self, digits: str, unit: str) -> str:
        """The decimal mark by which to read these digits, or "" if that would take a guess."""
        two_ways = TWO_WAYS.fullmatch(digits)
        if not two_ways:
            return self.decimal or proven_mark(digits) or "."
        if two_ways[1] in self.settled:
            return self.decimal
        like_dollars = two_ways[1] == "," and re.search("[$£¥₹]", unit)  # $1,200
        return "." if like_dollars and self.decimal != "," else ""

    def _has_our_scale(self, value: float, unit: str) -> bool:
        """A new cell may leave out the unit, unless its scale would then be in doubt."""
        if (self.unit, unit) == ("%", ""):  # 0.85 can stand for 85%, but 85 cannot
            return abs(value) <= min(self.largest, 1)
        if (self.unit, unit) == ("", "%"):  # 85% can join 0.9, but 0.5% might be meant as 0.5
            return self.largest <= 1 and abs(value) > 0.01
        if unit == "":  # 70 can stand for 70 kg, but 950 cannot join 1.2K
            return not re.search(MULTIPLE, self.unit)
        return unit == self.unit or (self.unit == "" and re.fullmatch(MONEY, unit) is not None)

    def advice(self, cell: str) -> str:
        digits, unit = split(cell)
        decimal = self._decimal_in(digits, unit)
        if digits and not (decimal and isfinite(amount(digits, decimal))):
            return _(
                "Their decimal mark is unclear, so they could be read in two ways. If the whole "
                'file has one mark, give the option decimal="," or decimal=".". If not, write '
                "every value as {example!r} is written."
            ).format(example=self.example)
        return super().advice(cell)


@dataclass(eq=False, repr=False)
class Date(Reading):
    """Dates, which become years such as 2020.5."""

    KIND = "date"
    dayfirst: bool | None = None  # None if the training cells do not show it
    years: range = range(0)  # what a year of two digits can mean

    def told(self, options: Options) -> Self:
        dayfirst = self.dayfirst if options.dayfirst is None else options.dayfirst
        first = options.first_year
        years = self.years if first is None else range(first, first + 100)
        return replace(self, dayfirst=dayfirst, years=years)

    def values(self, cells: list) -> Any:
        texts = pd.Series([clear_date(cell, self.dayfirst, self.years) for cell in cells])
        dates = pd.to_datetime(texts, format="mixed", errors="coerce", utc=True)
        moments = dates.dt.tz_localize(None).to_numpy("datetime64[s]")
        days = (moments - np.datetime64("2000-01-01")) / np.timedelta64(1, "D")
        return 2000 + days / DAYS_IN_YEAR

    def advice(self, cell: str) -> str:
        if SHORT_YEAR.match(cell.strip()) and not clear_date(cell, True, self.years):
            return _(
                "Their century is unclear. Write each year with four digits or, if the year comes "
                "last, give the earliest that it can be: the option first_year=1930 reads 30 as "
                "1930, and 29 as 2029."
            )
        if np.isfinite(replace(self, dayfirst=not self.dayfirst).values([cell])).all():
            return _(
                "Does the day come first? Give the option dayfirst=True or dayfirst=False. "
                "If the file has both orders, write every date as 2021-12-31."
            )
        return _("Write every date as 2021-12-31.")


@dataclass(eq=False, repr=False)
class Category(Reading):
    """Levels, which become lower-case words."""

    KIND = "category"
    levels: frozenset[str] = frozenset()

    def read(self, column: pd.Series) -> pd.Series:
        column = without(column, self.na_values)
        words = {cell: word(cell) for cell in filled(column, MISSING)}
        codes = {level.lstrip("0"): level for level in self.levels if level.isdigit()}
        for cell, level in words.items():
            if level not in self.levels and level.isdigit():  # a spreadsheet turns 007 into 7
                words[cell] = codes.get(level.lstrip("0"), level)
        return column.map(words).astype(object)
