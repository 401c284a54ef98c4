"""Where a file's table is: its separator, its header, and the lines that are not examples."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers._course import _
from helpers.tables.cells import TableError

TOTAL = r"(?i)((grand |sub-?)?totals?|合计|总计|小计)\W*"
MEAN = r"(?i)(\w+ )?(sum|total|average|avg|mean|median|平均[值分]?)\W*"
EXTREME = r"(?i)(min|max)(imum)?\W*"
NOTE = r"(?i)[#*©]\D|(data )?(source|note|exported|generated|updated).*:|\w*(来源|注|说明)[:：]"


def separator(lines: list[str]) -> str:
    """The tab, semicolon or comma that cuts the most lines into the same number of cells."""

    def agreeing(mark: str) -> int:
        widths = Counter(map(len, csv.reader(lines, delimiter=mark, skipinitialspace=True)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max("\t;,", key=agreeing)  # a comma comes last, as it may be a decimal mark
    return best if agreeing(best) else ","


def require_separated(lines: list[str], names: Sequence) -> None:
    """Refuse lines that have no separator, but seem to hold several columns all the same."""
    for mark, option in [(r"\|", 'sep="|"'), (r"\s+", r'sep=r"\s+"')]:
        rows = [re.split(mark, line.strip()) for line in lines if line.strip()]
        widths = set(map(len, rows[1:]))
        if rows[1:] and min(widths) > 1 and (len(names) > 1 or len(rows[0]) > 1):
            message = _(
                "No comma, semicolon or tab separates the columns. Give the option {option} or, "
                'if there is only one column, sep=";".'
            )
            raise TableError(message.format(option=option))


def require_no_title(rows: list[list], skipped: int) -> None:
    """Refuse first rows that are much emptier than a row of names below them."""
    counts = [sum(str(cell).strip() != "" for cell in row) for row in rows]
    if counts[0] > max(counts) / 2 or (rows[0][0] == "" and len(rows[0]) == counts[0] + 1):
        return  # the second is a header above unnamed row numbers
    header = next(i for i, count in enumerate(counts) if count > max(counts) / 2)
    if not any(map(_is_figure, rows[header])):
        message = _(
            "Lines stand above the column names. Skip them with the option skiprows={count}."
        )
        raise TableError(message.format(count=skipped + header))


def require_names(header: list) -> None:
    """Refuse a header that is really a row of data, or that has a name twice."""
    names = [str(name).strip() for name in header if str(name).strip()]
    if any(map(_is_figure, names)):
        message = _(
            "The column names {names} look like data. If the file has no header, give the option "
            'names=["first", "second", ...]. If these are the names, give header=0. If the names '
            "are on the next line, give skiprows=1."
        )
        raise TableError(message.format(names=names[:12]))
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        message = _("More than one column is called {name!r}. Rename or delete one in the file.")
        raise TableError(message.format(name=repeated[0]))


def without_footer(cells: pd.DataFrame) -> pd.DataFrame:
    """Leave out the empty rows and the notes below the table."""
    end = max(np.flatnonzero(cells.notna().any(axis=1)), default=-1) + 1
    while end:
        first, *others = cells.iloc[end - 1].fillna("").map(lambda cell: str(cell).strip())
        if any(others) or (first and not (others and re.match(NOTE, first))):
            break
        if first:
            print(_("Skipped the note {note!r} below the table.").format(note=first))
        end -= 1
    return cells.iloc[:end]


def require_only_examples(table: pd.DataFrame) -> None:
    """Refuse a repeated header, and a row that sums up the others."""
    table = table.reset_index(drop=True)
    words, figures = table.select_dtypes(exclude="number"), table.select_dtypes("number")
    if words.shape[1] > 1 and words.eq([str(c).strip() for c in words]).all(axis=1).any():
        raise TableError(_("The column names appear again among the rows. Delete that line."))
    is_half = np.isclose(figures, figures.sum() / 2, rtol=1e-6, atol=0)  # as a sum of the rest is
    is_sum = is_half & ((figures != 0).sum() > 5).to_numpy()  # among a few, it may be by chance
    suspects = list(table.index[is_sum.sum(axis=1) > figures.notna().sum(axis=1) / 2])
    for _name, column in words.items():
        suspects += _labelled_summaries(column.dropna().astype(str), figures)
    if suspects:
        message = _(
            "The row '{row}' seems to sum up the others. Delete it from the file, or stop before "
            "it with the option nrows={count}. If it is a true example, give it another label."
        )
        row = ", ".join(map(str, table.loc[min(suspects)].dropna()[:4]))
        raise TableError(message.format(row=row, count=min(suspects)))


def _labelled_summaries(labels: pd.Series, figures: pd.DataFrame) -> list[int]:
    """The rows with a label such as "Average". In a short table, that may be a level, and Max is
    a name in any table, so the row's numbers must then agree."""
    rows, counts = len(figures), labels.value_counts()
    rare = labels[labels.map(counts) <= max(rows / 20, 1)]
    last = rare[(rare.index >= rows - 5) & (rare.map(counts) == 1)]
    found = [*rare.index[rare.str.fullmatch(TOTAL)], *last.index[last.str.fullmatch(MEAN)]]
    if rows >= 30 and found:
        return found
    found += list(last.index[last.str.fullmatch(EXTREME)])
    return [row for row in found if _sums_up(figures.loc[row].dropna(), figures.drop(found))]


def _sums_up(row: pd.Series, others: pd.DataFrame) -> bool:
    if row.empty or len(others) < 2:
        return False
    summaries = others[row.index].agg(["sum", "mean", "median", "min", "max"])
    return bool((np.isclose(summaries, row, rtol=0.02).mean(axis=1) > 0.5).any())


def _is_figure(cell: object) -> bool:
    return re.fullmatch(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?", str(cell).strip()) is not None
