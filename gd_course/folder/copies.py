"""A student's copy of one file: making it, telling if it was edited, and keeping what was run."""

import ast
import hashlib
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gd_course.folder import links
from gd_course.folder.files import write_whole
from gd_course.language.editions import translate_notebook
from gd_course.language.translation import LANGUAGES, speaking
from helpers._course import _

EDITS = ("slideshow", "tags", "nbgrader")  # the cell metadata whose change counts as an edit
OUR_METADATA = {*EDITS, "mystnb", "deletable", "editable"}
DAMAGED = "unreadable, so not ours"  # in place of a fingerprint


def for_students(original: Path, language: str, work: str = "") -> bytes:
    """A file's content. Lessons lose their outputs, which would answer every prediction.

    `work` is the name of the student's own copy in another language, if there is one.
    """
    if original.suffix != ".ipynb":
        return original.read_bytes()
    try:
        notebook = _notebook(original.read_bytes())
    except ValueError as error:
        message = _("the course's own copy, {path}, is damaged. Update the course, and try again.")
        raise ValueError(message.format(path=original)) from error
    translate_notebook(notebook, language, original.stem)
    if original.parent.name != "solutions":
        for cell in _code_cells(notebook):
            cell.update(outputs=[], execution_count=None)
    if work:
        notebook["cells"].insert(1, _pointer_to(work, language))
    return _written(notebook)


def fingerprint(content: bytes, path: Path) -> str:
    """Changes when someone edits the file, but not when they only run and save a notebook."""
    if path.suffix == ".ipynb":
        cells = [
            [cell["cell_type"], links.untagged("".join(cell["source"]))]
            + [cell.get("attachments") or None]
            + [cell["metadata"].get(key) or None for key in EDITS]
            for cell in _notebook(content)["cells"]
            if not _is_blank(cell)  # Shift + Enter on the last cell adds an empty one
        ]
        content = json.dumps(cells, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()


def fingerprint_of(path: Path) -> str:
    try:
        return fingerprint(path.read_bytes(), path)
    except (OSError, ValueError):
        return DAMAGED


def language_of(path: Path) -> str | None:
    """The language of a notebook. Other files have none."""
    try:
        return str(_notebook(path.read_bytes())["metadata"].get("gd_language", "en"))
    except (OSError, ValueError):
        return None


def was_run(path: Path) -> bool:
    return any(cell.get("outputs") for cell in _notebook(path.read_bytes())["cells"])


def keeping_results(content: bytes, original: Path, copy: Path) -> tuple[bytes, int]:
    """`content`, with the old copy's metadata, and its outputs where the code is unchanged.

    Also, how many cells lose their outputs.
    """
    if original.suffix != ".ipynb" or not copy.exists():
        return content, 0
    old, new = _notebook(copy.read_bytes()), json.loads(content)
    editions = [json.loads(for_students(original, name)) for name in LANGUAGES]
    _keep_metadata(old, new)
    lost = _keep_outputs(old, new, editions)
    if old["cells"] and _is_blank(old["cells"][-1]) and not _is_blank(new["cells"][-1]):
        new["cells"].append(old["cells"][-1])
    return _written(new), 0 if original.parent.name == "solutions" else lost


def redirect_links(copy: Path, homes: dict[Path, Path]) -> None:
    """Make an unedited copy link to the notebooks in its own language. It still counts as ours."""
    notebook, changed = _notebook(copy.read_bytes()), False
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if (new := links.redirected(source, copy, homes)) != source:
            cell["source"], changed = new.splitlines(keepends=True), True
    if changed:
        write_whole(copy, _written(notebook))


def _notebook(content: bytes) -> dict:
    """Raise ValueError unless this has the parts that Jupyter needs, and that we read."""
    match notebook := json.loads(content):
        case {"nbformat": 4, "metadata": dict(), "cells": list(cells)} if all(map(_is_cell, cells)):
            return notebook
    raise ValueError("not a notebook")


def _is_cell(cell: Any) -> bool:
    match cell:
        case {"cell_type": str(), "metadata": dict(), "source": str() | list() as source}:
            texts, outputs = [cell.get("id", ""), *source], cell.get("outputs", [])
            return all(isinstance(text, str) for text in texts) and isinstance(outputs, list)
    return False


def _pointer_to(work: str, language: str) -> dict:
    with speaking(language):
        words = _("> Your work in the other language is in [{name}]({link}).")
    source = words.format(name=work, link=quote(work))
    metadata = {"slideshow": {"slide_type": "skip"}}
    return {"cell_type": "markdown", "id": "your-work", "metadata": metadata, "source": [source]}


def _keep_metadata(old: dict, new: dict) -> None:
    old["metadata"].pop("gd_language", None)
    new["metadata"] |= old["metadata"]
    by_id = {cell["id"]: cell["metadata"] for cell in old["cells"] if "id" in cell}
    for cell in new["cells"]:
        theirs = by_id.get(cell.get("id"), {})
        cell["metadata"] |= {key: theirs[key] for key in theirs.keys() - OUR_METADATA}


def _keep_outputs(old: dict, new: dict, editions: list[dict]) -> int:
    """Code is unchanged if it is today's, in any language. Count the cells that lose outputs."""
    unmatched = [(_code(cell), cell) for cell in _code_cells(old)]
    for cell, *translations in zip(_code_cells(new), *map(_code_cells, editions)):
        same_code = set(map(_code, translations))
        match = next((pair for pair in unmatched if pair[0] in same_code), None)
        if match:
            unmatched.remove(match)
            if not cell["outputs"]:  # a solution brings its own
                cell["outputs"] = match[1].get("outputs", [])
                cell["execution_count"] = match[1].get("execution_count")
    return sum(bool(cell.get("outputs")) for _source, cell in unmatched)


def _code(cell: dict) -> str:
    """The code without its comments and layout."""
    source = "".join(cell["source"])
    try:
        return ast.unparse(ast.parse(source))
    except SyntaxError:  # such as a %magic
        return source


def _code_cells(notebook: dict) -> list[dict]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _is_blank(cell: dict) -> bool:
    return not "".join(cell["source"]).strip() and not cell.get("attachments")


def _written(notebook: dict) -> bytes:
    """As Jupyter writes it."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")  # an output may hold half of a surrogate pair
