"""A fitted pipeline's numbers, written for a reader."""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline


def plain(number: float, digits: int = 4) -> str:
    """A rounded number with no exponent: 22,070 and not 2.207e+04."""
    whole, _, fraction = np.format_float_positional(number, digits, fractional=False).partition(".")
    whole = f"{float(whole):,.0f}" if abs(number) >= 10_000 else whole
    return f"{whole}.{fraction}".rstrip("0").rstrip(".")


def coefficients(pipeline: Pipeline) -> pd.DataFrame:
    """The coefficients of lesson 08's pipeline, with each category against its first level.

    For classes, each column is the lead of one class over the first.
    """
    columns, model = pipeline[-2], pipeline[-1]
    weights, bias = np.atleast_2d(model.coef_), np.atleast_1d(model.intercept_)
    names = pd.Index(["coefficient"])
    if hasattr(model, "classes_"):
        weights, bias = weights[1:] - weights[0], bias[1:] - bias[0]
        names = pd.Index([f"lead of {c} over {model.classes_[0]}" for c in model.classes_[1:]])
    remaining, rows = iter(weights.T), {}
    for _, step, features in columns.transformers_:
        encoder = step[-1] if isinstance(step, Pipeline) else None
        for i, feature in enumerate(features if step != "drop" else []):
            if encoder is None:
                rows[feature] = next(remaining)
                continue
            rare = encoder.infrequent_categories_[i]
            rare = set() if rare is None else set(rare)
            first, *others = [c for c in encoder.categories_[i] if c not in rare] + [
                "other"
            ] * bool(rare)
            bias = bias + (reference := next(remaining))
            rows |= {
                f"{feature}: {level} against {first}": next(remaining) - reference
                for level in others
            }
    return pd.DataFrame([bias, *rows.values()], ["(intercept)", *rows], names)
