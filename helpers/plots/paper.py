"""Our figures are dark on white, whatever style the student has chosen for their own.

matplotlib reads a default colour at the moment when it makes each part of a figure. So the
methods that make such parts run with its original colours.
"""

from typing import Any

import matplotlib
from matplotlib.axes import Axes

from helpers.plots.account import DescribedFigure

COLOURS = {key: value for key, value in matplotlib.rcParamsDefault.items() if "color" in key}
on_white: Any = matplotlib.rc_context(COLOURS)


class PaperAxes(Axes):
    annotate = on_white(Axes.annotate)
    text = on_white(Axes.text)
    legend = on_white(Axes.legend)


class Paper(DescribedFigure):
    text = on_white(DescribedFigure.text)
    legend = on_white(DescribedFigure.legend)
    colorbar = on_white(DescribedFigure.colorbar)
    draw = on_white(DescribedFigure.draw)

    @on_white
    def add_subplot(self, *place: Any, **options: Any) -> Any:
        if "projection" not in options:
            options["axes_class"] = PaperAxes
        ax = super().add_subplot(*place, **options)
        ax.tick_params(which="both", colors="black")
        return ax
