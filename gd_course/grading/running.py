"""Running all of a student's code, and trying each test wherever their answer may be.

Each statement is a step of its own, and an error costs only that step. So does a crash or an
endless loop: Python is started again, without that step.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from gd_course.commands import ONE_THREAD
from gd_course.grading.problem_set import Slot
from gd_course.grading.statements import Statement
from gd_course.grading.submission import Cell, Submission

MOST_STARTS = 10
SET_UP_SECONDS = 60  # on top of the time limit, for the first imports on a slow machine
CRASHED, HUNG = "Crash", "Timeout"
INHERITED = """PATH HOME LANG LC_ALL LC_CTYPE LD_LIBRARY_PATH DYLD_LIBRARY_PATH MPLCONFIGDIR
PYTHONHOME PYTHONUSERBASE PYTHONNOUSERSITE PYTHONUTF8 PYTHONDONTWRITEBYTECODE XDG_CACHE_HOME
XDG_CONFIG_HOME SYSTEMROOT SYSTEMDRIVE WINDIR USERPROFILE USERNAME APPDATA LOCALAPPDATA""".split()


@dataclass(eq=False)
class Step:
    """A statement to run, or a test to try, and then what came of it."""

    kind: str  # "set-up", "student", "locked" or "test"
    statements: list[Statement]
    cell: Cell
    test: Slot | None = None
    done: bool = False
    error: dict = field(default_factory=dict)
    check: dict | None = None
    """What `check` last said was wrong."""
    outputs: list[dict] = field(default_factory=list)
    number: float | None = None
    """What its last line gave in the solutions, if that could be a mark."""
    refused: list[str] = field(default_factory=list)
    """The teacher's modules that the student's code tried to import."""
    stopped: str = ""
    """The first thing that the guard stopped it from doing."""

    @property
    def passed(self) -> bool:
        return self.done and not self.error

    @property
    def stopped_python(self) -> bool:
        return self.error.get("kind") in (CRASHED, HUNG)


def plan(work: Submission) -> list[Step]:
    """The set-up, and then the notebook from top to bottom.

    A test is tried after each version of its answer, in its own place, and at the end.
    """
    problems = work.problems
    steps = [
        Step("set-up", [statement], Cell({"cell_type": "code"})) for statement in problems.set_up
    ]
    defined: set[str] = set()

    def try_tests(tests: Sequence[Slot], cell: Cell) -> None:
        for test in tests:
            just_tried = steps and steps[-1].test is test
            if _may_try(test, cell, work) and not just_tried:
                steps.append(Step("test", test.solution, cell, test))

    def reading(names: set[str]) -> list[Slot]:
        return [test for test in problems.tests if problems.answers(test) & names]

    for cell in work.cells:
        fresh: set[str] = set()
        for statement in _to_run(cell, work):
            if statement.is_stub and statement.binds & defined:
                continue  # a blank that was left standing does not undo an answer
            if statement.is_definition:
                try_tests(reading(fresh & statement.binds), cell)
            steps.append(Step("student", [statement], cell))
            if work.is_own(statement):
                fresh |= statement.defines
                defined |= statement.defines
        steps += _locked_steps(cell)
        own_test = [cell.slot] if cell.slot and cell.slot.is_test else []
        try_tests(own_test + reading(fresh), cell)
    try_tests([test for test in problems.tests if not problems.is_ambiguous(test)], work.cells[-1])
    return steps


def _to_run(cell: Cell, work: Submission) -> list[Statement]:
    """Of a locked cell, what the student added, and what a visible test defines for later."""
    slot = cell.slot
    if not slot or not slot.name or slot.is_answer:
        return cell.statements
    return [s for s in cell.statements if work.is_own(s) or (slot.is_test and s.binds)]


def _locked_steps(cell: Cell) -> list[Step]:
    """A read-only cell, or one that was put back, runs as the teacher wrote it."""
    slot = cell.slot
    if not slot or slot.is_answer or slot.is_test or (cell.number and not slot.name):
        return []
    return [Step("locked", [statement], cell) for statement in slot.solution]


def _may_try(test: Slot, cell: Cell, work: Submission) -> bool:
    """Where two answers share a name, one must not earn the marks of the other."""
    if not work.problems.is_ambiguous(test):
        return True
    only_left_over = bool(work.own_code()) and not work.own_code(test.problem)
    return cell.problem == test.problem and not only_left_over


@dataclass
class Runner:
    """Runs the steps of any number of notebooks, each in a process and a folder of its own."""

    files: Sequence[Path]
    timeout: int
    secrets: Sequence[Path] = ()
    """The marks and the submissions, which stay unread even if they are among Python's folders."""
    stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, steps: list[Step], work: Submission, trusted: bool = False) -> None:
        """Fill in what came of each step. Only trusted code may import the teacher's modules."""
        left = list(steps)
        for _start in range(MOST_STARTS):
            if self.stopping.is_set():
                return
            results, ending = self._attempt(left, work, trusted)
            for step, result in zip(left, results):
                if not step.done:  # what has passed stays passed
                    vars(step).update(result, done=True)
            if len(results) >= len(left):
                return
            culprit = left.pop(len(results))
            if not culprit.done:
                culprit.done, culprit.error = True, {"kind": ending, "message": ""}

    def _attempt(
        self, steps: list[Step], work: Submission, trusted: bool
    ) -> tuple[list[dict], str]:
        """The results of the steps that ended, and what to call it if Python stopped early."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder, log, alarm = Path(name, "work"), Path(name, "log"), Path(name, "alarm")
            scratch = Path(name, "temporary")
            folder.mkdir()
            scratch.mkdir()
            for file in self.files:
                copy = shutil.copytree if file.is_dir() else shutil.copy
                copy(file, folder / file.name)
            job = {
                "steps": [self._describe(*pair) for pair in zip_longest(steps, steps[1:])],
                "changing": sorted(work.problems.changing),
                "imports": str(work.problems.path.resolve().parent),
                "public": sorted(work.problems.public_modules),
                "private": sorted(work.problems.private_modules),
                "trusted": trusted,
                "secrets": [tempfile.gettempdir(), *(str(path.resolve()) for path in self.secrets)],
                "own": [str(folder), str(scratch)],
                "log": str(log),
                "alarm": str(alarm),
            }
            with suppress(subprocess.TimeoutExpired):  # in case the worker's own alarm fails
                subprocess.run(
                    [sys.executable, "-P", "-m", "gd_course.grading.worker"],
                    input=json.dumps(job).encode(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd=folder,
                    env=_environment(work.language, str(scratch)),
                    timeout=SET_UP_SECONDS + self.timeout * len(steps),
                )
            if not log.exists():
                raise OSError("Python could not be started to run the notebook")
            lines = log.read_text().split("\n")[1:-1]  # the last may be half written
            return [json.loads(line) for line in lines], HUNG if alarm.stat().st_size else CRASHED

    def _describe(self, step: Step, after: Step | None) -> dict:
        last = after is None or after.cell is not step.cell or after.kind != step.kind
        is_value = any(isinstance(statement.tree, ast.Expr) for statement in step.statements[-1:])
        return {
            "kind": step.kind,
            "cell": step.cell.number,
            "statements": [(statement.line, statement.source) for statement in step.statements],
            "reads": sorted(step.test.reads) if step.test else [],
            "binds": sorted(step.test.binds) if step.test else [],
            "last": last,
            "show": is_value and (step.kind == "test" or (last and step.kind == "student")),
            "seconds": self.timeout + (SET_UP_SECONDS if step.kind == "set-up" else 0),
        }


def _environment(language: str, scratch: str) -> dict[str, str]:
    """Only what Python needs, since any other variable may hold a password."""
    settings = {
        "GD_GRADING": "1",
        "GD_LANGUAGE": language,
        "IPYTHONDIR": scratch,
        "TMPDIR": scratch,
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "JOBLIB_MULTIPROCESSING": "0",  # so that scikit-learn's `n_jobs` starts no program
        "LOKY_MAX_CPU_COUNT": "1",
    }
    if paths := os.environ.get("PYTHONPATH"):  # the notebook runs in another folder
        settings["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return inherited | ONE_THREAD | settings
