"""A picture with controls. The lessons' explorers are in `widgets.py`."""

from collections.abc import Callable, Sequence
from html import escape
from io import BytesIO
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from helpers._course import N_, _
from helpers.plots.account import describe
from helpers.plots.paper import Paper
from helpers.plots.style import text

Drawing = tuple[str, Sequence[Artist]]  # a caption, and the parts that move
WIDGET = "application/vnd.jupyter.widget-view+json"
STILL = N_(
    "A saved picture. To get its sliders, run this cell in JupyterLab, after the cells above it."
)
FOOT = 55  # rows of pixels below the picture, where a still has its words


def backdrop(count: int) -> tuple[Figure, list[Axes]]:
    """A figure for an explorer, with `count` axes."""
    figure = Paper(figsize=(10.5, 4.2), dpi=100, facecolor="w")
    margins = {"left": 0.095, "right": 0.97, "bottom": 0.26, "top": 0.935, "wspace": 0.28}
    return figure, list(figure.subplots(1, count, squeeze=False, gridspec_kw=margins)[0])


class Explorer(ipywidgets.VBox):
    """Calls `draw(**values)` whenever a control moves, and shows its caption and its artists.

    Whatever is in `figure` beforehand is rendered only once, which keeps a redraw quick.
    """

    def __init__(self, figure: Figure, draw: Callable[..., Drawing], **controls: Any) -> None:
        self.draw, self.controls = draw, controls
        self.canvas = FigureCanvasAgg(figure)
        self.canvas.draw()
        self.backdrop = self.canvas.copy_from_bbox(figure.bbox)
        for ax in figure.axes:
            ax.set_autoscale_on(False)
        shrinking = {"min_height": "0", "object_fit": "contain", "object_position": "left"}
        self.picture = ipywidgets.Image(format="png", layout=shrinking)
        self.words = ipywidgets.HTML(layout={"flex": "none", "margin": "0"})
        for control in controls.values():
            control.style.description_width = "initial"
            control.observe(self.redraw, "value")
        wrapping = {"flex_flow": "row wrap", "flex": "none"}
        row = ipywidgets.HBox(list(controls.values()), layout=wrapping)
        # Shift + Enter puts the next cell in the middle of the window. This fits in the upper half.
        size = {"max_width": "1050px", "max_height": "max(294px, 50vh - 90px)"}
        super().__init__([self.picture, self.words, row], layout=size)
        self.redraw()

    def redraw(self, _change: object = None) -> None:
        """Show the picture and the caption for the controls' present positions."""
        self.picture.value = self._png()
        self.words.value = f'<b style="font-size: 1.15em">{escape(self.caption)}</b>'

    def pixels(self, positions: dict[str, Any], still: bool = False) -> np.ndarray:
        """Lay the moving parts over the backdrop. A `still` has its caption drawn too."""
        figure = self.canvas.figure
        with np.errstate(all="ignore"):  # a diverging run is there to be seen
            self.caption, artists = self.draw(**positions)
        words = []
        if still:
            self.account = "\n".join([self.caption, *describe(artists)])
            words.append(figure.text(0.5, 0.075, text(self.caption), ha="center", size=13))
            words.append(figure.text(0.5, 0.015, _(STILL), ha="center", size=11, color="#555"))
        self.canvas.restore_region(self.backdrop)
        for artist in [*artists, *words]:
            figure.draw_artist(artist)
            artist.remove()
        pixels = np.asarray(self.canvas.buffer_rgba())
        return pixels if still else pixels[:-FOOT]

    def _png(self, still: bool = False) -> bytes:
        positions = {name: control.value for name, control in self.controls.items()}
        png = BytesIO()
        imsave(png, self.pixels(positions, still), pil_kwargs={"compress_level": 3})
        return png.getvalue()

    _ipython_display_ = None  # ipywidgets 7 would show itself by this, and leave out the still

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        """The live controls, and a still picture for wherever they cannot run."""
        png = self._png(still=True)
        data = {
            WIDGET: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "image/png": png,
            "text/plain": f"{self.account}\n{self.canvas.figure!r}",
        }
        metadata = {"gd_explorer": True}  # by this, saving a notebook knows to keep only the still
        return data, metadata
