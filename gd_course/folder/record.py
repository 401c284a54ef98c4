"""Finding the course: its originals, the folder that we are in, and that folder's record."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from gd_course.folder.files import write_whole

RECORD, FIRST_LESSON = ".gd-course.json", "00_start_here.ipynb"


def originals() -> Path:
    """Where the course is: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"


def enclosing_course() -> Path | None:
    """The course folder that we are in, if any."""
    here = Path.cwd().resolve()
    for folder in [here, *here.parents]:
        if (folder / RECORD).exists():
            return folder
        # Version 1 kept no record, and a copy of a folder may lack its hidden files.
        has_lessons = (folder / FIRST_LESSON).exists() or (folder / "rise.css").exists()
        in_a_clone = folder.name == "notebooks" and (folder.parent / "gd_course").is_dir()
        if has_lessons and (folder / "exercises").is_dir():
            return None if in_a_clone or folder == originals() else folder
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
        """If it is missing or damaged, it is empty. Then only today's files count as untouched."""
        try:
            saved = json.loads((folder / RECORD).read_bytes())
            files = {name: str(fingerprint) for name, fingerprint in saved["files"].items()}
            return cls(folder, str(saved["language"]), files)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return cls(folder)

    def write(self) -> None:
        saved = {"format": 2, "language": self.language, "files": self.files}
        write_whole(self.folder / RECORD, json.dumps(saved, indent=1).encode())

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def last_delivered(self, path: Path) -> str | None:
        return self.files.get(self.name(path))
