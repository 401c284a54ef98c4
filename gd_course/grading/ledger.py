"""The rows of the class: for each student, the file that counts and what became of it."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath

from gd_course.folder.files import write_whole
from gd_course.grading.download import Sender, folded, sender


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def student_id(file_name: str) -> str:
    """The name, if it is safe in a path and an address; else one that is, and is still unique."""
    name = file_name.removesuffix(".ipynb")
    safe = re.sub(r"[^\w-]+", "_", name)[:60]
    return name if safe == name != file_name else f"{safe}-{digest(ascii(file_name).encode())[:6]}"


@dataclass(eq=False)
class Row:
    """One student."""

    file: str
    id: str
    """Their name in the gradebook and in its folders. It never changes."""
    graded: bool = False
    note: str = ""
    others: str = ""
    """A note on the other files that they handed in."""
    handed_in: str = ""
    """A digest of all their files."""
    stamp: str = ""
    """A digest of the tests that they were graded with."""
    removed: bool = False


class Ledger:
    """The record beside nbgrader's gradebook."""

    def __init__(self, folder: Path, name: str) -> None:
        self.path, self.name = folder / "gd-grade.json", name
        saved: dict = {"set": name, "files": {}}
        if self.path.exists():
            saved = json.loads(self.path.read_bytes())
        elif folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise ValueError(f"{folder} holds other files. Give --out a new folder.")
        if saved["set"] != name:
            raise ValueError(f"{folder} holds the marks for {saved['set']}. Change --out.")
        self.rows = [
            Row(**{"file": file, "id": student_id(file)} | entry)
            for file, entry in saved["files"].items()
        ]
        # Version 2 of the folder, whose rows have ids, took such names for Canvas's unasked.
        taken = (sender(e["file"], True).upload for e in saved["files"].values() if "id" in e)
        self.platform: str = saved.get("from") or ("canvas" if any(taken) else "other")
        self.passes: str = saved.get("passes", "")
        """A digest of the tests, once the solutions and the handout have been tried on them."""
        self.table: str = saved.get("table", "")
        """A digest of grades.csv as we wrote it."""

    def save(self) -> None:
        files: dict[str, dict] = {}
        for row in self.rows:
            files[row.file if row.file not in files else f"{row.file} {row.id}"] = asdict(row)
        saved = {"set": self.name, "files": files, "passes": self.passes, "table": self.table}
        write_whole(self.path, json.dumps(saved | {"from": self.platform}, indent=1).encode())

    def sender(self, file: str) -> Sender:
        return sender(file, canvas=self.platform == "canvas")

    def add(self, file: str) -> Row:
        """A new row. Its id is unique even on a disk that ignores case."""
        who = self.sender(file)
        name = re.sub(r"[^\w-]+", "_", f"{who.name}_{who.number}") + ".ipynb"
        new = student_id(name if who.number else file)
        while folded(new) in {folded(row.id) for row in self.rows}:
            new += "-" + digest(ascii(file).encode())[:6]
        self.rows.append(Row(file, new))
        return self.rows[-1]

    def names(self) -> dict[Row, str]:
        """Each row's student, in alphabetical order.

        A number tells namesakes apart, such as Moodle's anonymous participants. A file name that
        says nothing gives way to its folder's name.
        """
        senders = {row: self.sender(row.file) for row in self.rows}
        people = {(who.name, who.number) for who in senders.values() if who.number}
        namesakes = Counter(name for name, _number in people)
        files = Counter(PurePosixPath(row.file).name for row in self.rows)
        folders = Counter(PurePosixPath(row.file).parent for row in self.rows)
        names = {}
        for row, who in senders.items():
            name, path = who.name, PurePosixPath(row.file)
            if who.number and namesakes[name] > 1:
                name = f"{name}_{who.number}"
            elif who.key == row.file and (files[path.name] > 1 or name in ("handout", self.name)):
                name = path.parent.name if path.parent.name and folders[path.parent] == 1 else name
            names[row] = name
        return dict(sorted(names.items(), key=lambda pair: (folded(pair[1]), pair[0].file)))

    def twins(self) -> dict[Row, list[Row]]:
        """For each row, the others that may be the same student."""
        labels = {
            row: {folded(re.sub(r" ?\(\d+\)$", "", name)), self.sender(row.file).number} - {""}
            for row, name in self.names().items()
            if not row.removed
        }
        return {a: [b for b in labels if b is not a and labels[a] & labels[b]] for a in labels}

    def find(self, label: str) -> Row:
        """The one row that has this file, or else this student or number."""
        names = self.names()
        found = [row for row in self.rows if row.file == label]
        found = found or [r for r in names if label in (names[r], self.sender(r.file).number)]
        found = found or [row for row in names if folded(label) == folded(names[row])]
        if not found:
            raise ValueError(f"No row has the student, number or file {label!r}.")
        if len(found) > 1:
            files = ", ".join(repr(row.file) for row in found)
            raise ValueError(f"{label!r} matches several rows. Give one of their files: {files}")
        return found[0]
