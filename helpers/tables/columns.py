"""Deciding what each column is: a number, a category, a date, or something to leave out."""

import re
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from helpers._course import _
from helpers.tables.files import misread
from helpers.tables.values import (
    CODE,
    COMPACT,
    DAY_AND_MONTH,
    GAPS,
    TableError,
    as_numbers,
    as_words,
    as_years,
    written,
)

MOST_LEVELS, MOST_CLASSES, MOST_COLUMNS, MOST_CELLS = 50, 30, 1000, 30_000_000
Kinds = dict[Hashable, str]  # "number", "category", "date" or "date, day first"
Features = Sequence[Hashable] | Mapping[Hashable, str] | None


def sort_columns(
    table: pd.DataFrame, target: Hashable, features: Features, task: str
) -> tuple[pd.DataFrame, pd.Series, Kinds]:
    """The feature columns as written, the target, and each feature's kind. Prints its decisions.

    `features` is None to choose for you, a list of names, or a dict from name to kind.
    """
    if task not in ("number", "class"):
        raise TableError(_('TASK must be "number" or "class", not {task!r}.').format(task=task))
    table = table if table.index.is_unique else table.reset_index(drop=True)
    target, troubles = _find(table, target), []
    features = [features] if isinstance(features, str) else features
    names = [c for c in table if c != target] if features is None else features
    chosen = {_find(table, c): names[c] if isinstance(names, Mapping) else "" for c in names}
    if target in chosen:
        raise TableError(_("Leave the target {name!r} out of FEATURES.").format(name=target))
    try:
        y = _labels(table, target) if task == "class" else _convert(table, target, "target")
    except TableError as error:
        troubles.append(str(error))
        y = table[target]
    y, kinds, reasons = y.dropna(), {}, {}
    rows = table.loc[y.index]
    for name, kind in chosen.items():
        try:
            kind = kind or _kind(rows, name)
            kind = _date_order(rows, name) if kind == "date" else kind
            if features is None and (reason := _reason_to_leave(rows[name], kind, y)):
                reasons[name] = reason
            else:
                _convert(rows, name, kind)
            kinds[name] = kind
        except TableError as error:
            troubles.append(str(error))
    if not troubles and task == "number" and _is_id(y, "number"):
        troubles.append(
            _("The target {name!r} is an id, which cannot be predicted.").format(name=target)
        )
    if troubles:
        raise TableError("\n".join(troubles))
    if len(reasons) == len(kinds):  # with no other feature, 1, 2, 3, ... must be the x
        reasons = {name: why for name, why in reasons.items() if why != _("it numbers the rows")}

    dropped = len(table) - len(y)
    print(
        _("Kept {kept} rows; dropped {dropped} with no target.").format(
            kept=len(y), dropped=dropped
        )
    )
    for name, kind in kinds.items():
        gaps = rows[name].isna().sum()
        verdict = _("left out: {why}").format(why=reasons[name]) if name in reasons else kind
        print(f"  {name!s:<22} {verdict}" + _(" (gaps: {count})").format(count=gaps) * bool(gaps))
    if unnamed := [name for name in table if name != target and name not in chosen]:
        print(_("Left out, as not in FEATURES: {names}").format(names=unnamed))
    if (repeats := rows.duplicated().sum()) > len(rows) / 20:
        advice = _("{count} rows repeat earlier ones. If they are copies, delete them: they leak.")
        print(advice.format(count=repeats))
    kinds = {name: kind for name, kind in kinds.items() if name not in reasons}
    _check_size(rows, kinds)
    return rows[list(kinds)], y, kinds


def tidy(rows: pd.DataFrame, kinds: Kinds) -> pd.DataFrame:
    """Raw rows, with numbers and dates as floats, categories as words, and gaps as NaN.

    It learns nothing from the rows, so it cannot leak.
    """
    rows = pd.DataFrame(rows) if not isinstance(rows, pd.DataFrame) else rows
    present = set(map(_loosely, rows))
    if missing := [name for name in kinds if _loosely(name) not in present]:
        message = _("These rows need the columns {missing}, but have {columns}. A gap may be None.")
        raise TableError(message.format(missing=missing, columns=list(rows.columns)[:60]))
    return pd.DataFrame({str(c): _convert(rows, _find(rows, c), k) for c, k in kinds.items()})


def choose_columns(
    table: pd.DataFrame, target: Hashable, features: Features, classes: bool
) -> tuple[pd.DataFrame, pd.Series]:
    """`sort_columns` and `tidy`, for a model with no imputer: rows with gaps are dropped."""
    raw, y, kinds = sort_columns(table, target, features, "class" if classes else "number")
    X = tidy(raw, kinds)
    complete = X.notna().all(axis=1).to_numpy()
    print(_("Dropped {count} more rows for gaps.").format(count=sum(~complete)))
    if not complete.any():
        raise TableError(_("No row is complete. Leave out the columns with gaps."))
    return X[complete], y[complete]


def require_enough_rows(y: pd.Series, classes: bool) -> None:
    """Refuse a table that is too small to be split, and then split again into folds."""
    if len(y) < 10 or classes and sum(y.value_counts() >= 4) < 2:
        raise TableError(_("Too few rows: we need 10. At least two classes need 4 rows each."))


def _loosely(name: Hashable) -> str:
    """Names match in any letter case, and with spaces around them."""
    return str(name).strip().casefold()


def _find(table: pd.DataFrame, name: Hashable) -> Hashable:
    if name in table.columns:
        return name
    matches = [c for c in table if _loosely(c) == _loosely(name)]
    if len(matches) != 1:
        message = _("No single column is called {name!r}. The columns are {columns}.")
        raise misread(message.format(name=name, columns=list(table.columns)[:60]))
    return matches[0]


def _kind(table: pd.DataFrame, name: Hashable) -> str:
    column = table[name]
    if re.search("(?i)zip|post(al)?.?code|邮编", str(name)) or column.nunique() == 1:
        return "category"
    if is_numeric_dtype(column) or name in table.attrs.get("unclear", []):
        compact = column.count() and written(column[:500]).str.fullmatch(rf"{COMPACT}(\.0)?").all()
        return "date" if compact else "number"
    values = written(column)
    if any(as_years(values[:200], order).notna().mean() > 0.8 for order in (False, True)):
        return "date"
    # Numbers with a few stray words are a fault to mend, but "0, 1, 2, 3+" is a category.
    strays, few = as_numbers(values).isna().sum(), len(values) <= min(10, len(column) / 3)
    mostly = strays < len(values) / 2 and strays <= max(3, len(values) / 10)
    coded = values.str.fullmatch(CODE).any()
    return "number" if mostly and not coded and (not few or not strays) else "category"


def _date_order(table: pd.DataFrame, name: Hashable) -> str:
    values = written(table[name])
    parts = values.str.extract(DAY_AND_MONTH).dropna().astype(int)
    day_first, month_first = (parts > 12).any() if len(parts) else (False, True)
    if day_first == month_first and (day_first := table.attrs.get("dayfirst")) is None:
        message = _(
            "Column {name!r} holds dates such as {value!r}. Say in OPTIONS whether the day "
            "comes first: dayfirst=True or dayfirst=False."
        )
        raise TableError(message.format(name=name, value=values.iloc[0]))
    return "date, day first" if day_first else "date"


def _convert(table: pd.DataFrame, name: Hashable, kind: str) -> pd.Series:
    column = table[name]
    if kind == "category":
        return as_words(column)
    if kind not in ("number", "target", "date", "date, day first"):
        raise TableError(
            _('A kind is "number", "category" or "date", not {kind!r}.').format(kind=kind)
        )
    if name in table.attrs.get("unclear", []):
        example = next(value for value in written(column) if re.search("[.,]", value))
        message = _(
            "Column {name!r} holds {value!r}, which could be read in two ways. Name the file's "
            'decimal mark in OPTIONS: decimal="," or decimal=".".'
        )
        raise TableError(message.format(name=name, value=example))
    found = as_years(column, "day" in kind) if "date" in kind else as_numbers(column)
    unread = ~np.isfinite(found.to_numpy()) & column.notna().to_numpy()
    if unread.any() and (strays := written(column[unread]).tolist()):
        message = _(
            "Column {name!r} holds {values}, which cannot be read like its other values ({count} "
            "such in all). Correct them, or leave the column out of FEATURES. If they mark gaps, "
            "put na_values={values} in OPTIONS."
        )
        if (
            kind == "target"
            and not found.count() > column.count() / 2
            and column.nunique() <= MOST_CLASSES
        ):
            message = _('The target {name!r} holds {values}. For classes, set TASK = "class".')
        raise TableError(message.format(name=name, values=strays[:5], count=len(strays)))
    return found


def _is_id(values: pd.Series, kind: str) -> bool:
    """Does its name say so? A name such as "No." counts only if no value repeats."""
    name = re.sub("([a-z])([A-Z])", r"\1 \2", str(values.name)).replace("_", " ").strip()
    serial = re.search(
        r"(?i)^Unnamed: |\b(no|nr|num|number|index|idx|key|code|row)\W*$|#|id$|phone", name
    )
    if serial and values.is_unique and (kind != "number" or (as_numbers(values) % 1 == 0).all()):
        return True
    return bool(re.search(r"(?i)\bu?u?id\W*$|^id\b|[编学序工]号", name))


def _reason_to_leave(column: pd.Series, kind: str, y: pd.Series) -> str:
    values = column.dropna()
    m, levels = len(values), values.nunique()
    if levels + (0 < m < len(column)) < 2:  # a tick and a blank are two levels
        return _("it never changes")
    if (levels > 2 or levels == m) and _is_id(values, kind):
        return _("it is an id")
    if kind == "number" and levels == m and ((x := as_numbers(values)) % 1 == 0).all():
        in_order, span = x.is_monotonic_increasing or x.is_monotonic_decreasing, x.max() - x.min()
        dense = m >= 10 and (span == m - 1 or span < 2 * m and (in_order or m >= 100))
        rising = (
            m >= 50 and in_order and x.min() >= 10_000 and span < x.min()
        )  # as 41007, 41019, ...
        years = x.between(1700, 2200).all() or re.search("(?i)year|年", str(column.name))
        if (dense or rising) and not years:
            return _("it numbers the rows")
    if kind == "category":
        covered = as_words(values).value_counts()[:MOST_LEVELS].sum()
        if levels > max(m / 2, 2) or covered < m / 2:
            return _("it is text that seldom repeats")
    same_groups = (
        levels == y.nunique() == len(pd.concat([column, y], axis=1).dropna().drop_duplicates())
    )
    if column.eq(y).all() or y.dtype.kind != "f" and same_groups:
        return _("it is a copy of the target")
    return ""


def _labels(table: pd.DataFrame, name: Hashable) -> pd.Series:
    y = table[name]
    if not is_numeric_dtype(y):
        y = y.map(lambda value: str(value).strip(), na_action="ignore").astype(object)
        y = y.mask(y.str.casefold().isin(GAPS))
        others = pd.Series(y.dropna().unique(), dtype=object).loc[lambda labels: labels != "NA"]
        yes_or_no = others.str.fullmatch("(?i)true|false|yes|no|[tfyn]").all()
        code = (
            table.attrs.get("told_na") or others.str.fullmatch("[A-Z]{2,5}").all() and not yes_or_no
        )
        if y.eq("NA").any() and not code:
            if not (yes_or_no or table.attrs.get("na_is_a_gap")):
                message = _(
                    "The target {name!r} holds 'NA'. If that marks a gap, put na_values=['NA'] in "
                    "OPTIONS. If it is a class, put keep_default_na=False."
                )
                raise TableError(message.format(name=name))
            y = y.mask(y == "NA")
        if twins := others[others.str.casefold().duplicated(keep=False)].tolist():
            message = _(
                "The labels {labels} differ only in letter case. If they are one class, put "
                "converters={{{name!r}: str.lower}} in OPTIONS. If not, rename them."
            )
            raise TableError(message.format(labels=twins[:6], name=name))
    levels, fractions = y.nunique(), y.dtype.kind == "f" and (y.dropna() % 1 != 0).any()
    if levels > min(max(y.count() / 2, 2), MOST_CLASSES) or levels < 2:
        message = _(
            "The target {name!r} has {levels} different values in the {rows} rows that have one. "
            "There must be 2 to "
            "{most} classes, and they must repeat, as an id does not. For an amount, set "
            'TASK = "number".'
        )
        raise TableError(
            message.format(name=name, levels=levels, rows=y.count(), most=MOST_CLASSES)
        )
    if y.dtype.kind == "f":  # floats would be taken for amounts
        return y.dropna().map("{:g}".format if fractions else int)
    return y.dropna()


def _check_size(rows: pd.DataFrame, kinds: Kinds) -> None:
    width = sum(
        min(rows[c].nunique(), MOST_LEVELS) if k == "category" else 1 for c, k in kinds.items()
    )
    if not width or not len(rows):
        raise TableError(_("There is nothing to learn from. Name some columns in FEATURES."))
    if width > MOST_COLUMNS or width * len(rows) > MOST_CELLS:
        message = _(
            "{rows:,} rows of {width:,} encoded columns are too many. The limits are {most:,} "
            "columns and {cells:,} cells. Choose fewer FEATURES, or put nrows=... in OPTIONS."
        )
        raise TableError(
            message.format(rows=len(rows), width=width, most=MOST_COLUMNS, cells=MOST_CELLS)
        )
