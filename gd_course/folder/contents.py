"""Which files belong to the course: those that git tracks. All that hands out files asks here."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote


def course_files(folder: Path, needs_git: bool = True) -> list[Path]:
    """The course's files in one of its folders. A private file is not among them.

    A clone that git cannot list is an error. Without `needs_git`, it counts as a ZIP download.
    """
    root = next((path for path in folder.parents if (path / "gd_course").is_dir()), folder.parent)
    present = present_files(folder)
    installed = (root / "gd_course" / "notebooks").is_dir()  # so the build made the choice
    if installed or not present:
        return present
    if tracked := _tracked(root):
        return [path for path in present if path in tracked]
    if needs_git and (root / ".git").exists():
        raise OSError(
            f"git lists no files in {root}, so private files cannot be told from the course's. "
            "Install git, and see that `git ls-files` works there."
        )
    if folder == root / "notebooks" and not (root / "PKG-INFO").exists():
        return _mentioned(present)
    return present


def present_files(folder: Path) -> list[Path]:
    """Every file that is not hidden."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
    ]


def copy_course_files(folder: Path, target: Path, needs_git: bool = False) -> None:
    for path in course_files(folder, needs_git):
        copy = target / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


@contextmanager
def clean_copy(folder: Path) -> Iterator[Path]:
    """A temporary copy, in which a notebook can neither read nor show a private file."""
    with TemporaryDirectory(prefix="tracked-files-", ignore_cleanup_errors=True) as temporary:
        copy_course_files(folder, Path(temporary, folder.name), needs_git=True)
        yield Path(temporary, folder.name)


def _tracked(root: Path) -> set[Path]:
    if not shutil.which("git"):
        return set()
    # On a shared machine the clone may be the teacher's. We are running its code already.
    command = ["git", "-c", f"safe.directory={root.as_posix()}", "ls-files", "-z"]
    listing = subprocess.run(command, cwd=root, input=b"", capture_output=True).stdout
    return {root / name for name in listing.decode(errors="replace").split("\0") if name}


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
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells)
    except (OSError, ValueError, LookupError, TypeError):  # not a notebook, or a damaged one
        return ""
