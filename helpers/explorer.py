"""A picture with controls. The lessons' five are in `widgets.py`."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

Draw = Callable[..., tuple[str, Sequence[Artist]]]


class Explorer(ipywidgets.VBox):
    """Calls `draw(**values)` whenever a control moves, and shows its caption and its artists.

    Whatever is in `figure` beforehand is rendered only once, which keeps a redraw quick.
    """

    def __init__(self, figure: Figure, draw: Draw, **controls: Any) -> None:
        self.draw, self.controls = draw, controls
        self.canvas = FigureCanvasAgg(figure)
        self.canvas.draw()
        self.backdrop = self.canvas.copy_from_bbox(figure.bbox)
        self.picture = ipywidgets.Image(format="png")
        for control in controls.values():
            control.style.description_width = "initial"
            control.observe(self.redraw, "value")
        row = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.picture], layout={"max_width": "1050px"})
        self.redraw()

    def redraw(self, _change: object = None) -> None:
        """Lay the moving parts over the backdrop."""
        figure = self.canvas.figure
        self.caption, artists = self.draw(**{k: c.value for k, c in self.controls.items()})
        self.canvas.restore_region(self.backdrop)
        for artist in [*artists, figure.text(0.5, 0.93, self.caption, ha="center", size=13)]:
            figure.draw_artist(artist)
            artist.remove()
        png = BytesIO()
        imsave(png, np.asarray(self.canvas.buffer_rgba()), pil_kwargs={"compress_level": 3})
        self.picture.value = png.getvalue()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live controls, and a still picture for wherever they cannot run."""
        still = {"image/png": bytes(self.picture.value), "text/plain": self.caption}
        return {**super()._repr_mimebundle_(**options), **still}
