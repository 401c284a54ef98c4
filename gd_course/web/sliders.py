"""Running a notebook, and turning each of its explorers into sliders that need no kernel."""

import json
import os
import re
from html import escape
from itertools import product
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_output

from gd_course.commands import ONE_THREAD
from gd_course.language.editions import translate_notebook

WIDGET = "application/vnd.jupyter.widget-view+json"


def run(path: Path, frames: Path, language: str = "") -> NotebookNode:
    """The notebook with fresh outputs. Its explorers' pictures go into folders under `frames`.

    With no `language`, it runs in that of its course folder.
    """
    source = json.loads(nbformat.writes(nbformat.read(path, 4)))
    translate_notebook(source, language or "en", path.stem)
    notebook = nbformat.reads(json.dumps(source), 4)
    client = NotebookClient(
        notebook,
        timeout=300,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )
    with client.setup_kernel(env=os.environ | ONE_THREAD | {"GD_LANGUAGE": language}):
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
            for number, output in enumerate(explorers(cell)):
                folder = frames.resolve() / f"{index}-{number}"
                mentioned = numbers_near(notebook.cells, index)
                _save_frames(client, output.data[WIDGET]["model_id"], folder, mentioned)
                output.metadata.gd_explorer = str(folder)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = _without_widgets(cell.outputs, client.widget_state)
        _for_readers(cell)
    return notebook


def _for_readers(cell: NotebookNode) -> None:
    """Rewrite what only JupyterLab understands: tasks, folded code and pasted pictures."""
    tags = cell.metadata.get("tags", [])
    if "your-turn" in tags:
        cell.get("outputs", []).clear()  # they only say "not attempted yet"
    if "answer" in tags and cell.cell_type == "code":
        cell.source = re.sub(r"\A#.*\n", "", cell.source)  # the label of JupyterLab's fold
    elif cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata.tags = sorted({*tags, "hide-input"})
    for name, formats in cell.pop("attachments", {}).items():
        for (kind, data), spelling in product(formats.items(), [name, quote(name)]):
            address = f"data:{kind};base64,{''.join(str(data).split())}"
            cell.source = cell.source.replace(f"attachment:{spelling}", address)


def _without_widgets(outputs: list, models: dict[str, dict]) -> list[NotebookNode]:
    """Any widget but an explorer needs a kernel, so keep what it shows at its first position."""
    kept = []
    for output in map(nbformat.from_dict, outputs):
        widget = output.get("data", {}).pop(WIDGET, None)
        if widget and not output.metadata.get("gd_explorer"):
            kept += _first_position(widget["model_id"], models)
        else:
            kept.append(output)
    return kept


def _first_position(widget: str, models: dict[str, dict]) -> list[NotebookNode]:
    model = models.get(widget.removeprefix("IPY_MODEL_"), {})
    if "children" in model:
        return [output for child in model["children"] for output in _first_position(child, models)]
    if "outputs" in model:
        return _without_widgets(model["outputs"], models)
    value = model.get("value", "")
    if isinstance(model.get("index"), int):  # a list of choices
        value = model["_options_labels"][model["index"]]
    words = f"{model.get('description', '')} {value}".strip()
    return [new_output("stream", text=words)] if words else []


def numbers_near(cells: list[NotebookNode], index: int) -> list[float]:
    """The numbers in the prose on either side of a cell: its Play, and what to notice."""
    before = [cell.source for cell in cells[:index] if cell.cell_type == "markdown"]
    after = [cell.source for cell in cells[index:] if cell.cell_type == "markdown"]
    prose = " ".join(before[-1:] + after[:1]).replace("−", "-")
    prose = re.sub(r"(?<=\d),(?=\d{3}\b)", "", prose)  # 1,000
    return sorted({float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", prose)})


def put_in(notebook: NotebookNode, page_folder: Path) -> None:
    """Replace each explorer by HTML that explorer.js brings to life, for a page in this folder."""
    for cell in notebook.cells:
        for output in explorers(cell):
            folder = Path(output.metadata.gd_explorer)
            address = Path(os.path.relpath(folder, page_folder.resolve())).as_posix()
            frames = json.loads((folder / "frames.json").read_bytes())
            output.data = {"text/html": _html(frames, address)}


def explorers(cell: NotebookNode) -> list[NotebookNode]:
    outputs = cell.get("outputs", [])
    return [output for output in outputs if output.get("metadata", {}).get("gd_explorer")]


def _save_frames(client: NotebookClient, widget: str, folder: Path, mentioned: list) -> None:
    assert client.kc is not None
    code = "import gd_course.web.frames\n"
    code += f"gd_course.web.frames.save({widget!r}, {str(folder)!r}, {mentioned})"
    reply = client.wait_for_reply(client.kc.execute(code, silent=True))
    if reply and reply["content"]["status"] != "ok":
        raise ValueError(f"an explorer fails at some position: {reply['content']['evalue']}")


def _html(frames: dict, address: str) -> str:
    number, labels = 0, []
    for control in frames["controls"]:
        count, first = len(control["labels"]), control["first"]
        name = escape(control["name"])
        number = number * count + first
        if control["checkbox"]:
            checked = " checked" if first else ""
            labels.append(f'<label><input type="checkbox"{checked}> {name}</label>')
        else:
            slider = f'<input type="range" max="{count - 1}" value="{first}" aria-label="{name}">'
            labels.append(f"<label>{name} {slider} <output></output></label>")
    width, height = frames["size"]
    caption = escape(frames["captions"][number])
    data = escape(json.dumps(frames | {"address": quote(address)}))
    return (
        f'<div class="explorer tex2jax_ignore" data-frames="{data}" data-prevent-swipe>'
        f'<img src="{quote(address)}/{number}.png" width="{width}" height="{height}" '
        f'alt="{caption}"><p class="explorer-caption" aria-live="polite">{caption}</p>'
        f'<div class="explorer-controls">{"".join(labels)}</div></div>'
    )
