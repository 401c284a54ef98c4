"""The `gd-grade` command: grade a class's notebooks, from a folder or a platform's download."""

import argparse
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from gd_course.commands import allow_any_name


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command."""
    allow_any_name()
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.timeout < 1:
        parser.error("--timeout must be at least 1")
    if bool(options.fill) != bool(options.column):
        parser.error("--fill and --column must be given together")
    if not find_spec("nbgrader"):
        parser.exit(
            1, "gd-grade needs nbgrader. With uv, add --extra grading; else pip install it.\n"
        )
    from gd_course.grading.classroom import grade_class  # it needs nbgrader

    try:
        grade_class(options)
    except PermissionError as error:  # Windows cannot replace a file that is open
        parser.exit(
            1,
            f"gd-grade cannot use {error.filename2 or error.filename}: {error.strerror}\n"
            "If it is open in Excel or another program, close it, and run the same command "
            "again. Nothing is lost.\n",
        )
    except (OSError, ValueError) as error:
        parser.exit(1, f"gd-grade: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Stopped. Nothing is lost: run the same command to continue.\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gd-grade",
        description="Grade a class. Run it again to add new files, and your marks from Formgrader.",
    )
    add = parser.add_argument
    add("solutions", type=Path, help="the notebook with the solutions and tests")
    add(
        "submissions",
        type=Path,
        nargs="?",
        help="a folder or zip of notebooks, such as Moodle's or Canvas's download; "
        "leave it out to make only the handout and the reports",
    )
    add("--out", type=Path, required=True, help="a folder for the results")
    add(
        "--from",
        dest="platform",
        choices=["canvas", "other"],
        help="canvas reads each file's student from Canvas's names; --out remembers the choice",
    )
    add("--timeout", type=int, default=30, help="seconds for one statement or test; default 30")
    add("--files", type=Path, nargs="+", default=[], help="data that the cells read")
    add("--fill", type=Path, metavar="SHEET", help="the platform's CSV, to fill in as upload.csv")
    add("--column", metavar="NAME", help="the header of that sheet's column for the marks")
    rows: dict = {"nargs": "+", "default": [], "metavar": "STUDENT"}
    add("--remove", help="take rows out, by their student, number or file", **rows)
    add("--restore", help="put removed rows back, with their marks", **rows)
    return parser
