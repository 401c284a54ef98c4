"""What one cell can mean: a missing value, a number with its unit, a date or a word."""

import re
from collections import Counter
from collections.abc import Iterable
from math import nan
from unicodedata import normalize

import pandas as pd

from helpers._course import _

MISSING = {"", "?", "-", "--", ".", "n/a", "#n/a", "n.a.", "nan", "null", "<na>"}
MISSING_NUMBER = MISSING | {"na", "none", "missing", "unknown"}  # among words, these may be words
MISSING_NUMBER |= {"#div/0!", "#value!", "#num!", "#ref!"}  # formulas that failed

CODE = re.compile(r"0\d+|\d{16,}")  # digits that are no amount, such as 007
MONEY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₫฿₱₪₦]|USD|EUR|GBP|CHF|CNY|RMB|(?:Rs|Rp|kr)\.?"
MULTIPLE = r"[%‰千万亿]|\b([kKMBw]|[bm]l?n|Mio|thousand|[mb]illion|lakh|crore)\b|[$€£] ?[mb]\b"
NUMBER = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{MONEY})? ?"
    r"(?P<digits>[-+]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r" ?(?P<after>[^\d\s.,+\-:]\D*)?"
)
WITH_DECIMAL_MARK = {  # thousands come in threes, or in twos before the last three, as in India
    ".": re.compile(r"[-+]?([1-9]\d{0,2}(,\d\d(?=,))*([,' ]\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?([1-9]\d{0,2}([.' ]\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?"),
}
TWO_WAYS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")  # 1.200 is 1.2, or 1200
LOOKALIKES = str.maketrans("−－％￥，．’\xa0\u202f\u2009", "--%¥,.'   ")
ALL_ONES = str.maketrans("23456789", "11111111")

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(rf"(?i)\d{{4}}[-/.]\d\d?(?!\d)|.*\b{MONTH}\W.*\b\d{{4}}\b")
COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0\d|1[012])([0-3]\d)$")  # 20230314
DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d(?:\d\d)?)(?!\d)(.*)")
SHORT_YEAR = re.compile(  # 20/03/55, 20-Mar-55, Mar-55 or Mar 20, 55
    rf"(?i)(\d\d?[-/.]\d\d?[-/.]|\d\d?\W{MONTH}\W|{MONTH}-|{MONTH}\W\d\d?,?\W)(\d\d)( .*|)$"
)


class TableError(ValueError):
    """A table that cannot be used as it is. The message says what to do."""

    def __str__(self) -> str:
        where = _("An option goes in OPTIONS, or in NEW_OPTIONS if it is for the file of new rows.")
        names_an_option = re.search(r"[a-z]=\S", self.args[0])
        return f"{self.args[0]}\n{where}" if names_an_option else self.args[0]

    def _render_traceback_(self) -> list[str]:  # a notebook then shows the message alone
        return ["\x1b[1m" + line + "\x1b[0m" for line in str(self).splitlines()]


class Percent(float):
    """A number that a workbook shows as a percentage. It holds 0.85, and is shown as 85%."""

    def __str__(self) -> str:
        return f"{100 * self:.12g}%"


def loosely(text: object) -> str:
    """Names and words match in any letter case, and with spaces around them."""
    return str(text).strip().casefold()


def words_of(name: object) -> str:
    """A column's name as words: "PassengerId" and "passenger_id" both give "passenger id"."""
    return loosely(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\-\s]+", " ", str(name)))


def word(cell: object) -> str:
    """A cell as a level of a categorical feature, so that "Red " is "red" and 3.0 is "3"."""
    text = " ".join(normalize("NFKC", loosely(cell)).split())
    return re.sub(r"(?<=\d)\.00?$", "", text)


def filled(column: pd.Series, missing: set[str] = MISSING_NUMBER) -> list:
    """The different cells of a column, apart from its missing values."""
    return [cell for cell in column.dropna().unique().tolist() if loosely(cell) not in missing]


def shapes(texts: Iterable[str]) -> Counter[str]:
    """The ways in which cells are written: "$1,250" and "$3,470" both have the shape "$1,110"."""
    return Counter(text.translate(ALL_ONES) for text in texts)


def split(text: str) -> tuple[str, str]:
    """The digits and the unit: "-$1,200" gives "-1,200" and "$". What is no number has neither."""
    text = text.translate(LOOKALIKES).strip()
    if text.endswith(")"):  # in accounts, "$(5)" is -5
        text = re.sub(r"^(\D*)\((.*)\)$", r"-\1\2", text)
    if text.endswith("-"):  # and "$ -" is 0
        text = re.sub(rf"^({MONEY}) *-$", r"\g<1>0", text)
    if parts := NUMBER.fullmatch(text):
        digits = parts["sign"] + parts["digits"]
        if any(form.fullmatch(digits) for form in WITH_DECIMAL_MARK.values()):
            return digits, " ".join(filter(None, [parts["before"], parts["after"]]))
    return "", ""


def amount(digits: str, decimal: str) -> float:
    """The value of digits that have this decimal mark, or NaN if they cannot have it."""
    if not digits or not WITH_DECIMAL_MARK[decimal].fullmatch(digits):
        return nan
    thousands = "," if decimal == "." else "."
    return float(re.sub(f"[{thousands}' ]", "", digits).replace(",", "."))


def proven_mark(digits: str) -> str:
    """The one decimal mark that these digits can have, or "" if they could have either."""
    marks = [mark for mark, form in WITH_DECIMAL_MARK.items() if form.fullmatch(digits)]
    return marks[0] if len(marks) == 1 else ""


def clear_date(cell: object, dayfirst: bool | None, years: range) -> str | None:
    """A date written so that it reads in one way only, or None if that would take a guess.

    A year of two digits must be one of `years`.
    """
    text = re.sub("[年月]", "-", str(cell).strip()).replace("日", "").rstrip("-").removesuffix(".0")
    if compact := COMPACT_DATE.match(text):
        return "-".join(compact.groups())
    if short := SHORT_YEAR.match(text):
        year = years.start + (int(short[2]) - years.start) % 100
        if year not in years:
            return None
        text = f"{short[1]}{year}{short[3]}"
    if parts := DAY_AND_MONTH.match(text):
        first, second = int(parts[1]), int(parts[2])
        if dayfirst is None and first != second and max(first, second) <= 12:
            return None
        day_is_first = first > 12 if dayfirst is None else dayfirst
        day, month = (first, second) if day_is_first else (second, first)
        return f"{parts[3]}-{month:02}-{day:02}{parts[4]}" if month <= 12 else None
    return text if DATE.match(text) else None
