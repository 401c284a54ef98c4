"""Reading and saving a table, and converting its cells strictly."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from io import StringIO
from itertools import accumulate, count, islice
from pathlib import Path
from statistics import mode, multimode
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pandas.errors import ParserWarning

from helpers._course import _
from helpers._spreadsheet import as_text

MOST_MEGABYTES, MOST_ROWS = 200, 250_000
TOP = 100  # how many lines are searched for the separator and the column names
AS_WRITTEN = {"dtype": object, "keep_default_na": False, "converters": None, "parse_dates": False}
AS_WRITTEN |= {"decimal": ".", "thousands": None}
NUMBER = re.compile(  # such as 1.5e3 or 1,250.5; the course writes 15% as 15e-2
    r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[1-9]\d{0,2}(,\d{3})+(\.\d*)?(e-2)?)"
)
DECIMAL_COMMA = re.compile(r"\d,(?!\d{3}\b)\d|(\b0|\d{4}|\.\d{3}),\d")  # 9,5 or 0,125, not 1,250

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
    _refuse_too_large(megabytes=path.stat().st_size / 1e6)
    if options.get("thousands") in (".", ","):
        options.setdefault("decimal", "," if options["thousands"] == "." else ".")
    read = _read_workbook if path.suffix.lower() in (".xlsx", ".xlsm") else _read_text
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Length of header")  # pandas would drop those cells
            table = read(path, dict(options))
    except TableError:
        raise
    except UnicodeError:
        message = _(
            "{path} is not text in the encoding that we tried. Save it as 'CSV UTF-8' or .xlsx, "
            'or give the option encoding="gbk" (Chinese), encoding="cp1252" (Western Windows) '
            'or encoding="utf-16".'
        )
        raise TableError(message.format(path=path)) from None
    except (TypeError, ValueError, LookupError, BadZipFile, csv.Error, ParserWarning) as error:
        message = _("{path} cannot be read with the options {options}: {error}")
        raise TableError(message.format(path=path, options=options, error=error)) from None
    if table.empty:
        raise TableError(_("{path} has no rows of data.").format(path=path))
    refuse_summaries(table)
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


def as_numbers(column: pd.Series, decimal: str | None = None) -> pd.Series:
    """The column as floats. It is an error if a cell is no number, or can be read in two ways."""
    if column.dtype.kind in "iuf" and not np.isinf(column).any():
        return column.astype(float)
    cells = column.astype(object).mask(column.astype(str).str.strip() == "")
    if not decimal:
        _refuse_two_readings(cells)
    readings = [cells.map(partial(_number, decimal=mark)).astype(float) for mark in decimal or ".,"]
    numbers = max(readings, key=lambda reading: reading.count())
    if wrong := [str(cell) for cell in cells[numbers.isna()].dropna().unique()[:4]]:
        message = _(
            "Column {name!r} has cells that are not numbers, such as {cells}. A price, a "
            "percentage or a date needs a line of pandas first, and names are categories. Correct "
            "a mistake in the file. If these cells mean 'missing', give na_values={cells}."
        )
        raise TableError(message.format(name=column.name, cells=wrong))
    return numbers


@lru_cache(typed=True)  # remembers its answers, which saves time
def level(cell: Any) -> str:
    """A category, whatever its capitals and spaces. The codes 3, 03 and 3.0 are all "3"."""
    word = "" if pd.isna(cell) else " ".join(str(cell).lower().split())
    if code := re.fullmatch(r"([-+]?\d+)(\.0)?", word):
        return str(int(code[1]))
    return word or "unknown"


def refuse_summaries(table: pd.DataFrame) -> None:
    """Stop if one of the first two or the last two rows holds the others' totals or means."""
    numbers, size = table.select_dtypes("number").astype(float), len(table)
    for start, end in [(0, size - 1), (0, size - 2), (1, size), (2, size), (1, size - 1)]:
        for i in [*range(start), *range(end, size)] if end - start >= 3 else []:
            words = ", ".join(map(str, table.iloc[i].dropna()[:6]))
            if _summarises(numbers.iloc[i].dropna(), numbers.iloc[start:end], words):
                message = _(
                    "The row '{row}' holds the totals or the means of the other rows. Delete it "
                    "from the file, with any other summary. If it is a real example, move it to "
                    "the middle. The option skipfooter=1 leaves out a file's last line."
                )
                raise TableError(message.format(row=words))


def _summarises(row: pd.Series, others: pd.DataFrame, words: str) -> bool:
    """Are half of the row's numbers sums, or are there two signs that they are means?"""
    others = others[row.index]
    sums, terms = others.sum(), others.fillna(0).ne(0).sum()
    is_sum = (row - sums).abs() <= np.minimum(sums.abs() / 1000, 0.5)  # it may be rounded
    # 1 + 2 = 3 happens by chance. A sum of several terms, larger than any of them, does not.
    telling = is_sum & (terms >= 3) & (row.abs() > others.abs().max())
    if terms[telling].sum() >= (3 if is_sum.all() else 6) and is_sum.mean() >= 0.5:
        return True
    last_digit = row.map(lambda x: 0.1 ** len(f"{x:.8f}".rstrip("0").partition(".")[2]))
    is_mean = (row - others.mean()).abs() <= 0.501 * last_digit
    chance = (last_digit / others.std())[is_mean].clip(upper=1).prod()
    labelled = re.match(r"(?i)[^,]*(\bmean\b|\bavg\b|average|平均)", words)
    signs = [(is_mean | is_sum).all(), chance < 0.003, bool(labelled)]
    return is_mean.any() and sum(signs) >= 2


def _refuse_too_large(rows: int = 0, megabytes: float = 0) -> None:
    if rows > MOST_ROWS or megabytes > MOST_MEGABYTES:
        message = _("The file is too large: the limits are {rows:,} rows and {size} MB.")
        raise TableError(message.format(rows=MOST_ROWS, size=MOST_MEGABYTES))


def _guarded(cell: object) -> object:
    """A signed number is no formula, even when it is text."""
    return cell if re.fullmatch(r"[-+][\d.]*", str(cell)) else as_text(cell)


def _read_workbook(path: Path, options: Options) -> pd.DataFrame:
    options.pop("encoding", None)  # a workbook names its own
    if "decimal" not in options:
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
    sep = options.pop("sep", None) or options.pop("delimiter", None) or _separator(text)
    if len(sep) == 1:
        options.setdefault("skipinitialspace", True)
        if "engine" not in options:
            options.setdefault("low_memory", False)  # one type for the whole of a column
        dialect = {key: options[key] for key in options if hasattr(csv.excel, key)}
        rows = list(islice(csv.reader(StringIO(text), delimiter=sep, **dialect), MOST_ROWS + TOP))
    else:
        rows = [re.split(sep, line.strip()) for line in islice(StringIO(text), MOST_ROWS + TOP)]
    options = {"sep": sep, "index_col": False} | _find_names(rows[:TOP], options) | options
    _refuse_broken_rows(rows, options)
    return _cells(lambda **settings: pd.read_csv(StringIO(text), **settings), options)


def _separator(text: str) -> str:
    """The one that cuts the most lines into the same number of cells."""
    agreeing = {}
    for mark in ";\t,|":  # in a tie the comma loses to ; and tab, as it may be a decimal mark
        rows = csv.reader(islice(StringIO(text), TOP), delimiter=mark, skipinitialspace=True)
        agreeing[mark] = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    return max(agreeing, key=lambda mark: agreeing[mark])


def _find_names(rows: list[list[str]], options: Options) -> Options:
    """The option that skips the lines above the column names: those narrower than most rows."""
    widths = list(map(_width, rows))
    if options.keys() & {"skiprows", "header", "names", "comment"} or not any(widths):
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


def _refuse_broken_rows(rows: list[list[str]], options: Options) -> None:
    """pandas would shift the cells of a short row, and join the rows between two stray quotes."""
    sep, skip = options["sep"], options.get("skiprows") or 0
    if options.keys() & {"comment", "on_bad_lines"} or not isinstance(skip, int):
        return  # only pandas knows which lines it will read
    starts = accumulate((1 + "".join(row).count("\n") for row in rows), initial=1)
    filled = [(line, row) for line, row in zip(starts, rows) if line > skip and any(row)]
    filled = filled[np.max(options.get("header") or 0) :][: options.get("nrows")]
    if len(filled) < 2:
        return
    width = max(_width(filled[0][1]), min(multimode(len(row) for line, row in filled)))
    for line, row in filled if "names" in options else filled[1:]:
        joined = "".join(cell for cell in row if "\n" in cell and "quoting" not in options)
        separators = joined.count(sep) - joined.count(sep + " ")  # in prose, a space follows
        if joined.lstrip(" ").startswith((sep, "\n")) or separators >= max(width - 1, 1):
            message = _(
                'The " on line {line} joins several lines into one cell. If it is an ordinary '
                "character, give the option quoting=3. If the cell is right, give quoting=0."
            )
            raise TableError(message.format(line=line))
        if len(row) < width or any(row[width:]):
            message = _(
                "Line {line} should have {width} cells, but has {cells}. An empty cell needs its "
                "{sep!r} too, and a cell that holds {sep!r} needs quotes. Delete any note. If "
                'short lines lack only their last cells, give the option on_bad_lines="error".'
            )
            raise TableError(message.format(line=line, cells=len(row), width=width, sep=sep))


def _width(row: list[str]) -> int:
    return max((i for i, cell in enumerate(row, 1) if cell.strip()), default=0)


def _cells(read: Reader, options: Options) -> pd.DataFrame:
    """The table as pandas reads it, less its empty rows, and with its words left as words."""
    limit = {} if "skipfooter" in options else {"nrows": MOST_ROWS + 1}  # for a quick refusal
    written = read(**limit | options | AS_WRITTEN)
    _refuse_too_large(rows=len(written))
    table = _with_numbers(read, options, written)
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


def _with_numbers(read: Reader, options: Options, written: pd.DataFrame) -> pd.DataFrame:
    """The table, read with its own decimal mark and without its thousands separators."""
    table, decimal = read(**options), options.get("decimal")
    _refuse_too_large(rows=len(table))
    types = options.get("dtype") or options.get("converters") or {}
    free = [name for name in table if isinstance(types, dict) and name not in types]
    cells = written.where(table.notna().to_numpy())
    if not decimal and free:
        texts = cells.loc[:, [kind.kind == "O" for kind in table.dtypes]]
        commas = any(DECIMAL_COMMA.search(str(cell)) for cell in set(texts.to_numpy().flat))
        for name in free:
            if options.get("sep") != "," or commas or name in texts:
                _refuse_two_readings(cells[name])
        if commas and options.get("sep") != ",":
            readings = table, read(**options, decimal=",")
            table = max(readings, key=lambda each: each.select_dtypes("number").shape[1])
    for name in free:
        is_text = table[name].dtype.kind == "O"
        if is_text and decimal:
            table[name] = cells[name].infer_objects()  # in a workbook, pandas rewrites 1,5 as 1.5
        grouped = (re.match(r"\W*\d+[.,]\d{3}", str(cell)) for cell in cells[name].unique())
        if (is_text or decimal == ",") and any(grouped):
            with suppress(TableError):  # a column that is not all numbers stays as it is
                table[name] = as_numbers(cells[name], decimal).to_numpy()
    return table


def _refuse_two_readings(column: pd.Series) -> None:
    """Stop if all the text is like 12.000, 12,000 and 950: either mark may be the decimal one."""
    texts = [cell.strip() for cell in column.dropna().unique() if isinstance(cell, str)]
    if all(re.fullmatch(r"[-+]?(\d*|[1-9]\d{0,2}[.,]\d{3})(e-2)?", cell) for cell in texts):
        if cell := next((cell for cell in texts if "." in cell or "," in cell), None):
            message = _(
                "Column {name!r} can be read in two ways. If {cell} means {0:.9g}, give the "
                'option decimal=".". If it means {1:.9g}, give decimal=",".'
            )
            readings = _number(cell, "."), _number(cell, ",")
            raise TableError(message.format(*readings, name=column.name, cell=cell))


def _number(cell: object, decimal: str) -> float:
    """What a cell means with this decimal mark, or NaN. The other mark may separate thousands."""
    text = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", str(cell).strip())  # as in 1 250
    if isinstance(cell, str) and decimal == ",":
        text = text.translate(str.maketrans(".,", ",."))
    return float(text.replace(",", "")) if NUMBER.fullmatch(text) else np.nan
