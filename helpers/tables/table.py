"""A table that still has its file's cells, so that turning "1.10" into 1.1 loses nothing."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers._course import _
from helpers.tables.cells import TableError, loosely, word


@dataclass(frozen=True)
class Options:
    """The options that say how a file writes its cells, and what the file itself shows."""

    decimal: str = ""
    dayfirst: bool | None = None
    first_year: int | None = None
    na_values: Any = ()
    keep_default_na: bool = True
    separator: str = ","
    proven_marks: frozenset[str] = frozenset()  # decimal marks, as 2.5 proves the point

    def __post_init__(self) -> None:
        has_order = self.dayfirst in (None, True, False)
        if self.decimal not in ("", ".", ",") or not has_order or isinstance(self.first_year, str):
            message = _(
                'Write decimal="," or decimal=".". Write dayfirst=True and first_year=1930 with '
                "no quotes."
            )
            raise TableError(message)

    def missing_in(self, name: Hashable) -> frozenset[str]:
        """The `na_values` of one column."""
        marks = self.na_values or ()
        if isinstance(marks, dict):
            marks = {loosely(key): value for key, value in marks.items()}.get(loosely(name), ())
        return frozenset(map(word, [marks] if np.isscalar(marks) else marks))


@dataclass(frozen=True)
class Source:
    """A file's cells as written, the table that `read_table` made of them, and the options."""

    cells: pd.DataFrame
    shown: pd.DataFrame
    options: Options


class Table(pd.DataFrame):
    """The DataFrame that `read_table` returns."""

    _metadata = ["_source"]  # pandas passes this on to a copy or a selection
    _source: Source | None = None

    @property
    def _constructor(self) -> type["Table"]:
        return Table


def as_written(rows: Any) -> tuple[pd.DataFrame, Options]:
    """Any rows as a plain DataFrame, with the file's own cells in each column that is unchanged."""
    source = rows._source if isinstance(rows, Table) else None
    table = pd.DataFrame(rows).copy(deep=False)
    if source is None:
        return table, Options()
    if not source.cells.index.is_unique:  # as `index_col` may make it, so rows cannot be matched
        return table, source.options
    for place, (name, column) in enumerate(rows.items()):
        if name in source.cells and column.equals(source.shown[name].reindex(table.index)):
            table.isetitem(place, source.cells[name].reindex(table.index))
    return table, source.options
