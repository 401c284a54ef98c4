"""The `gd-grade` command: grade a folder of notebooks, one for each student, with nbgrader."""

import argparse
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="gd-grade",
        description="Grade a class. Run it again to take in new files, and marks from Formgrader.",
    )
    parser.add_argument("solutions", type=Path, help="the notebook with the solutions and tests")
    parser.add_argument("submissions", type=Path, help="a folder with a notebook for each student")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the results")
    parser.add_argument("--timeout", type=int, default=30, help="seconds for one cell; default 30")
    parser.add_argument(
        "--files", type=Path, nargs="+", default=[], help="data that the cells read"
    )
    options = parser.parse_args(arguments)
    if not find_spec("nbgrader"):
        parser.exit(
            1, "gd-grade needs nbgrader. With uv, add --extra grading; else pip install it.\n"
        )
    try:
        grade_class(options)
    except (OSError, ValueError) as error:
        parser.exit(1, f"gd-grade: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Stopped. Nothing is lost: run the same command to carry on.\n")


def grade_class(options: argparse.Namespace) -> None:
    """Grade each file that is new or has changed, and write the reports."""
    from gd_course.grading import reports, submission  # they need nbgrader
    from gd_course.grading.gradebook import Marks, digest, student_id

    out = options.out.resolve()
    paths = [
        p for p in sorted(options.submissions.iterdir()) if p.name[0] != "." and p.resolve() != out
    ]
    marks = Marks(out, options.solutions)
    data = [path.read_bytes() for path in options.files]

    def stamp(path: Path) -> str:
        """Changes whenever the marks could."""
        with path.open("rb") as file:
            start = file.read(int(submission.MOST_MEGABYTES * 1e6) + 1)
        return digest(start, f"{marks.tests} {options.timeout}".encode(), *data)

    def run(notebook: Any) -> bool:
        imports = options.solutions.resolve().parent
        return submission.run(notebook, imports, options.files, options.timeout)

    def attempt(path: Path) -> tuple[Any, dict]:
        """The notebook after it has been run, if it has to be, and its entry in the ledger."""
        try:
            entry, now = marks.ledger["files"].get(path.name, {}), stamp(path)
            if entry.get("stamp") == now:
                return None, entry
            notebook, missing = submission.rebuild(path, marks.solutions, marks.handout)
        except Exception as error:  # whatever is wrong with one file must not stop the rest
            return None, {"graded": False, "note": f"Could not be graded: {str(error):.150}"}
        notes = [f"lacks the cells {', '.join(missing)}"] * bool(missing)
        if not run(notebook):
            notes.append("Python crashed or hung, so the later tests scored 0")
            now = ""  # try again next time
        return notebook, {"graded": True, "note": "; ".join(notes), "stamp": now}

    if marks.ledger.get("passes") != (current := stamp(options.solutions)):
        own = submission.rebuild(options.solutions, marks.solutions, marks.handout)[0]
        run(own)
        for cell in filter(submission.is_test, own.cells):
            if words := submission.verdict(cell)[1]:
                raise ValueError(
                    f"the solutions fail their own test {submission.grade_id(cell)}: {words}"
                )
        marks.ledger["passes"] = current

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        jobs = {pool.submit(attempt, path): path.name for path in paths}
        for number, job in enumerate(as_completed(jobs), 1):
            (notebook, entry), name = job.result(), jobs.pop(job)
            if notebook:
                marks.record(student_id(name), notebook)
            marks.ledger["files"][name] = entry
            marks.save()
            state = entry["note"] or ("graded" if notebook else "unchanged")
            print(f"[{number}/{len(paths)}] {name!r}: {state}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    table = reports.write_all(marks)
    print(f"Graded {table['total'].count()} of {len(table)} files.", end=" ")
    print(f"Answers to mark in Formgrader: {table['unmarked'].sum():.0f}")
    print(f"See grades.csv, report.html and feedback/ in {out}")
