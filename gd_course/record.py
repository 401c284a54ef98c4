"""Finding the course: its originals, the folder that we are in, and that folder's record."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from gd_course.files import write_whole

RECORD = ".gd-course.json"


def originals() -> Path:
    """Where the course is: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"


def enclosing_course() -> Path | None:
    """The course folder that we are in, if any."""
    here = Path.cwd().resolve()
    for folder in [here, *here.parents]:
        if (folder / RECORD).exists():
            return folder
        looks_like_version_1 = (folder / "rise.css").exists() and (folder / "exercises").is_dir()
        if looks_like_version_1 and folder != originals():  # that version kept no record
            return folder
    return None


@dataclass
class Record:
    """A folder's language, and for each file a fingerprint of the last version delivered."""

    folder: Path
    language: str = "en"
    files: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """If it is missing or damaged, it is empty. Then no file counts as untouched."""
        try:
            saved = json.loads((folder / RECORD).read_bytes())
            return cls(folder, str(saved["language"]), dict(saved["files"]))
        except (OSError, ValueError, LookupError, TypeError):
            return cls(folder)

    def write(self) -> None:
        saved = {"format": 2, "language": self.language, "files": self.files}
        write_whole(self.folder / RECORD, json.dumps(saved, indent=1).encode())

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def last_delivered(self, path: Path) -> str | None:
        return self.files.get(self.name(path))

    def note(self, path: Path, fingerprint: str | None) -> None:
        """Remember what was delivered, or with None that nothing was."""
        if fingerprint == self.last_delivered(path):
            return
        if fingerprint is None:
            del self.files[self.name(path)]
        else:
            self.files[self.name(path)] = fingerprint
        self.write()
