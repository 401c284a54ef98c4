"""Reading the column that we predict."""

import re

import pandas as pd

from helpers._course import _
from helpers.tables.cells import MISSING, TableError, filled, shapes, split, word
from helpers.tables.deciding import kind_of, learn
from helpers.tables.guesses import is_id
from helpers.tables.readings import Reading, without
from helpers.tables.table import Options

MOST_CLASSES = 30


def amounts(column: pd.Series, options: Options) -> tuple[pd.Series, Reading]:
    """A target of numbers, and how it was read."""
    cells = list(map(str, filled(without(column, options.missing_in(column.name)))))
    if not cells:
        raise TableError(_("The target {name!r} has no values.").format(name=column.name))
    if sum(count for shape, count in shapes(cells).items() if split(shape)[0]) < len(cells) / 2:
        message = _('The target {name!r} holds {values}. For classes, set TASK = "class".')
        raise TableError(message.format(name=column.name, values=cells[:5]))
    reading = learn(column, "number", options)
    y = reading.read(column).dropna()
    if is_id(y):
        message = _("The target {name!r} is an id, which cannot be predicted.")
        raise TableError(message.format(name=column.name))
    return y, reading


def labels(table: pd.DataFrame, name: object, options: Options) -> pd.Series:
    """A target of classes. They stay as written, unless they are all whole numbers."""
    column = without(table[name], options.missing_in(name))
    whole = all(re.fullmatch(r"-?(0|[1-9]\d{0,14})", word(cell)) for cell in filled(column))
    if whole and filled(column):
        y = column.map({cell: int(word(cell)) for cell in filled(column)}).dropna().astype("int64")
    else:
        texts = {cell: " ".join(str(cell).split()) for cell in filled(column, MISSING)}
        y = column.map(texts).dropna().astype(object)
        if y.eq("NA").any() and _na_is_missing(y, table, options):
            y = y[y != "NA"]
        _require_one_case(y)
    if not 2 <= y.nunique() <= min(max(len(y) / 2, 2), MOST_CLASSES):
        message = _(
            "The target {name!r} has {levels} different values in the {rows} rows that have one. "
            "There must be 2 to {most} classes, and they must repeat, as an id does not. For an "
            'amount, set TASK = "number".'
        )
        raise TableError(
            message.format(name=name, levels=y.nunique(), rows=len(y), most=MOST_CLASSES)
        )
    return column if column.dtype == bool else y


def _na_is_missing(y: pd.Series, table: pd.DataFrame, options: Options) -> bool:
    """NA may be a missing value, or North America."""
    others = pd.Series(y[y != "NA"].unique(), dtype=object)
    if not options.keep_default_na:
        return False
    if others.str.fullmatch(r"(?i)true|false|yes|no|[tfyn]|[-\d.,]+").all():
        return True
    if others.str.fullmatch("[A-Z]{2,5}").all():
        return False
    if any(cells.eq("NA").any() and kind_of(cells) == "number" for _name, cells in table.items()):
        return True
    message = _(
        "The target {name!r} holds 'NA'. If that marks a missing value, give the option "
        "na_values=['NA']. If it is a class, give keep_default_na=False."
    )
    raise TableError(message.format(name=y.name))


def _require_one_case(y: pd.Series) -> None:
    classes = pd.Series(y.unique(), dtype=object)
    if twins := classes[classes.str.casefold().duplicated(keep=False)].tolist():
        message = _(
            "The labels {labels} differ only in letter case. If they are one class, give the "
            "option converters={{{name!r}: str.lower}}. If not, rename them."
        )
        raise TableError(message.format(labels=twins[:6], name=y.name))
