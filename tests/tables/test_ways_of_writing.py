"""One known table, written in many ordinary ways: the right predictions, or a `TableError`."""

import csv
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from sklearn.linear_model import LinearRegression

from helpers.tables import TableError, read_table, sort_columns, tidy

CHOICES = {
    "separator": [",", ";", "\t", "xlsx"],
    "marks": [(".", ""), (".", ","), (",", ""), (",", "."), (",", " ")],
    "money": ["{}", "${}", "{} €"],
    "mass": ["{}", "{} kg"],
    "percent": [True, False],
    "date": ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"],
}


@dataclass
class Way:
    separator: str
    marks: tuple
    money: str
    mass: str
    percent: bool
    date: str

    def digits(self, value, places):
        decimal, thousands = self.marks
        return f"{value:,.{places}f}".translate({ord("."): decimal, ord(","): thousands})

    def cells(self, row):
        if self.separator == "xlsx":
            return list(row)
        return [
            self.money.format(self.digits(row.price, 0)),
            self.mass.format(self.digits(row.mass, 3)),
            self.digits(100 * row.share, 1) + "%" if self.percent else self.digits(row.share, 3),
            row.day.strftime(self.date),
            row.rooms,
            self.digits(row.y, 2),
        ]

    def write(self, table, stem):
        rows = [list(table), *map(self.cells, table.itertuples(index=False))]
        if self.separator != "xlsx":
            with stem.with_suffix(".csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, delimiter=self.separator).writerows(rows)
            return stem.with_suffix(".csv")
        book = Workbook()
        for row in rows:
            book.active.append(row)
        for cell in book.active["C"][1:] if self.percent else []:
            cell.number_format = "0.0%"
        book.save(stem.with_suffix(".xlsx"))
        return stem.with_suffix(".xlsx")

    def options(self):
        """What a student would answer, if asked."""
        return {"decimal": self.marks[0], "dayfirst": not self.date.startswith("%m")}


def any_way(rng):
    return Way(**{key: ways[rng.integers(len(ways))] for key, ways in CHOICES.items()})


def known_table(rng, m):
    return pd.DataFrame(
        {
            "price": rng.integers(200, 5000, m),
            "mass": rng.uniform(1, 9, m).round(3),
            "share": rng.uniform(0.02, 1, m).round(3),
            "day": pd.to_datetime(rng.integers(0, 900, m), unit="D", origin="2020"),
            "rooms": np.resize(["2 beds", "3 beds", "Studio"], m),
            "y": rng.normal(0, 900, m).round(2),
        }
    )


def design(table):
    """The features of a known table, or of a tidy one, as a matrix."""
    day = table["day"]
    if day.dtype.kind == "M":
        day = 2000 + (day - pd.Timestamp("2000")).dt.days / 365.2425
    rooms = [table["rooms"].str.lower() == level for level in ("2 beds", "3 beds")]
    return np.column_stack([table["price"], table["mass"], table["share"], day, *rooms])


def predictions(training, new, options, new_options):
    X, y, kinds = sort_columns(read_table(training, **options), "y", None, "number")
    model = LinearRegression().fit(design(tidy(X, kinds)), y)
    return model.predict(design(tidy(read_table(new, **new_options), kinds)))


def test_train_on_one_way_and_predict_on_another(rng, tmp_path):
    table, new = known_table(rng, 30), known_table(rng, 2)
    expected = LinearRegression().fit(design(table), table["y"]).predict(design(new))
    for _ in range(5):
        first, second = any_way(rng), any_way(rng)
        training = first.write(table, tmp_path / "training")
        try:
            found = predictions(training, second.write(new, tmp_path / "new"), {}, {})
        except TableError:
            continue
        # Nothing can show that two dates, both in the first 12 days, have changed their order.
        if {first.date[:2], second.date[:2]} != {"%d", "%m"} or new["day"].dt.day.max() > 12:
            assert found == pytest.approx(expected, rel=1e-6)


def test_with_its_options_every_way_is_read(rng, tmp_path):
    table, new = known_table(rng, 30), known_table(rng, 3)
    expected = LinearRegression().fit(design(table), table["y"]).predict(design(new))
    first, second = any_way(rng), any_way(rng)
    second.money, second.mass = first.money, first.mass
    if first.separator == "xlsx":  # its numbers have no unit
        second.mass = "{}"
    second.percent = first.percent
    files = first.write(table, tmp_path / "training"), second.write(new, tmp_path / "new")
    assert predictions(*files, first.options(), second.options()) == pytest.approx(expected)


def test_a_row_alone_gives_what_it_gives_in_a_larger_file(rng, tmp_path):
    table, way = known_table(rng, 30), any_way(rng)
    training = read_table(way.write(table, tmp_path / "training"), **way.options())
    kinds = sort_columns(training, "y", None, "number")[2]
    whole = tidy(read_table(way.write(table, tmp_path / "new")), kinds)
    assert design(whole) == pytest.approx(design(table))
    for i in range(4):
        alone = tidy(read_table(way.write(table[i : i + 1], tmp_path / "new")), kinds)
        assert alone.iloc[0].tolist() == whole.iloc[i].tolist()
