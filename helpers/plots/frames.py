"""A first look at a table."""

import pandas as pd
from pandas.api.types import is_float_dtype

from helpers.plots.style import COLOURS, labelled, panels


def columns(features: pd.DataFrame, target: pd.Series) -> None:
    """The target against the three features that follow it most closely.

    A target that is not stored as floats is taken for a class.
    """
    target = target.sort_values()
    if not is_float_dtype(target):
        target = target.astype(str)
    outcomes = pd.get_dummies(target.to_frame(), dtype=float)
    correlations = pd.concat([features, outcomes], axis=1).corr().to_numpy()
    count = features.shape[1]
    closeness = pd.DataFrame(correlations[:count, count:], features.columns).abs().max(axis=1)
    shown = closeness.sort_values(ascending=False).index[:3]
    for ax, name in zip(panels(len(shown)), shown):
        labelled(ax, str(name), str(target.name))
        ax.scatter(features.loc[target.index, name], target, color=COLOURS[0], s=16, alpha=0.4)
        ax.margins(y=0.12)
        ax.label_outer()
