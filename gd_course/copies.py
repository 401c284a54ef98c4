"""A student's copy of one file: making it, telling if it was edited, and keeping what was run."""

import ast
import hashlib
import json
from pathlib import Path

from gd_course.editions import translate_notebook
from gd_course.translation import LANGUAGES

EDITS = ("slideshow", "tags", "nbgrader")  # the cell metadata whose change counts as an edit
OUR_METADATA = {*EDITS, "mystnb", "deletable", "editable"}
UNREADABLE = OSError, ValueError, LookupError, TypeError, AttributeError


def for_students(original: Path, language: str) -> bytes:
    """A file's content. Lessons lose their outputs, which would answer every prediction."""
    if original.suffix != ".ipynb":
        return original.read_bytes()
    notebook = json.loads(original.read_bytes())
    translate_notebook(notebook, language)
    if original.parent.name != "solutions":
        for cell in _code_cells(notebook):
            cell.update(outputs=[], execution_count=None)
    return _written(notebook)


def fingerprint(content: bytes, path: Path) -> str:
    """Changes when someone edits the file, but not when they only run and save a notebook."""
    if path.suffix == ".ipynb":
        cells = [
            [cell["cell_type"], "".join(cell["source"]), cell.get("attachments") or None]
            + [cell["metadata"].get(key) or None for key in EDITS]
            for cell in json.loads(content)["cells"]
            if not _is_blank(cell)  # Shift + Enter on the last cell adds an empty one
        ]
        content = json.dumps(cells, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()


def fingerprint_of(path: Path) -> str:
    try:
        return fingerprint(path.read_bytes(), path)
    except UNREADABLE:
        return "unreadable, so not ours"


def language_of(path: Path) -> str | None:
    """The language of a notebook. Other files have none."""
    if path.suffix != ".ipynb":
        return None
    try:
        return json.loads(path.read_bytes())["metadata"].get("gd_language", "en")
    except UNREADABLE:
        return None


def was_run(path: Path) -> bool:
    return any(cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"])


def keeping_results(original: Path, language: str, copy: Path) -> bytes:
    """`for_students`, with the old copy's metadata, and its outputs where the code is unchanged."""
    content = for_students(original, language)
    if original.suffix != ".ipynb" or not copy.exists():
        return content
    old, new = json.loads(copy.read_bytes()), json.loads(content)
    editions = [json.loads(for_students(original, name)) for name in LANGUAGES]
    _keep_metadata(old, new)
    _keep_outputs(old, new, editions)
    if old["cells"] and _is_blank(old["cells"][-1]) and not _is_blank(new["cells"][-1]):
        new["cells"].append(old["cells"][-1])
    return _written(new)


def _keep_metadata(old: dict, new: dict) -> None:
    old["metadata"].pop("gd_language", None)
    new["metadata"] |= old["metadata"]
    by_id = {cell["id"]: cell["metadata"] for cell in old["cells"] if "id" in cell}
    for cell in new["cells"]:
        theirs = by_id.get(cell.get("id"), {})
        cell["metadata"] |= {key: theirs[key] for key in theirs.keys() - OUR_METADATA}


def _keep_outputs(old: dict, new: dict, editions: list[dict]) -> None:
    """A cell's code is unchanged if it is today's code in any language."""
    unmatched = [(_code(cell), cell) for cell in _code_cells(old)]
    for cell, *translations in zip(_code_cells(new), *map(_code_cells, editions)):
        same_code = set(map(_code, translations))
        match = next((pair for pair in unmatched if pair[0] in same_code), None)
        if match:
            unmatched.remove(match)
            if not cell["outputs"]:  # a solution brings its own
                cell["outputs"] = match[1].get("outputs", [])
                cell["execution_count"] = match[1].get("execution_count")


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
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
