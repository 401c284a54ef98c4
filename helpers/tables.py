"""Reading and saving a table. This decides how a file is cut into cells, never what one means."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import StringIO
from itertools import count, islice
from pathlib import Path
from statistics import mode
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from helpers._course import _
from helpers._spreadsheet import as_text

MOST_MEGABYTES, MOST_ROWS = 200, 250_000
TOP = 100  # how many lines are searched for the separator and the column names
AS_WRITTEN = {"dtype": object, "keep_default_na": False, "converters": None, "parse_dates": False}

Options = dict[str, Any]
Reader = Callable[..., pd.DataFrame]  # pandas' options -> the file, read with them


class TableError(ValueError):
    """A table that cannot be used as it is. The message says what to do."""

    def _render_traceback_(self) -> list[str]:  # a notebook then shows the message alone
        return [f"TableError: {self}"]


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV file or an .xlsx workbook. `options` are pandas' own, and always win.

    The separator, the decimal mark, the sheet and any title lines are found for you.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        message = _(
            "There is no file {path!r} in {here}. Put the file there, or give its whole path. "
            'A Windows path needs an r before it: r"C:\\data\\mine.csv".'
        )
        raise TableError(message.format(path=str(path), here=Path.cwd()))
    too_large = _("{path} is too large: the limits are {rows:,} rows and {size} MB.")
    too_large = too_large.format(path=path, rows=MOST_ROWS, size=MOST_MEGABYTES)
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise TableError(too_large)

    read = _read_workbook if path.suffix.lower() in (".xlsx", ".xlsm") else _read_text
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Length of header")  # pandas would drop those cells
            table = read(path, {"nrows": MOST_ROWS + 1} | options)
    except TableError:
        raise
    except UnicodeError:
        message = _(
            "{path} is not text in the encoding that we tried. Save it as 'CSV UTF-8' or .xlsx, "
            'or give the option encoding="gbk" (Chinese), encoding="cp1252" (Western Windows) '
            'or encoding="utf-16".'
        )
        raise TableError(message.format(path=path)) from None
    except (pd.errors.ParserError, pd.errors.ParserWarning, csv.Error) as error:
        message = _(
            "The rows of {path} do not fit its column names. Every column needs a name, and a "
            "cell that holds the separator needs quotes around it. If the file is misread, give "
            'options such as sep=";" or skiprows=1. pandas says: {error}'
        )
        raise TableError(message.format(path=path, error=error)) from None
    except (TypeError, ValueError, LookupError, BadZipFile) as error:
        message = _("{path} cannot be read with the options {options}: {error}")
        raise TableError(message.format(path=path, options=options, error=error)) from None
    if len(table) > MOST_ROWS:
        raise TableError(too_large)
    if table.empty:
        raise TableError(_("{path} has no rows of data.").format(path=path))
    _refuse_totals(table)
    return table if "index_col" in options else table.reset_index(drop=True)


def save_table(table: pd.DataFrame, path: str | Path) -> Path:
    """Save a CSV file, without the index, under a name that is not yet taken. Return that name."""
    text = table.map(_guarded).rename(columns=_guarded).to_csv(index=False)
    encoding = "utf-8" if text.isascii() else "utf-8-sig"  # without "-sig", Excel garbles it
    path = Path(path)
    for number in count(1):
        target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        with suppress(FileExistsError), target.open("x", encoding=encoding, newline="") as file:
            file.write(text)
            break
    return target


def _guarded(cell: object) -> object:
    """A signed number is no formula, even when it is text."""
    return cell if re.fullmatch(r"[-+][\d.]*", str(cell)) else as_text(cell)


def _read_workbook(path: Path, options: Options) -> pd.DataFrame:
    options.pop("encoding", None)  # a workbook names its own
    if "skipfooter" in options:
        options["nrows"] = None  # pandas does not take both
    if not options.keys() & {"decimal", "thousands"}:
        options.setdefault("dtype", object)  # or pandas would make 12 of the text "12.000"
    with pd.ExcelFile(path, engine="openpyxl") as book:
        if "sheet_name" not in options:
            visible = [each.title for each in book.book.worksheets if each.sheet_state == "visible"]
            options["sheet_name"] = visible[0]
            if len(visible) > 1:
                message = _("Reading the first of the sheets {names}. sheet_name= chooses another.")
                print(message.format(names=visible))
        read = partial(pd.read_excel, book)
        top = read(options["sheet_name"], header=None, nrows=TOP, **AS_WRITTEN)
        options = _find_names(top.fillna("").astype(str).to_numpy().tolist(), options) | options
        return _cells(read, options).infer_objects()


def _read_text(path: Path, options: Options) -> pd.DataFrame:
    text = path.read_text(options.pop("encoding", None) or "utf-8-sig")
    if footer := options.pop("skipfooter", 0):  # pandas' own way would ignore the decimal mark
        text = "".join(StringIO(text).readlines()[:-footer])
    if "header" not in options:  # pandas passes over a blank line, but not over ",,,"
        text = re.sub(r'(?m)^(?:[,;\t ]|"")+$', "", text)
    top = list(islice(StringIO(text), TOP))
    sep = options.pop("sep", None) or options.pop("delimiter", None) or _separator(top)
    rows = csv.reader(top, delimiter=sep) if len(sep) == 1 else map(re.compile(sep).split, top)
    usual = {"sep": sep, "index_col": False, "skipinitialspace": True}
    if len(sep) == 1 and "engine" not in options:
        usual["low_memory"] = False  # one type for the whole of a column
    options = usual | _find_names(list(rows), options) | options

    def read(**settings: Any) -> pd.DataFrame:
        return pd.read_csv(StringIO(text), **settings)

    thousands = options.get("thousands")
    if thousands == "." or (sep == ";" and thousands != "," and not _proves_point(read, options)):
        options.setdefault("decimal", ",")
    return _cells(read, options)


def _separator(lines: list[str]) -> str:
    """The one that Excel's first line names, or that cuts the most lines into equal lengths."""
    if lines and (named := re.match(r'"?sep=(.)', lines[0])):
        return named[1]

    def agreeing(mark: str) -> int:
        widths = Counter(map(len, csv.reader(lines, delimiter=mark, skipinitialspace=True)))
        return max((times for width, times in widths.items() if width > 1), default=0)

    return max(";\t,", key=agreeing)  # in a tie the comma loses, as it may be a decimal mark


def _proves_point(read: Reader, options: Options) -> bool:
    """Has a column of numbers a cell like 7.4? 12.000 proves nothing: it may be twelve thousand."""
    numbers = read(**options).select_dtypes("number").columns
    cells = set(read(**options | AS_WRITTEN)[numbers].to_numpy().flat)
    with_a_point = [cell.strip() for cell in map(str, cells) if "." in cell]
    return not all(re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", cell) for cell in with_a_point)


def _find_names(rows: list[list[str]], options: Options) -> Options:
    """The option that skips the lines above the column names: those narrower than most rows."""
    if options.keys() & {"skiprows", "header", "names", "comment"}:
        return {}
    widths = [max((i for i, cell in enumerate(row, 1) if cell.strip()), default=0) for row in rows]
    if not any(widths):
        return {}
    usual = mode(width for width in reversed(widths) if width)
    start = next(i for i, width in enumerate(widths) if width >= usual)
    for row in rows[:start]:
        if line := " ".join(row).strip():
            print(_("Skipped the line {line!r} above the column names.").format(line=line))
    names = [name.strip() for name in rows[start] if name.strip()]
    if any(re.fullmatch(r"[-+]?[.,]?\d[\d.,]*", name) for name in names):
        message = _(
            "The column names {names} look like data. If the file has no names, give the option "
            'names=["first", "second", ...]. If its names are on line {line}, give skiprows='
            "{start}."
        )
        raise TableError(message.format(names=names[:12], line=start + 1, start=start))
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        message = _("More than one column is called {name!r}. Rename or delete one in the file.")
        raise TableError(message.format(name=repeated[0]))
    return {"skiprows": start}


def _cells(read: Reader, options: Options) -> pd.DataFrame:
    """The table as pandas reads it, less its empty rows, and with its words left as words."""
    table, written = read(**options), read(**options | AS_WRITTEN)
    empty = written.eq("")
    if "keep_default_na" not in options:
        # To pandas, NA and None are always gaps. But NA may be North America, and None may be 0.
        for name, column in table.infer_objects().items():
            has_numbers = column.dtype.kind in "iuf" and column.count() > 0
            words = column.isna() & written[name].notna() & ~empty[name]
            if words.any() and (not has_numbers or written[name].eq("None").any()):
                table[name] = written[name].mask(empty[name]).infer_objects()
    margins = [name for name in table if str(name).startswith("Unnamed: ") and empty[name].all()]
    table = table[~empty.all(axis=1)].drop(columns=margins)
    return table.rename(columns=lambda name: str(name).strip())


def _refuse_totals(table: pd.DataFrame) -> None:
    """Stop at a row in which at least half of the numbers are the sums of those above."""
    numbers = table.select_dtypes("number").astype(float)
    for distance in (1, 2):  # a row of means may stand between
        above = numbers.shift(distance).fillna(0)
        sums, terms = above.cumsum(), above.ne(0).cumsum()
        is_sum = (numbers - sums).abs() <= np.minimum(sums.abs() / 1000, 0.5)  # it may be rounded
        # 1 + 2 = 3 happens by chance. A sum of several terms, larger than any of them, does not.
        telling = is_sum & (terms >= 3) & (numbers.abs() > above.abs().cummax())
        enough = terms[telling].sum(axis=1) >= min(6, len(table) / 2)
        totals = table[enough & (is_sum.sum(axis=1) >= numbers.count(axis=1) / 2)]
        if len(totals):
            message = _(
                "The row '{row}' holds the sums of the rows above it. Delete it from the file, "
                "with any other summary, or leave out the last lines with an option such as "
                "skipfooter=1. If it is a true example, move it to the top."
            )
            raise TableError(message.format(row=", ".join(map(str, totals.iloc[0].dropna()[:6]))))
