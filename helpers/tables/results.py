"""A table's and a fitted pipeline's numbers, written for a reader."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder

from helpers._course import _
from helpers.tables.columns import tidy
from helpers.tables.readings import DAYS_IN_YEAR


def plain(number: float, digits: int = 4) -> str:
    """A rounded number with no exponent: 22,070 and not 2.207e+04."""
    whole, _, fraction = np.format_float_positional(number, digits, fractional=False).partition(".")
    whole = f"{float(whole):,.0f}" if abs(number) >= 10_000 else whole
    return f"{whole}.{fraction}".rstrip("0").rstrip(".")


def print_ranges(rows: pd.DataFrame, y: pd.Series, kinds: Mapping[Hashable, str]) -> None:
    """The smallest and largest value of each number and date, and of a target that is a number."""
    clean = tidy(rows, kinds)
    columns = [(clean[str(name)], kind) for name, kind in kinds.items() if kind != "category"]
    if y.dtype.kind == "f":
        columns.append((y, "number"))
    for values, kind in columns:
        if values.count():
            low, high = map(_day if kind == "date" else plain, [values.min(), values.max()])
            print(f"  {values.name!s:22}", _("from {low} to {high}").format(low=low, high=high))


def _day(years: float) -> str:
    days = round((years - 2000) * DAYS_IN_YEAR, 5)
    return str(np.datetime64("2000-01-01") + int(np.floor(days)))


def coefficients(pipeline: Pipeline) -> pd.DataFrame:
    """The coefficients of lesson 08's pipeline, with each level against its feature's first.

    For classes, each column is the log-odds of one class against the first.
    """
    prepare, model = pipeline[-2], pipeline[-1]
    weights, bias = np.atleast_2d(model.coef_), np.atleast_1d(model.intercept_)
    names = pd.Index([_("coefficient")])
    if hasattr(model, "classes_"):
        weights, bias = weights[1:] - weights[0], bias[1:] - bias[0]
        title = _("log-odds against {first}").format(first=model.classes_[0])
        names = pd.Index(model.classes_[1:], name=title)
    remaining, rows = iter(weights.T), {}
    for _name, step, features in prepare.transformers_:
        if isinstance(step, Pipeline):
            for i, feature in enumerate(features):
                first, *others = _levels(step[-1], i)
                reference = next(remaining)
                bias = bias + reference
                for level in others:
                    label = _("{feature}: {level} against {first}")
                    label = label.format(feature=feature, level=level, first=first)
                    rows[label] = next(remaining) - reference
        elif step != "drop":
            rows |= {feature: next(remaining) for feature in features}
    return pd.DataFrame([bias, *rows.values()], [_("(intercept)"), *rows], names)


def _levels(encoder: OneHotEncoder, i: int) -> list[str]:
    """The names of the one-hot columns of feature i. Its rare levels share the last."""
    levels, rare = list(encoder.categories_[i]), encoder.infrequent_categories_[i]
    if rare is None:
        return levels
    pooled = set(rare)
    return [*(level for level in levels if level not in pooled), _("(other)")]
