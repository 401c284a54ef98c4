"""A first look at a table."""

import pandas as pd
from pandas.api.types import is_float_dtype

from helpers.plots.style import COLOURS, labelled, panels


def columns(features: pd.DataFrame, target: pd.Series) -> None:
    """The target against each of the first three features."""
    shown, target = features.columns[:3], target.sort_values()
    heights = target if is_float_dtype(target) else target.astype(str)
    for ax, name in zip(panels(len(shown)), shown):
        labelled(ax, str(name), str(target.name))
        ax.scatter(features.loc[target.index, name], heights, color=COLOURS[0], s=16, alpha=0.4)
        ax.margins(y=0.12)
        ax.label_outer()
