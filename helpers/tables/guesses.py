"""The columns that we leave out unless FEATURES names them. Every such guess is printed."""

import re

import pandas as pd

from helpers._course import _
from helpers.tables.cells import MISSING, filled, word, words_of

MOST_LEVELS = 50
ID = r"\b(u?u?id|guid)\W*$|^id\b|[编学序工]号"
POSTCODE = r"\b(zip|(zip|post|postal) ?code)$|邮编|邮政编码"
SERIAL = r"^unnamed: |\b(no|nr|num|number|index|idx|key|code|row|phone|serial)\W*$|#"


def is_id(column: pd.Series) -> bool:
    """An id has a name that says so, and values that have no fractions and seldom repeat."""
    name = words_of(column.name)
    if not re.search(f"{ID}|{SERIAL}", name):
        return False
    cells, count = filled(column, MISSING), column.count()
    enough = min(max(count / 2, 3), count) if re.search(ID, name) else count
    return len(cells) >= max(enough, 1) and not _has_fractions(cells)


def is_label(name: object, cells: list) -> bool:
    """A postcode, or an id that repeats, such as a shop's, names a level and is no amount."""
    return re.search(f"{ID}|{POSTCODE}", words_of(name)) is not None and not _has_fractions(cells)


def _has_fractions(cells: list) -> bool:
    return any(re.fullmatch(r"-?\d*[.,]\d+", word(cell)) for cell in cells)


def counts_rows(values: pd.Series) -> bool:
    """Are these 1, 2, 3, ... or the like, with perhaps some rows deleted? Years do not count."""
    values = values.dropna()
    m, span = len(values), values.max() - values.min()
    if m < 10 or not (values % 1 == 0).all() or not values.is_unique:
        return False
    if values.between(1700, 2200).all() or re.search(r"\byears?\b|年", words_of(values.name)):
        return False
    in_order = values.is_monotonic_increasing or values.is_monotonic_decreasing
    return span == m - 1 or (span < 2 * m and (in_order or m >= 100))


def reason_to_leave(values: pd.Series, kind: str, y: pd.Series) -> str:
    """Why a column that has been read cannot help to predict `y`, or "" if it may."""
    counts = values.value_counts()
    if values.nunique(dropna=False) < 2:  # a tick and a blank are two levels
        return _("it never changes")
    if kind == "number" and counts_rows(values):
        return _("it numbers the rows")
    m, covered = counts.sum(), counts.iloc[:MOST_LEVELS].sum()
    if kind == "category" and (len(counts) > max(m / 2, 2) or covered < m / 2):
        return _("it is text that seldom repeats")
    if values.eq(y).all() or (y.dtype.kind != "f" and _same_groups(values, y)):
        return _("it is a copy of the target")
    return ""


def _same_groups(values: pd.Series, y: pd.Series) -> bool:
    if values.nunique() != y.nunique():
        return False
    return len(pd.concat([values, y], axis=1).dropna().drop_duplicates()) == y.nunique()
