"""An explorer's picture at each position of its controls. This runs in the lesson's own kernel."""

import json
import math
from collections.abc import Collection
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
from PIL import Image

MOST_FRAMES, MOST_POSITIONS = 450, 60  # for one explorer, and for one slider


def save(widget_id: str, folder: str, mentioned: Collection[float]) -> None:
    """Write 0.png, 1.png, ..., with the last control changing fastest, and frames.json."""
    explorer = ipywidgets.widget_serialization["from_json"](f"IPY_MODEL_{widget_id}", None)
    positions = choose_positions(explorer.controls, mentioned)
    Path(folder).mkdir(parents=True, exist_ok=True)
    captions = []
    for number, values in enumerate(product(*positions.values())):
        picture = _with_few_colours(explorer.pixels(dict(zip(positions, values))))
        picture.save(Path(folder, f"{number}.png"))
        captions.append(explorer.caption)
    controls = [
        {
            "name": control.description,
            "checkbox": isinstance(control, ipywidgets.Checkbox),
            "labels": [_label(value) for value in positions[name]],
            "first": positions[name].index(_tidy(control.value)),
        }
        for name, control in explorer.controls.items()
    ]
    frames = {"controls": controls, "captions": captions, "size": picture.size}
    Path(folder, "frames.json").write_text(json.dumps(frames))


def choose_positions(controls: dict[str, Any], mentioned: Collection[float]) -> dict[str, list]:
    """Every position or, where those are too many, the finest grid that is within the limits."""
    for most in range(MOST_POSITIONS, 1, -1):
        positions = {name: _grid(control, most, mentioned) for name, control in controls.items()}
        if math.prod(map(len, positions.values())) <= MOST_FRAMES:
            break
    return positions


def _with_few_colours(pixels: np.ndarray) -> Image.Image:
    """A far smaller file. Merging colours would grey the paper, so that is put back to white."""
    picture = Image.fromarray(pixels[..., :3]).quantize(256, Image.Quantize.FASTOCTREE)
    palette = np.array(picture.getpalette(), np.uint8).reshape(-1, 3)
    palette[np.asarray(picture)[0, 0]] = 255
    picture.putpalette(palette.tobytes())
    return picture


def _grid(control: Any, most: int, mentioned: Collection[float]) -> list:
    """About `most` positions, with the first one and any that the lesson mentions."""
    every = _every_position(control)
    if len(every) <= most:
        return every
    if isinstance(control, ipywidgets.IntSlider) and len(every) > 10 * MOST_POSITIONS:
        spread = np.geomspace(1, len(every), most) - 1  # a count, whose small values matter most
    else:
        spread = np.linspace(0, len(every) - 1, most)
    kept = {every[round(place)] for place in spread} | {_tidy(control.value), *mentioned}
    return [value for value in every if value in kept]


def _every_position(control: Any) -> list:
    if isinstance(control, ipywidgets.Checkbox):
        return [False, True]
    if isinstance(control, ipywidgets.SelectionSlider):
        return [_tidy(option) for option in control.options]
    count = round((control.max - control.min) / control.step) + 1
    steps = [control.min + step * control.step for step in range(count)]
    return sorted({_tidy(value) for value in [*steps, control.value]})


def _tidy(value: Any) -> Any:
    """0.3, and not 0.30000000000000004."""
    return round(float(value), 12) + 0.0 if isinstance(value, float) else value


def _label(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
