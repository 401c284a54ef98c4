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
MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_.*")
CANVAS = re.compile(
    r"(?P<name>\S*?)(?P<late>_LATE|_late)?_(?P<number>[1-9]\d*)_(?P<upload>[1-9]\d*)_.+"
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


def sender(path: str) -> Sender:
    """Moodle and Canvas write the student into the path. Any other file is a student of its own."""
    parts = PurePosixPath(path).parts
    matches = [*map(MOODLE.fullmatch, parts), CANVAS.fullmatch(parts[-1])]
    found = next((match.groupdict() for match in matches if match), None)
    if not found:
        return Sender(unicodedata.normalize("NFC", parts[-1].removesuffix(".ipynb")), path)
    name, number = unicodedata.normalize("NFC", found["name"]), found["number"]
    late = bool(found["late"]) if "late" in found else None
    key = f"/{folded(name)}/{number}"  # no file's path starts with a slash
    return Sender(name or number, key, number, int(found.get("upload", 0)), late)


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
            raise ValueError(f"it cannot be read ({error!s:.100})") from error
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
        raise ValueError(f"{download} is neither a folder nor a whole zip file.") from None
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
