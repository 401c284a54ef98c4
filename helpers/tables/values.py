"""What the text in a column means: numbers, dates, words or gaps."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

GAPS = ["", "?", "-", "--", ".", "n/a", "#n/a", "n.a.", "nan", "null", "<na>"]
GAPS_AMONG_NUMBERS = {*GAPS, "na", "none", "missing", "unknown"}  # among words, these may be words
CODE = r"0\d+|\d{16,}"  # digits that are no amount, such as 007
MONEY = "[$€£¥₹]"
NUMBER_AND_UNIT = rf"^({MONEY}?) ?([-+]?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?) ?([^\d]*)$"
DAY_AND_MONTH = r"^(\d\d?)[-/.](\d\d?)[-/.]\d\d"
COMPACT = r"((?:19|20)\d\d)(0\d|1[012])([0-3]\d)"  # 20230314
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DATE = rf"(?i)\d{{4}}[-/.年]\d\d?\b|\d{{4}}年|{DAY_AND_MONTH}|(\d\d?[- ])?({MONTHS})\w*[-,. ]+\d"


class TableError(ValueError):
    """A table that cannot be used as it is. The message says what to do."""

    def _render_traceback_(self) -> list[str]:  # a notebook then shows the message alone
        return ["\x1b[1m" + line + "\x1b[0m" for line in str(self).splitlines()]


def written(column: pd.Series) -> pd.Series:
    """The different values in a column that could be numbers, each under its own text."""
    texts = list(dict.fromkeys(map(str, column.dropna().tolist())))
    texts = [text for text in texts if text.strip().casefold() not in GAPS_AMONG_NUMBERS]
    return pd.Series(list(map(str.strip, texts)), pd.Index(texts, object), object)


def numbers(values: pd.Series, decimal: str) -> pd.Series:
    """Read texts such as "$1,200.50" or "12 kg" with this decimal mark. NaN marks a failure."""
    if values.str.fullmatch(
        rf"-?\d{{1,99}}([{decimal}]\d+)?(e-\d+)?"
    ).all():  # the usual case, quickly
        return values.str.replace(",", ".").astype(float)
    signed = values.str.replace("[²³]", "", regex=True).str.normalize("NFKC").str.replace("−", "-")
    signed = signed.str.replace(rf"^[-(]({MONEY}?) ?([^)]*)\)?$", r"\1-\2", regex=True)
    parts = signed.str.extract(NUMBER_AND_UNIT)
    units = parts[0] + parts[2]
    commonest = units[units != ""].mode()[:1] if (units.fillna("") != "").mean() > 0.5 else []
    point, group = re.escape(decimal), "[,' ]" if decimal == "." else "[.' ]"
    form = rf"[-+]?([1-9]\d{{0,2}}(,\d\d(?=,))*({group}\d{{3}})+|\d*)({point}\d*)?([eE][-+]?\d+)?"
    good = parts[1].str.fullmatch(form, na=False) & units.isin(["", *commonest])
    digits = parts[1].where(good).str.replace(group, "", regex=True).str.replace(decimal, ".")
    return digits.astype(float).replace([np.inf, -np.inf], np.nan)


def as_numbers(column: pd.Series) -> pd.Series:
    """A column as floats. Whatever is not a number becomes NaN."""
    if is_numeric_dtype(column):
        return column.astype(float)
    values = written(column)
    found = max(numbers(values, "."), numbers(values, ","), key=lambda read: read.count())
    return column.map(str).map(found).astype(float)


def as_years(column: pd.Series, day_first: bool) -> pd.Series:
    """Dates as numbers, such as 2020.5. Whatever is not a date becomes NaN."""
    values = written(column).str.replace("[年月]", "-", regex=True).str.rstrip("-日")
    values = values.str.replace(rf"^{COMPACT}(?:\.0)?$", r"\1-\2-\3", regex=True)
    values = values.where(values.str.match(DATE))
    values = values.str.replace(r"^([A-Za-z]+-\d\d)$", r"1-\1", regex=True)  # Excel's Jan-15
    if day_first:
        values = values.str.replace(r"^(\d\d?)[-/.](\d\d?)[-/.]", r"\2/\1/", regex=True)
    values = values.mask(values.str.extract(DAY_AND_MONTH)[0].astype(float) > 12)  # no such month
    dates = pd.to_datetime(values, format="mixed", errors="coerce", utc=True)
    dates = dates.where(dates.dt.year > 1000)  # no year was written
    days = (dates - pd.Timestamp("2000", tz="UTC")).dt.total_seconds() / 86400
    return column.map(str).map(2000 + days / 365.2425).astype(float)


def as_words(column: pd.Series) -> pd.Series:
    """Categories as text, so that "Red" is "red " and 3 is 3.0. A gap becomes NaN."""
    words = {
        v: re.sub(r"^0+(?=\d+$)|\.0$", "", str(v).strip().casefold())
        for v in column.dropna().unique()
    }
    return column.map({v: word for v, word in words.items() if word not in GAPS}).astype(object)
