import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import plots


def test_every_example_is_drawn_or_counted_in_a_note():
    x = np.arange(6000.0)
    plots.columns(pd.DataFrame({"x": np.where(x < 7, np.nan, x)}), pd.Series(x, name="y"))
    (ax,) = plt.gcf().axes
    assert len(ax.collections[0].get_offsets()) == 5993
    assert [note.get_text() for note in ax.texts] == ["not drawn: 7 with a missing value"]


def test_pooled_levels_say_how_many_they_are():
    plots.columns(pd.DataFrame({"x": list("abcdefghijkl")}), pd.Series(np.arange(12.0), name="y"))
    assert "(5 others)" in [label.get_text() for label in plt.gca().get_yticklabels()]


def test_a_feature_does_not_come_first_for_having_few_values():
    rng = np.random.default_rng(0)
    x = rng.normal(size=500)
    y = pd.Series(x + 2 * rng.normal(size=500), name="y")
    plots.columns(pd.DataFrame({"sparse": rng.normal(size=12)}).reindex(y.index).assign(x=x), y)
    assert [ax.get_xlabel() for ax in plt.gcf().axes] == ["x", "sparse"]
