"""A Jupyter server extension, turned on under `jupyter/`, that saves explorers as pictures.

Sliders die with their kernel. Left in a saved notebook, they would show tomorrow as "Error
displaying widget", in place of the picture that is stored beside them.
"""

from typing import Any


def keep_stills(notebook: dict) -> None:
    """Drop the live half of each of our explorers. Other widgets are none of our business."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("gd_explorer"):
                output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def _before_saving(model: dict, **_: Any) -> None:
    if model.get("type") == "notebook":
        keep_stills(model.get("content") or {})


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
