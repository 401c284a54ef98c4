"""The files that were handed in, from a zip or a folder, and whose each one is."""

import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

MOST_FILES, MOST_MEGABYTES, MOST_ZIP_MEGABYTES = 10_000, 50, 2000
MOODLE = re.compile(r"(?P<name>.*?)(_(?P<number>\d+))?_+assignsubmission_.*")
CANVAS = re.compile(
    r"((?P<late_anon>LATE_)?anon_(?P<code>[A-Za-z0-9]{5})"
    r"|(?P<name>\S*?)(?P<late>_LATE|_late)?_(?P<number>[1-9]\d*))"
    r"_((?P<upload>[1-9]\d*)_.+|text\.html|link\.html)"
)
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Sender:
    """What a file's path says about who handed it in."""

    name: str
    key: str
    """The same for all of one student's files."""
    number: str = ""
    upload: int = 0
    late: bool | None = None


def sender(path: str, canvas: bool) -> Sender:
    """Each file is a student, unless Moodle has marked it, or we are told that it is Canvas's.

    Canvas leaves no mark of its own: `HW_4_20231001_Ana.ipynb` has the form of its names.
    """
    parts = PurePosixPath(unicodedata.normalize("NFC", path)).parts
    if found := next(filter(None, map(MOODLE.fullmatch, parts)), None):
        name, number, upload, late = found["name"], found["number"] or "", 0, None
    elif canvas and (found := CANVAS.fullmatch(parts[-1])):
        name = f"anon_{found['code']}" if found["code"] else found["name"]
        number, upload = found["code"] or found["number"], int(found["upload"] or 0)
        late = bool(found["late"] or found["late_anon"])
    else:
        return Sender(parts[-1].removesuffix(".ipynb"), path)
    key = f"/{folded(name)}/{number}"  # no file's path starts with a slash
    return Sender(name or number, key, number, upload, late)


def folded(name: str) -> str:
    """The same for names that differ only in case or Unicode form."""
    return unicodedata.normalize("NFKC", name).casefold()


@dataclass(frozen=True)
class File:
    """A file in the download. Its path is only ever a label: nothing is written under it."""

    path: str
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        try:
            with self.open() as file:
                content = file.read(MOST_MEGABYTES * 10**6 + 1)
        except Exception as error:  # zipfile has a different error for each kind of damage
            raise ValueError(f"it cannot be read ({error})") from error
        if len(content) > MOST_MEGABYTES * 10**6:
            raise ValueError(f"it is larger than {MOST_MEGABYTES} MB")
        return content


def on_disk(path: Path, label: str) -> File:
    return File(label, lambda: path.open("rb"))


@contextmanager
def opened(download: Path | None, leave_out: set[Path]) -> Iterator[list[File]]:
    """Every file in a folder or a zip, at any depth."""
    if download is None or download.is_dir():
        yield _in_folder(download.resolve(), leave_out) if download else []
        return
    try:
        archive = zipfile.ZipFile(download, metadata_encoding="utf-8")
    except zipfile.BadZipFile:
        raise ValueError(f"{download} is neither a folder nor a complete zip file.") from None
    except UnicodeDecodeError:
        advice = "Unpack it, and give the folder."
        raise ValueError(f"The names in {download} are not in UTF-8. {advice}") from None
    with archive:
        yield _in_zip(archive, download)


def _in_folder(folder: Path, leave_out: set[Path]) -> list[File]:
    def wanted(path: Path) -> bool:
        is_marks = (path / "gd-grade.json").exists()
        return not (_is_clutter(path.name) or path in leave_out or is_marks)

    def refuse(error: OSError) -> None:
        raise error

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if wanted(Path(parent, name))]
        paths = [Path(parent, name) for name in names if not Path(parent, name).is_fifo()]
        files += [on_disk(p, p.relative_to(folder).as_posix()) for p in paths if wanted(p)]
        if len(files) > MOST_FILES:
            raise ValueError(f"{folder} holds more than {MOST_FILES:,} files.")
    return sorted(files, key=lambda file: file.path)


def _in_zip(archive: zipfile.ZipFile, download: Path) -> list[File]:
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MOST_FILES:
        raise ValueError(f"{download} holds more than {MOST_FILES:,} files.")
    if sum(member.file_size for member in members) > MOST_ZIP_MEGABYTES * 10**6:
        raise ValueError(f"{download} would unpack to more than {MOST_ZIP_MEGABYTES:,} MB.")
    files = []
    for member in members:
        parts = [p for p in re.split(r"[/\\]", member.filename) if p not in ("", ".", "..")]
        if parts and not any(map(_is_clutter, parts)):
            files.append(File("/".join(parts), partial(archive.open, member)))
    return sorted(files, key=lambda file: file.path)


def _is_clutter(name: str) -> bool:
    return name in CLUTTER or (name.startswith(".") and not MOODLE.fullmatch(name))
