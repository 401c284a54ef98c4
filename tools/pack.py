"""A hook for the build: pack the course's notebooks and pictures, and no stray file."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackTheCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # that reads the notebooks where they are
            return
        root = Path(self.root)
        course_files = run_path(str(root / "gd_course" / "contents.py"))["course_files"]
        folder = Path("gd_course" if self.target_name == "wheel" else ".")
        for path in course_files(root / "notebooks"):
            build_data["force_include"][str(path)] = (folder / path.relative_to(root)).as_posix()
