"""Reading and saving a table. pandas does the work; this file notices a table that was misread."""

import csv
import re
import warnings
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from helpers._course import _
from helpers._spreadsheet import as_text
from helpers.tables.values import CODE, TableError, numbers, written

MOST_MEGABYTES, MOST_ROWS = 200, 250_000
TOTAL = r"(?i)((grand |sub-?)?totals?|合计|总计|小计)\W*"
MEAN = r"(?i)(\w+ )?(sum|total|average|mean|median|min|max|平均[值分]?)\W*"


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV or .xlsx file with pandas' `options`, refusing a table that looks misread.

    A column of numbers, prices or percentages becomes numbers. Other columns stay as written.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise TableError(_("There is no file {path} in {here}.").format(path=path, here=Path.cwd()))
    if not path.stat().st_size:
        raise TableError(_("{path} has no rows of data.").format(path=path))
    too_large = _("{path} is too large: the limits are {rows:,} rows and {size} MB.")
    too_large = too_large.format(path=path, rows=MOST_ROWS, size=MOST_MEGABYTES)
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise TableError(too_large)
    ours = {key: options.pop(key) for key in ("decimal", "thousands", "dayfirst") if key in options}
    with path.open("rb") as file:
        start = b"" if path.suffix.lower() == ".xlsx" else file.read(4096)
    blank_lines = start[: len(start) - len(start.lstrip())].count(b"\n")  # sep=None fails on them
    if re.match(rb"\s*\w+\r?\n", start) and "delimiter" not in options:  # it would split one name
        options = {"sep": ","} | options
    table = _read(path, {"skiprows": blank_lines} | options)
    if len(table) > MOST_ROWS:
        raise TableError(too_large)
    for name in table:
        if is_string_dtype(table[name].dropna()):
            table[name] = (cells := table[name].str.strip()).mask(cells == "")
    _check_header(table, told="header" in options or "names" in options)
    # A line with nothing after its first cell is empty, or a note such as the source.
    first, rest = table.iloc[:, 0], table.iloc[:, 1:].notna().any(axis=1)
    table = table[rest | first.str.match(r"-?[\d.,]+$") | first.notna() & (not rest.any())]
    if table.empty:
        raise TableError(_("{path} has no rows of data.").format(path=path))
    # Between spaces a cell cannot be left empty, so an empty last column means a name too many.
    if options.get("sep") in (r"\s+", " ") and table.iloc[:, -1].isna().all():
        raise TableError(_("There are more names than values in a row. Give names=[...] instead."))
    semicolons = start.count(b";") >= min(len(table), 9)
    decimal = ours.get("decimal") or {",": ".", ".": ","}.get(ours.get("thousands", ""))
    table = _with_numbers(table, decimal, semicolons)
    _check_rows(table)
    table.attrs |= {"dayfirst": ours.get("dayfirst"), "told_na": "keep_default_na" in options}
    return table


def save_table(table: pd.DataFrame, path: str | Path) -> Path:
    """Save a CSV under a name that is not yet taken, and return that name."""
    for number in count(1):
        target = Path(path).with_stem(Path(path).stem + f"-{number}" * (number > 1))
        try:
            with target.open("x", encoding="utf-8-sig", newline="") as file:  # "-sig" is for Excel
                table.map(as_text).rename(columns=as_text).to_csv(file, index=False)
        except FileExistsError:
            continue
        break
    return target


def _read(path: Path, options: dict[str, Any]) -> pd.DataFrame:
    settings: dict[str, Any] = {"dtype": str, "keep_default_na": False}
    settings |= {} if "skipfooter" in options else {"nrows": MOST_ROWS + 1}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it warns of lost values
            warnings.filterwarnings("ignore", "Both a converter and dtype|Falling back")
            if path.suffix.lower() == ".xlsx":
                return pd.read_excel(path, **settings | options, engine="openpyxl")
            # Without index_col=False, rows longer than the header shift every column along.
            settings |= {"index_col": False, "skipinitialspace": True, "encoding": "utf-8-sig"}
            settings |= {} if "delimiter" in options else {"sep": None}
            return pd.read_csv(path, **settings | options)
    except (UnicodeError, BadZipFile) as error:
        message = _(
            "{path} is neither UTF-8 text nor an .xlsx workbook. Save it as 'CSV UTF-8', or name "
            'its encoding in OPTIONS: encoding="gbk" (Chinese), encoding="cp1252" (Western '
            'Windows) or encoding="utf-16".'
        )
        raise TableError(message.format(path=path)) from error
    except pd.errors.EmptyDataError as error:
        raise TableError(_("{path} has no rows of data.").format(path=path)) from error
    except (pd.errors.ParserError, pd.errors.ParserWarning, csv.Error) as error:
        raise misread(
            _("The rows of {path} do not match its first line.").format(path=path)
        ) from error


def misread(problem: str) -> TableError:
    advice = _(
        "If lines stand above the column names, skip them in OPTIONS: skiprows=1 for one line. "
        'If the separator is misread, name it: sep=";", sep=",", sep="\\t" or sep=r"\\s+".'
    )
    return TableError(f"{problem}\n{advice}")


def _check_header(table: pd.DataFrame, told: bool) -> None:
    names = [str(name).strip() for name in table.columns]
    given = [name for name in names if not name.startswith("Unnamed: ")]
    unseparated = sum(name.count(";") + name.count("\t") for name in names) >= len(names)
    if not told and (unseparated or len(given) < min(2, len(names))):
        raise misread(_("The column names were read as {names}.").format(names=names[:12]))
    if not told and any(re.fullmatch(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?", n) for n in names):
        message = _(
            "The column names {names} look like data. If the file has no header, give "
            'names=["first", "second", ...] in OPTIONS. If these are the names, give header=0.'
        )
        raise misread(message.format(names=names[:12]))
    # pandas renames the second y to y.1.
    stems = [re.sub(r"\.\d+$", "", name) for name in given]
    if repeated := [s for i, s in enumerate(stems) if s in given[:i] and not told]:
        message = _("More than one column is called {name!r}. Rename or delete one in the file.")
        raise TableError(message.format(name=repeated[0]))


def _with_numbers(table: pd.DataFrame, decimal: str | None, semicolons: bool) -> pd.DataFrame:
    """Convert each column that holds only numbers. One that reads two ways is noted as unclear."""
    readings = {}
    for name in table:
        values = written(table[name])
        if len(values) and not values.str.fullmatch(CODE).any():
            marks = [m for m in decimal or ".," if _could_be_numbers(values, m)]
            found = {m: read for m in marks if (read := numbers(values, m)).notna().all()}
            readings[name] = found
    proven = {mark for found in readings.values() if len(found) == 1 for mark in found}
    table, unclear = table.copy(), []
    table.attrs["na_is_a_gap"] = any(table[n].eq("NA").any() for n, f in readings.items() if f)
    for name, found in readings.items():
        if len(found) == 2 and not found["."].equals(found[","]):
            text = "".join(found["."].index)
            dots_are_decimal = proven == {"."} or not proven and not semicolons and "," not in text
            if dots_are_decimal or "$" in text and "," in text:
                del found[","]
            elif proven == {","} and "." not in text:
                del found["."]
            else:
                unclear.append(name)
                continue
        if found:
            column = table[name].map(str).map(next(iter(found.values()))).astype(float)
            whole = column.notna().all() and (column % 1 == 0).all() and column.abs().max() < 1e15
            table[name] = column.astype("int64") if whole else column
    table.attrs["unclear"] = unclear
    return table


def _could_be_numbers(values: pd.Series, decimal: str) -> bool:
    """A quick look, which saves reading a whole column of words."""
    wrong_mark = "," if decimal == "." else "."
    return not values[:50].str.contains(rf"^\D*$|[{wrong_mark}](?!\d{{3}}(?!\d))\d").any()


def _check_rows(table: pd.DataFrame) -> None:
    """Refuse a repeated header, and a row that sums up the others."""
    words, figures = table.select_dtypes(exclude="number"), table.select_dtypes("number")
    if words.shape[1] > 1 and words.eq(list(words.columns)).all(axis=1).any():
        raise TableError(_("The column names appear again among the rows. Delete that line."))
    is_sum = np.isclose(2 * figures, figures.sum(), 1e-6, 0) & ((figures != 0).sum() > 5).to_numpy()
    suspects = list(table.index[is_sum.sum(axis=1) > figures.notna().sum(axis=1) / 2])
    for _name, column in words.items():
        counts = column.dropna().astype(str).value_counts()
        rare, once = counts.index[counts <= max(len(table) / 20, 1)], counts.index[counts == 1]
        suspects += list(table.index[column.isin(rare[rare.str.fullmatch(TOTAL)])])
        suspects += list(table.index[-5:][column[-5:].isin(once[once.str.fullmatch(MEAN)])])
    if suspects:
        message = _(
            "The row '{row}' seems to sum up the others. Delete it from the file, or stop before "
            "it with nrows={count} in OPTIONS."
        )
        first = min(suspects)
        raise TableError(
            message.format(row=", ".join(map(str, table.loc[first].dropna()[:4])), count=first)
        )
