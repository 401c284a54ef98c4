"""Finding the course: its originals, the folder that we are in, and that folder's record."""

import json
from pathlib import Path

RECORD = ".gd-course.json"  # for each file, a fingerprint of the last version that was delivered


def originals() -> Path:
    """Where the course is: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"


def enclosing_course() -> Path | None:
    """The course folder that we are in, if any."""
    here = Path.cwd().resolve()
    for folder in [here, *here.parents]:
        made_without_record = (folder / "rise.css").exists() and (folder / "exercises").is_dir()
        if (folder / RECORD).exists() or (made_without_record and folder != originals()):
            return folder
    return None


def read_record(folder: Path) -> dict:
    """The record, or an empty one if it is missing or damaged. Then no file counts as untouched."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return {"language": str(record["language"]), "files": dict(record["files"])}
    except (OSError, ValueError, LookupError, TypeError):
        return {"language": "en", "files": {}}
