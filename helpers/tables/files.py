"""Reading and saving a table. pandas cuts the file into cells, and changes none of them."""

import csv
import re
import warnings
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd
from pandas.io.parsers import TextParser

from helpers._course import _
from helpers._spreadsheet import as_text
from helpers.tables import layout, workbooks
from helpers.tables.cells import CODE, MONEY, TableError, filled, proven_mark, shapes, split
from helpers.tables.deciding import learn
from helpers.tables.readings import without
from helpers.tables.table import Options, Source, Table, as_written

MOST_MEGABYTES, MOST_ROWS = 200, 250_000
OUR_OPTIONS = ("decimal", "dayfirst", "first_year", "na_values", "keep_default_na")
SIGNED_NUMBER = r"\s*[-+][$€£¥₹]?[\d.,]*([eE][-+]?\d+)? ?[%€]?\s*"  # which is no formula


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV or .xlsx file with pandas' `options`, refusing a table that looks misread.

    Columns of numbers, prices or percentages show as numbers, and 85% is 0.85. But `sort_columns`,
    `tidy` and `save_table` go back to the cells as they were written.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        message = _(
            "There is no file {path!r} in {here}. Put the file there, or give its whole path. "
            'A Windows path needs an r before it: r"C:\\data\\mine.csv".'
        )
        raise TableError(message.format(path=str(path), here=Path.cwd()))
    options = {key: value for key, value in options.items() if value is not None or key == "header"}
    told = {key: options.pop(key) for key in OUR_OPTIONS if key in options}
    if other_mark := {",": ".", ".": ","}.get(options.pop("thousands", "")):
        told.setdefault("decimal", other_mark)
    options.pop("parse_dates", None)  # pandas would guess their order

    cells, separator = _read_cells(path, options)
    written = shapes(c for c in cells[:200].to_numpy().ravel() if isinstance(c, str))
    proven = frozenset(proven_mark(split(shape)[0]) for shape in written) - {""}
    how = Options(**told, separator=separator, proven_marks=proven)
    shown = pd.DataFrame({name: _shown(cells[name], how) for name in cells})
    layout.require_only_examples(shown)
    table = Table(shown.copy())
    table._source = Source(cells, shown, how)
    return table


def save_table(table: pd.DataFrame, path: str | Path) -> Path:
    """Save a CSV under a name that is not yet taken, and return that name.

    The cells of a table from `read_table` are saved as they were written.
    """
    cells = as_written(table)[0]
    header = [_guarded(re.sub(r"^Unnamed: \d+$", "", str(name))) for name in cells]
    cells = cells.astype(object).map(_guarded, na_action="ignore")
    path = Path(path)
    for number in count(1):
        target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        with suppress(FileExistsError), target.open("x", encoding="utf-8-sig", newline="") as file:
            cells.to_csv(file, index=False, header=header)  # "-sig" is for Excel
            break
    return target


def _guarded(cell: object) -> str:
    text = str(cell)
    return text if re.fullmatch(SIGNED_NUMBER, text) else as_text(text)


def _shown(cells: pd.Series, options: Options) -> pd.Series:
    """A column as numbers, if it holds plain numbers, prices or percentages. Otherwise as text."""
    cells = without(cells, options.missing_in(cells.name))
    if all(map(_is_amount, filled(cells.dropna()[:200]))):  # a quick look first
        with suppress(TableError):
            values = learn(cells, "number", options).read(cells)
            if values.count() and not any(map(CODE.fullmatch, map(str, filled(cells)))):
                whole = (values % 1 == 0).all() and values.abs().max() < 1e15
                return values.astype("int64") if whole else values
    return cells.map(lambda cell: str(cell).strip() or None, na_action="ignore")


def _is_amount(cell: object) -> bool:
    digits, unit = split(str(cell))
    return digits != "" and re.fullmatch(f"{MONEY}|%|", unit) is not None


def _read_cells(path: Path, options: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    """The file's cells, with NaN for an empty one, and its separator."""
    too_large = _("{path} is too large: the limits are {rows:,} rows and {size} MB.")
    too_large = too_large.format(path=path, rows=MOST_ROWS, size=MOST_MEGABYTES)
    if path.stat().st_size > MOST_MEGABYTES * 1e6:
        raise TableError(too_large)
    settings = {"dtype": object, "keep_default_na": False, "na_values": [""], "index_col": False}
    if "skipfooter" not in options:
        settings["nrows"] = MOST_ROWS + 1
    read = _read_workbook if path.suffix.lower() in (".xlsx", ".xlsm") else _read_text
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it warns of lost values
            warnings.filterwarnings("ignore", "Both a converter and dtype|Falling back")
            cells, separator = read(path, settings | options)
    except pd.errors.EmptyDataError:
        cells, separator = pd.DataFrame(), ""
    except (UnicodeError, BadZipFile) as error:
        message = _(
            "{path} is not an .xlsx workbook, or text in the encoding that we tried. Save it as "
            '\'CSV UTF-8\', or give the option encoding="gbk" (Chinese), encoding="cp1252" '
            '(Western Windows) or encoding="utf-16".'
        )
        raise TableError(message.format(path=path)) from error
    except (pd.errors.ParserError, pd.errors.ParserWarning, csv.Error) as error:
        message = _(
            "Some rows of {path} have more cells than its first line. If that line lacks a name, "
            "add one. If it is a title, give the option skiprows=1. A cell with the separator in "
            'it needs quotes around it. If the separator is misread, name it, as in sep=";".'
        )
        raise TableError(message.format(path=path)) from error
    except TableError:
        raise
    except (TypeError, ValueError, LookupError) as error:
        message = _("{path} cannot be read with the options {options}: {error}")
        raise TableError(message.format(path=path, options=options, error=error)) from error
    if len(cells) > MOST_ROWS:
        raise TableError(too_large)
    cells = layout.without_footer(cells)
    if cells.empty:
        raise TableError(_("{path} has no rows of data.").format(path=path))
    return cells, separator


def _read_workbook(path: Path, options: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    for key in ("encoding", "sep", "delimiter"):  # they may be there for another file
        options.pop(key, None)
    most = options.get("nrows", MOST_ROWS) + 1000
    rows, xml = workbooks.sheet_rows(path, options.pop("sheet_name", None), most)
    options |= _find_header(rows[:1000], options)
    cells = TextParser(rows, **{"skip_blank_lines": False} | options).read(options.get("nrows"))
    first = _skipped(options) + (options.get("header") or 0) + 2  # Excel counts from 1
    workbooks.require_every_value(xml, range(first, first + len(cells) + 1))
    return cells, ""


def _read_text(path: Path, options: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    encoding = _encoding(path, options.pop("encoding", "utf-8-sig"))
    with path.open(encoding=encoding, newline="") as file:
        lines = list(islice(file, _skipped(options) + 100))
    below = lines[_skipped(options) :]
    told = options.pop("sep", None) or options.pop("delimiter", None)
    sep = told or layout.separator(below)
    if not told and not any(sep in line for line in below):
        layout.require_separated(below, options.get("names", []))
    rows = list(csv.reader(lines, delimiter=sep) if len(sep) == 1 else map(str.split, lines))
    if "comment" not in options:
        options |= _find_header(rows, options)
    header, *body = [row for row in rows[_skipped(options) :] if row] or [[]]
    settings = {
        "skipinitialspace": sep == " " or any(name.startswith(" ") for name in header),
        "skip_blank_lines": len(header) > 1,  # in a single column, it is a missing value
    }
    if sep in (",", ";", "\t") and not {"skipfooter", "engine"} & set(options):
        settings["low_memory"] = False  # despite its name: equal cells then share one string
    if "names" not in options and body and _lacks_first_name(header, body[:50], lines[-1]):
        options |= {"names": ["Unnamed: 0", *header], "skiprows": _skipped(options) + 1}
    cells = pd.read_csv(path, sep=sep, encoding=encoding, **settings | options)
    # Between spaces a cell cannot be left empty, so an empty last column means a name too many.
    if sep in (r"\s+", " ") and cells.iloc[:, -1].isna().all():
        raise TableError(_("There are more names than values in a row. Give names=[...] instead."))
    return cells, sep


def _encoding(path: Path, named: str) -> str:
    """The encoding that was named may be another file's, and no other passes for UTF-8."""
    with suppress(UnicodeError):
        if "\0" not in path.read_text("utf-8"):
            return "utf-8-sig"
    return named


def _skipped(options: dict[str, Any]) -> int:
    skiprows = options.get("skiprows", 0)
    return skiprows if isinstance(skiprows, int) else 0


def _find_header(rows: list[list], options: dict[str, Any]) -> dict[str, int]:
    """The option that skips empty rows above the header. Refuses what is not a header."""
    if "header" in options or "names" in options or not isinstance(options.get("skiprows", 0), int):
        return {}
    for start in range(_skipped(options), len(rows)):
        if any(str(cell).strip() for cell in rows[start]):
            layout.require_no_title(rows[start:], start)
            layout.require_names(rows[start])
            return {"skiprows": start}
    raise pd.errors.EmptyDataError


def _lacks_first_name(header: list[str], body: list[list[str]], line: str) -> bool:
    """R starts each line with the row's name, in quotes, and gives that column no name."""
    longer = all(len(row) == len(header) + 1 and row[-1] for row in body)
    return longer and line.startswith('"')
