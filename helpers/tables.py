"""From a student's CSV to features and a target, or to a message that says what went wrong.

pandas does the reading. This file only notices the signs of a file that was read wrongly.
"""

import re
import warnings
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

TITLE = "If lines of text stand above the column names, skip them: skiprows=1 for one line."
SEPARATORS = {";": 'sep=";"', "\t": r'sep="\t"', "|": 'sep="|"', ",": 'sep=","'}
NUMBER = r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """`pandas.read_csv(path, **options)`, refusing a table that looks misread."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it warns of lost values
            # Without index_col=False, rows longer than the header shift every column along.
            defaults = {"index_col": False, "skipinitialspace": True, "low_memory": False}
            table = pd.read_csv(path, **defaults | options)
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not UTF-8 text. Save it as 'CSV UTF-8', or name its encoding, such as "
            'encoding="cp1252" (Western Windows), encoding="gbk" (Chinese) or encoding="utf-16".'
        ) from error
    except pd.errors.EmptyDataError as error:
        raise ValueError(f"{path} is empty, or skiprows skips all of it.") from error
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise ValueError(
            f"Some rows of {path} have more values than its first line has names. {TITLE} "
            'If it has semicolons and decimal commas, use sep=";", decimal=",". '
            f"(pandas says: {str(error).strip()})"
        ) from error
    if table.empty:
        raise ValueError(f"{path} has no rows of data below its first line.")
    _check_header(table, told="header" in options or "names" in options)
    # Between spaces a cell cannot be left empty, so an empty last column means a name too many.
    if options.get("sep") in (r"\s+", " ") and table.iloc[:, -1].isna().all():
        raise ValueError(
            f"There are more names, {list(table.columns)}, than values in a row, so they may sit "
            "over the wrong columns. Skip that line too with skiprows, and give names=[...]."
        )
    return table.dropna(how="all")


def choose_columns(
    table: pd.DataFrame, target: Hashable, features: Sequence[Hashable] | None, classes: bool
) -> tuple[pd.DataFrame, pd.Series]:
    """The feature columns and the target, less the rows with gaps in them, which it counts.

    `features=None` means every other named column. `classes` says that the target is a label.
    """
    target = _find(table, target)
    if features is None:
        features = [c for c in table if c != target and not str(c).startswith("Unnamed: ")]
    features = [_find(table, c) for c in ([features] if isinstance(features, str) else features)]
    features = list(dict.fromkeys(features))
    if target in features or not features:
        raise ValueError(f"Choose at least one feature, and leave the target {target!r} out.")
    _check_last_row(table)

    used = table[[*features, target]].map(lambda v: v.strip() or None if isinstance(v, str) else v)
    for name in features if classes else used.columns:
        used[name] = _numbers(used[name], is_target=name == target)
    complete = used.dropna()
    gaps = ", ".join(f"{name}: {count}" for name, count in used.isna().sum().items() if count)
    print(
        f"Kept {len(complete)} rows; dropped {len(used) - len(complete)} for gaps"
        + (f" ({gaps})." if gaps else ".")
    )
    if complete.empty:
        raise ValueError(f"No row is complete. Leave out the columns with gaps ({gaps}).")
    if classes:
        _check_labels(complete[target])
    return complete[features], complete[target]


def _check_header(table: pd.DataFrame, told: bool) -> None:
    names = [str(name).strip() for name in table.columns]
    given = [name for name in names if not name.startswith("Unnamed: ")]
    if len(names) == 1:
        first = str(table.iloc[0, 0])
        mends = [mend for mark, mend in SEPARATORS.items() if mark in first] or [r'sep=r"\s+"']
        raise ValueError(
            f"The file was read as a single column, {names[0]!r}. Its values probably have "
            f"another separator: try {mends[0]}. {TITLE}"
        )
    if told:
        return
    if sum(name.count(";") + name.count("\t") for name in names) >= len(names):
        raise ValueError(
            f"The column names {names} look unseparated. "
            r'Try sep=";" or sep="\t". If they are right, say so with header=0.'
        )
    if len(given) < 2 and len(names) > len(given):
        raise ValueError(f"The first line names hardly any columns: {names}. {TITLE}")
    if any(re.fullmatch(NUMBER + r"(\.\d+)?", name) for name in names):  # pandas renames repeats
        raise ValueError(
            f"The column names {names} look like data, so the file may have no header. "
            'Name the columns yourself with names=["first", "second", ...]. '
            f"{TITLE} If these really are the names, say so with header=0."
        )


def _find(table: pd.DataFrame, name: Hashable) -> Hashable:
    if name in table.columns:
        matches = [name]
    else:
        wanted = str(name).strip().casefold()
        matches = [c for c in table.columns if str(c).strip().casefold() == wanted]
    if len(matches) != 1:
        raise ValueError(
            f"{'More than one' if matches else 'No'} column is called {name!r}. "
            f"The columns are {list(table.columns)}. {TITLE}"
        )
    return matches[0]


def _numbers(column: pd.Series, is_target: bool) -> pd.Series:
    numbers = column if is_numeric_dtype(column) else pd.to_numeric(column, errors="coerce")
    text = column[column.notna() & ~np.isfinite(numbers.astype(float))].astype(str)
    if text.empty:
        return numbers.astype(float)
    example = text.iloc[0]
    if example.casefold() == str(column.name).strip().casefold():
        mend = "The column names appear again among the rows: delete that line."
    elif text.str.fullmatch(r"[-+]?[\d.,' \xa0\u202f]*\d").all():
        mend = 'For decimal commas use decimal=","; for grouped digits, thousands="," or the like.'
    elif numbers.notna().any():
        mend = (
            f"If that marks a gap, use na_values=[{example!r}]. If it belongs to a line that is "
            "not data, delete the line or use skiprows."
        )
    elif is_target:
        mend = 'If the target is a class, set TASK = "class". Otherwise keep only its numbers.'
    else:
        mend = "Leave it out of FEATURES. To use a category, one-hot encode it (pd.get_dummies)."
    raise ValueError(f"Column {column.name!r} holds {example!r}, which is not a number. {mend}")


def _check_last_row(table: pd.DataFrame) -> None:
    for value in table.tail(1).to_numpy().ravel():
        sums_up = re.fullmatch(r"((grand )?totals?|sum|average|mean|合计|总计):?", str(value), re.I)
        if sums_up and table.eq(value).sum().sum() == 1:
            raise ValueError(
                f"The last row says {value!r}, so it seems to sum up the others. Delete it, or "
                f"stop before it with nrows={table.index[-1]}."
            )


def _check_labels(labels: pd.Series) -> None:
    distinct = pd.Series(labels.unique()).astype(str)
    twins = distinct[distinct.str.casefold().duplicated(keep=False)].tolist()
    if twins:
        raise ValueError(
            f"The labels {twins} differ only in letter case. If they are one class, use "
            f"converters={{{labels.name!r}: str.lower}}; if not, rename them."
        )
    fractions = is_numeric_dtype(labels) and (labels.astype(float) % 1 != 0).any()
    if fractions or len(distinct) > max(len(labels) / 2, 2):
        raise ValueError(
            f"The target {labels.name!r} has {len(distinct)} different values in {len(labels)} "
            'rows, and they do not look like classes. To predict a number, set TASK = "number".'
        )
