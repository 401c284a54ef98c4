"""From a table to features and a target. `sort_columns` decides, and `tidy` obeys."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from helpers._course import _
from helpers.tables import guesses
from helpers.tables.cells import TableError, loosely
from helpers.tables.deciding import kind_of, learn
from helpers.tables.readings import Category, Date, Number, Reading, without
from helpers.tables.table import Options, as_written
from helpers.tables.target import amounts, labels

MOST_COLUMNS, MOST_CELLS = 1000, 30_000_000
Kinds = dict[Hashable, Reading]  # each equals "number", "category" or "date"
Features = Sequence[Hashable] | Mapping[Hashable, str] | None


def sort_columns(
    table: pd.DataFrame, target: Hashable, features: Features, task: str
) -> tuple[pd.DataFrame, pd.Series, Kinds]:
    """The feature columns, the target, and how to read each feature. Prints its decisions.

    `features` is None to choose for you, a list of names, or a dict from name to kind.
    """
    if task not in ("number", "class"):
        raise TableError(_('TASK must be "number" or "class", not {task!r}.').format(task=task))
    table, options = as_written(table)
    if not table.index.is_unique:
        table.index = pd.RangeIndex(len(table), name=table.index.name)
    target = _find(table, target)
    chosen = _chosen(table, target, features)
    if task == "class":
        y, outcome = labels(table, target, options), _("classes")
    else:
        y, reading = amounts(table[target], options)
        outcome = _described(reading, table[target], y)
    rows = table.loc[y.index]
    kinds, values, reasons = _decide(rows, chosen, y, options, guess=features is None)

    message = _("Kept {kept} rows; dropped {dropped} with no target.")
    print(message.format(kept=len(y), dropped=len(table) - len(y)))
    for name in chosen:
        if name in reasons:
            verdict = _("left out: {why}").format(why=reasons[name])
        else:
            verdict = _described(kinds[name], rows[name], values[name])
            if missing := values[name].isna().sum():
                verdict += _(" (missing: {count})").format(count=missing)
        print(f"  {name!s:<22} {verdict}")
    print(f"  {target!s:<22}", _("the target: {kind}").format(kind=outcome))
    if unnamed := [name for name in table if name != target and name not in chosen]:
        print(_("Left out, as not in FEATURES: {names}").format(names=unnamed))
    _require_size(kinds, len(y))
    _report_copies(rows, [target, *kinds])

    # Plain numbers are read now, to save time. Every other cell stays as it was written.
    plain = [name for name, kind in kinds.items() if isinstance(kind, Number) and not kind.unit]
    return pd.DataFrame({c: values[c] if c in plain else rows[c] for c in kinds}), y, kinds


def tidy(rows: Any, kinds: Mapping[Hashable, str]) -> pd.DataFrame:
    """Raw rows, with numbers and dates as floats, levels as words, and missing values as NaN.

    It reads each cell as `kinds` says, or refuses it. It learns nothing, so it cannot leak.
    """
    rows, options = as_written(rows)
    present = set(map(loosely, rows))
    if absent := [name for name in kinds if loosely(name) not in present]:
        message = _(
            "These rows need the columns {absent}, but have {columns}. A missing value may be None."
        )
        raise TableError(message.format(absent=absent, columns=list(rows.columns)[:60]))
    columns = {}
    for name, kind in kinds.items():
        cells = without(rows[_find(rows, name)], options.missing_in(name))
        reading = kind if isinstance(kind, Reading) else learn(cells, kind, options)
        columns[str(name)] = reading.told(options).read(cells)
        if isinstance(reading, Category):
            _report_new_levels(columns[str(name)], reading)
    return pd.DataFrame(columns)


def choose_columns(
    table: pd.DataFrame, target: Hashable, features: Features, classes: bool
) -> tuple[pd.DataFrame, pd.Series]:
    """`sort_columns` and `tidy`, for a model with no imputer: incomplete rows are dropped."""
    raw, y, kinds = sort_columns(table, target, features, "class" if classes else "number")
    X = tidy(raw, kinds)
    complete = X.notna().all(axis=1).to_numpy()
    print(_("Dropped {count} more rows with missing values.").format(count=sum(~complete)))
    if not complete.any():
        raise TableError(_("No row is complete. Leave out the columns with missing values."))
    return X[complete], y[complete]


def require_enough_rows(y: pd.Series, classes: bool) -> None:
    """Refuse a table that is too small to be split, and then split again into folds."""
    if len(y) < 10 or (classes and sum(y.value_counts() >= 4) < 2):
        raise TableError(_("Too few rows: we need 10. At least two classes need 4 rows each."))


def _find(table: pd.DataFrame, name: Hashable) -> Hashable:
    matches = [c for c in table if c == name] or [c for c in table if loosely(c) == loosely(name)]
    if len(matches) == 1:
        return matches[0]
    message = _("No single column is called {name!r}. The columns are {columns}.")
    message = message.format(name=name, columns=list(table.columns)[:60])
    for above, row in enumerate(table[:20].to_numpy(), start=1):
        if loosely(name) in map(loosely, row):
            advice = _(
                "That name is lower in the file. Skip the lines above it, as in skiprows={count}."
            )
            raise TableError(f"{message} {advice.format(count=above)}")
    raise TableError(message)


def _chosen(table: pd.DataFrame, target: Hashable, features: Features) -> dict[Hashable, str]:
    """The features to consider, each with the kind that was asked for, or ""."""
    if features is None:
        return {name: "" for name in table if name != target}
    if not isinstance(features, Mapping):
        features = dict.fromkeys([features] if isinstance(features, str) else features, "")
    chosen = {_find(table, name): kind for name, kind in features.items()}
    if target in chosen:
        raise TableError(_("Leave the target {name!r} out of FEATURES.").format(name=target))
    return chosen


def _decide(
    rows: pd.DataFrame, chosen: dict[Hashable, str], y: pd.Series, options: Options, guess: bool
) -> tuple[Kinds, dict[Hashable, pd.Series], dict[Hashable, str]]:
    """The features' readings and values, and the reason for each column that is left out."""
    kinds, values, reasons, troubles = {}, {}, {}, {}
    for name, kind in chosen.items():
        cells = without(rows[name], options.missing_in(name))
        if guess and guesses.is_id(cells):
            reasons[name] = _("it is an id")
            continue
        try:
            kinds[name] = learn(cells, kind or kind_of(cells), options)
        except TableError as error:
            troubles[name] = error.args[0]
            continue
        values[name] = kinds[name].read(cells)
        if guess and (reason := guesses.reason_to_leave(values[name], kinds[name], y)):
            reasons[name] = reason
    kept = {name: kind for name, kind in kinds.items() if name not in reasons}
    if troubles:
        raise TableError("\n".join([*troubles.values(), _ways_round(kept, list(troubles))]))
    if not kept:  # with no other feature, 1, 2, 3, ... must be the x
        kept = {c: kinds[c] for c in kinds if reasons[c] == _("it numbers the rows")}
    return kept, values, {name: why for name, why in reasons.items() if name not in kept}


def _ways_round(kept: Kinds, troublesome: list) -> str:
    message = _(
        "Or leave such a column out of FEATURES. Or, if its cells are levels, set "
        "FEATURES = {features}."
    )
    features = {name: str(kind) for name, kind in kept.items()}
    return message.format(features=features | dict.fromkeys(troublesome, "category"))


def _described(reading: Reading, cells: pd.Series, values: pd.Series) -> str:
    if isinstance(reading, Number) and reading.unit:
        row = values.abs().idxmax()
        return _("number ({cell} is {value:.12g})").format(cell=str(cells[row]), value=values[row])
    if isinstance(reading, Date) and reading.dayfirst is not None:
        return _("date, day first") if reading.dayfirst else _("date, month first")
    return {"number": _("number"), "category": _("category"), "date": _("date")}[reading]


def _report_copies(rows: pd.DataFrame, used: list[Hashable]) -> None:
    """Count the rows that repeat others in everything but an id of their own."""
    ids = [name for name in rows if name not in used and rows[name].dropna().is_unique]
    if (copies := rows.drop(columns=ids).duplicated().sum()) > len(rows) / 20:
        message = _(
            "{count} rows repeat earlier ones, apart from any id. If they are copies, delete "
            "them: they leak into the test set, and flatter the score."
        )
        print(message.format(count=copies))


def _report_new_levels(words: pd.Series, reading: Category) -> None:
    if new := sorted(set(words.dropna().unique()) - reading.levels):
        message = _(
            "Column {name!r} has levels that training never saw, so they say nothing: {levels}"
        )
        print(message.format(name=words.name, levels=new[:10]))


def _require_size(kinds: Kinds, rows: int) -> None:
    levels = [len(kind.levels) if isinstance(kind, Category) else 1 for kind in kinds.values()]
    width = sum(min(count, guesses.MOST_LEVELS) for count in levels)
    if not width or not rows:
        raise TableError(_("There is nothing to learn from. Name some columns in FEATURES."))
    if width > MOST_COLUMNS or width * rows > MOST_CELLS:
        message = _(
            "{rows:,} rows of {width:,} encoded columns are too many. The limits are {most:,} "
            "columns and {cells:,} cells. Choose fewer FEATURES, or give the option nrows=..."
        )
        raise TableError(
            message.format(rows=rows, width=width, most=MOST_COLUMNS, cells=MOST_CELLS)
        )
