"""A hook for the build: pack the course's code and notebooks, and no private file."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackTheCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # that reads the files where they are
            return
        root = Path(self.root)
        course_files = run_path(str(root / "gd_course" / "folder" / "contents.py"))["course_files"]
        places = {"helpers": "helpers", "gd_course": "gd_course", "notebooks": "notebooks"}
        if self.target_name == "wheel":
            places["notebooks"] = "gd_course/notebooks"
        for folder, place in places.items():
            for path in course_files(root / folder):
                name = path.relative_to(root / folder).as_posix()
                build_data["force_include"][str(path)] = f"{place}/{name}"
