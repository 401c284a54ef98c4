"""A student's course folder: filling it, and bringing it up to date without losing any work."""

import hashlib
import json
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from gd_course.editions import translate_notebook
from gd_course.files import write_whole
from gd_course.record import RECORD, enclosing_course, originals, read_record

FIRST_LESSON = "00_start_here.ipynb"


def update(folder: Path, solutions: bool = False, language: str | None = None) -> Iterator[str]:
    """Copy what `folder` lacks, and deliver corrections. Yield a line for each thing to know."""
    record, copied = read_record(folder), 0
    delivered, language = record["files"], language or record["language"]
    patterns = ["*.ipynb", "rise.css", "images/*.gif", "exercises/*.ipynb"]
    patterns += ["solutions/*.ipynb"] * (solutions or (folder / "solutions").is_dir())
    folder.mkdir(parents=True, exist_ok=True)
    for original in (path for pattern in patterns for path in sorted(originals().glob(pattern))):
        name = original.relative_to(originals()).as_posix()
        target, content = folder / name, _for_students(original, language)
        newest, last = fingerprint(content, target), delivered.get(name)
        if not os.path.lexists(target):
            write_whole(target, content)
            copied += 1
        elif newest not in (last, _fingerprint_of(target)):
            # The first place that holds nothing, or nothing but what we put there.
            places = (_beside(target, number) for number in count())
            place = next(
                path
                for path in places
                if not os.path.lexists(path) or _fingerprint_of(path) in (last, newest)
            )
            write_whole(place, content)
            if place == target:
                yield f"Updated {name}"
            else:
                yield f"Kept your {name}; the new version is beside it, as {place.name}"
        if (last, record["language"]) != (newest, language):
            delivered[name], record["language"] = newest, language
            write_whole(folder / RECORD, json.dumps({"format": 2} | record, indent=1).encode())
    yield f"Copied {copied} files into {folder}" if copied else f"{folder} is up to date."


def fetch_solutions() -> None:
    """Copy the worked solutions into the course folder that this notebook is in."""
    if Path.cwd().resolve().is_relative_to(originals()):
        print("The solutions are already here, in", originals() / "solutions")
    elif folder := enclosing_course():
        print(*update(folder, solutions=True), sep="\n")
    else:
        raise FileNotFoundError("This notebook is not in a folder that gd-course made.")


def fingerprint(content: bytes, path: Path) -> str:
    """Changes when someone edits the file, but not when they only run and save a notebook."""
    if path.suffix == ".ipynb":
        cells = [
            [cell["cell_type"], "".join(cell["source"]), cell.get("attachments") or None]
            + [cell["metadata"].get(key) or None for key in ("slideshow", "tags", "nbgrader")]
            for cell in json.loads(content)["cells"]
            if "".join(cell["source"]).strip()  # Shift + Enter on the last cell adds an empty one
        ]
        content = json.dumps(cells, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()


def _fingerprint_of(path: Path) -> str:
    try:
        return fingerprint(path.read_bytes(), path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return "unreadable, so not ours"


def _beside(path: Path, number: int) -> Path:
    """The path itself, then "name (new)", "name (new 2)", ..."""
    return path.with_stem(path.stem + {0: "", 1: " (new)"}.get(number, f" (new {number})"))


def _for_students(original: Path, language: str) -> bytes:
    """A file's content. Lessons lose their outputs, which would answer every prediction."""
    if original.suffix != ".ipynb":
        return original.read_bytes()
    notebook = json.loads(original.read_bytes())
    translate_notebook(notebook, language)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and original.parent.name != "solutions":
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
