"""Which files under notebooks/ belong to the course. `gd-course` and the build both ask here."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote


def course_files(notebooks: Path) -> list[Path]:
    """The files that students get. A stray file, such as a private table, is not among them."""
    present = present_files(notebooks)
    packed = notebooks.parent.name == "gd_course" or (notebooks.parent / "PKG-INFO").exists()
    if packed:  # the choice was made when the package was built
        return present
    if tracked := _tracked(notebooks):
        return [path for path in present if path in tracked]
    return _mentioned(present)


def present_files(notebooks: Path) -> list[Path]:
    """Every file that is not hidden."""
    return [
        path
        for path in sorted(notebooks.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__")) for part in path.relative_to(notebooks).parts)
    ]


def _tracked(notebooks: Path) -> set[Path]:
    if not (notebooks.parent / ".git").exists() or not shutil.which("git"):
        return set()
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=notebooks, capture_output=True).stdout
    return {notebooks / name for name in listing.decode().split("\0") if name}


def _mentioned(present: list[Path]) -> list[Path]:
    """With no git, as in a ZIP download: the numbered notebooks, and every file that they name."""
    found = {path for path in present if path.match("[0-9][0-9]_*.ipynb")}
    unread = list(found)
    while unread:
        text = unquote(_source(unread.pop()))
        for path in present:
            if path not in found and path.name in text:
                found.add(path)
                unread.append(path)
    return sorted(found)


def _source(path: Path) -> str:
    if path.suffix != ".ipynb":
        return ""
    return "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
