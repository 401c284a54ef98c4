"""One run of `gd-grade`: try the tests, take in the download, grade what is new, and report."""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import nbformat
from filelock import FileLock, Timeout

from gd_course.commands import WORKERS
from gd_course.grading import download, reports, upload, verdicts
from gd_course.grading.download import File, sender
from gd_course.grading.gradebook import Marks
from gd_course.grading.ledger import Ledger, Row, digest
from gd_course.grading.marking import Marking
from gd_course.grading.problem_set import ProblemSet, Slot
from gd_course.grading.running import Runner, plan
from gd_course.grading.submission import Submission


@dataclass
class Job:
    """A notebook to grade, and what its row will say of it once that is done."""

    row: Row
    file: File
    work: Submission
    handed_in: str
    others: str


def grade_class(options: argparse.Namespace) -> None:
    """Grade each student whose files or tests have changed, and write the reports."""
    out, source = options.out.resolve(), options.submissions
    if source and source.resolve() == out:
        raise ValueError("--out must not be the folder of submissions.")
    problems = ProblemSet(options.solutions)
    runner = Runner(options.files, options.timeout, secrets=[out, source or out])
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".gd-grade.lock", timeout=0):
            _update(Classroom(problems, out, runner), options)
    except Timeout:
        raise ValueError(f"Another gd-grade is running in {out}. Wait until it ends.") from None


def _update(classroom: "Classroom", options: argparse.Namespace) -> None:
    out, source = classroom.marks.folder, options.submissions
    teachers = [out, options.solutions, options.fill, *options.files]
    with download.opened(source, {path.resolve() for path in teachers if path}) as files:
        classroom.prepare(options.platform)
        classroom.set_removed(options.restore, False)
        classroom.set_removed(options.remove, True)
        handed_in = classroom.grade(files)
    students = reports.write_all(classroom.marks, classroom.ledger)
    upload.write_feedback_zip(students, out)
    if students:
        graded = sum(student.total is not None for student in students)
        print(f"Graded {graded} of {len(students)} students.", end=" ")
        print(f"Answers to mark in Formgrader: {sum(len(s.waiting) for s in students)}.", end=" ")
        print(f"Rows with a note to read: {sum(bool(s.notes) for s in students)}.")
        print(f"See grades.csv, report.html and feedback/ in {out}")
    _say_how_names_were_read(files, classroom.ledger)
    if not files and (not source or (source.is_dir() and not any(source.iterdir()))):
        print(f"No notebooks were given. The tests work, and the handout is in {out}")
    elif not any(row.graded or row.removed for row in handed_in):
        raise ValueError(f"Nobody was graded: {source} holds no notebook of this problem set.")
    if options.fill:
        canvas = classroom.ledger.platform == "canvas"
        upload.fill(options.fill, options.column, students, canvas, out)
    elif (out / "upload.csv").exists():
        print("upload.csv is from an earlier run. Add --fill and --column to bring it up to date.")


def _say_how_names_were_read(files: list[File], ledger: Ledger) -> None:
    names = [file.path for file in files if sender(file.path, True) != sender(file.path, False)]
    if names and ledger.platform == "canvas":
        print(f"Names like {names[0]!r} were taken to be from Canvas. If not, add --from other.")
    elif names:
        print(f"If names like {names[0]!r} are from Canvas, add --from canvas to group them.")


class Classroom:
    """A problem set, and the folder that holds its marks."""

    def __init__(self, problems: ProblemSet, out: Path, runner: Runner) -> None:
        self.problems, self.runner = problems, runner
        self.ledger, self.marks = Ledger(out, problems.path.stem), Marks(out, problems)
        self.stamp = _stamp(problems, runner)
        if any(row.graded for row in self.ledger.rows) and not self.marks.database.exists():
            raise ValueError(
                f"{self.marks.database} is missing, and it holds your marks. Put it back. If the "
                "path has a ? or a %, an earlier version may have saved it under the path up to "
                "that sign."
            )

    def prepare(self, platform: str | None) -> None:
        """Nothing in the folder changes unless the tests can tell right work from none."""
        if self.ledger.passes != self.stamp:
            self._try_the_tests()
        self.ledger.passes, self.ledger.platform = self.stamp, platform or self.ledger.platform
        self.ledger.save()
        self.marks.prepare()
        self._merge_rows()

    def set_removed(self, labels: list[str], removed: bool) -> None:
        for row in [self.ledger.find(label) for label in labels]:
            row.removed = removed
            self.marks.shelve(row.id, away=removed)
            self.ledger.save()
            print(f"{row.file!r}: {'removed' if removed else 'restored'}")

    def grade(self, files: list[File]) -> list[Row]:
        """Bring every row up to date. Return the rows of the students in this download."""
        groups = defaultdict(list)
        for file in files:
            groups[self.ledger.sender(file.path).key].append(file)
        self._follow_moves(files)
        handed_in = {self._row(key, group): group for key, group in groups.items()}
        jobs = []
        for row in self.ledger.rows:
            if not row.removed and (job := self._take_in(row, handed_in.get(row, []))):
                jobs.append(job)
            elif row in handed_in:
                state = "unchanged" if row.graded else row.note
                print(f"{row.file!r}: {'left out, since you removed it' if row.removed else state}")
        self.ledger.save()
        self._run(jobs)
        return list(handed_in)

    def _try_the_tests(self) -> None:
        for test, verdict in self._trial(self.problems.solutions).verdicts.items():
            if not verdict.passed:
                step = verdict.step
                reason = verdicts.in_full(step) if step else verdict.words
                raise ValueError(f"the solutions fail their own test {test.name}: {reason}")
            number = verdict.step.number if verdict.step else None
            if number is not None and _is_partial_credit(number, test, self.problems):
                raise ValueError(
                    f"the test {test.name} ends with a number, which nbgrader takes as partial "
                    "credit. Here a test earns all its points or none, so write a test with "
                    "`assert` for each part. If you only want to show the number, print it."
                )
        for test, verdict in self._trial(self.problems.handout).verdicts.items():
            if verdict.passed and test.points:
                raise ValueError(
                    f"the blank handout passes the test {test.name}, so no work would earn its "
                    "marks. Is `assert` missing, as in `assert check(...).passed`?"
                )
        for test in self.problems.tests:
            for line in (statement.key for statement in test.hidden if statement.is_unused_verdict):
                if not any(s.key.startswith(f"assert {line}") for s in test.solution):
                    raise ValueError(f"the test {test.name} needs `assert` before `{line}`.")

    def _trial(self, notebook: nbformat.NotebookNode) -> Marking:
        work = Submission(nbformat.v4.writes(notebook).encode(), self.problems)
        steps = plan(work)
        self.runner.run(steps, work, trusted=True)
        return Marking(work, steps)

    def _merge_rows(self) -> None:
        """In a folder with a row for each file, keep one for each student, and any with marks."""
        groups = defaultdict(list)
        for row in self.ledger.rows:
            groups[self.ledger.sender(row.file).key].append(row)
        for rows in (rows for rows in groups.values() if len(rows) > 1):
            newest = max(
                rows, key=lambda row: (not row.removed, row.graded, self._upload(row.file))
            )
            kept = [row for row in rows if self.marks.is_marked(row.id)] or [newest]
            for row in (row for row in rows if row not in kept):
                self.marks.shelve(row.id)
                self.ledger.rows.remove(row)

    def _follow_moves(self, files: list[File]) -> None:
        """A zip may wrap the same files in one more folder. A folder itself is no student."""
        present, known = {file.path for file in files}, {row.file for row in self.ledger.rows}
        for row in [row for row in self.ledger.rows if row.file not in present]:
            copy = self.marks.path(row.id, "submitted")
            if copy.exists():
                moved = [f for f in files if f.path not in known and _is_copy(f, row.file, copy)]
                row.file = moved[0].path if len(moved) == 1 else row.file
                known.add(row.file)
            elif any(path.startswith(f"{row.file}/") for path in present) and not row.removed:
                self.ledger.rows.remove(row)

    def _row(self, key: str, files: list[File]) -> Row:
        rows = [row for row in self.ledger.rows if self.ledger.sender(row.file).key == key]
        if not rows:
            return self.ledger.add(files[0].path)
        return max(rows, key=lambda row: (not row.removed, self._upload(row.file)))

    def _upload(self, path: str) -> int:
        return self.ledger.sender(path).upload

    def _take_in(self, row: Row, files: list[File]) -> Job | None:
        """Of a student's files, the newest with any work in it, or else the fullest."""
        prints = [(file.path, _fingerprint(file)) for file in files]
        handed_in = digest(ascii(prints).encode()) if files else row.handed_in
        if (row.handed_in, row.stamp) == (handed_in, self.stamp) or not (files or row.graded):
            return None
        others = "" if files else row.others
        if row.graded and all(self._upload(file.path) < self._upload(row.file) for file in files):
            ours = download.on_disk(self.marks.path(row.id, "submitted"), row.file)
            files = [*files, ours]  # it is newer than this download, or missing from it
        readable, reasons = {}, {}
        for file in files:
            try:
                readable[file] = Submission(file.read(), self.problems)
            except ValueError as error:
                reasons[file] = str(error)
        if not readable:
            file = max(files, key=lambda file: file.path.endswith(".ipynb"))
            row.file, row.others = file.path, _others(files, file, reasons)
            self._give_up(row, reasons[file])
            return None

        def rank(file: File) -> tuple:
            size = sum(len(cell.added) for cell in readable[file].changed)
            return size > 0, self._upload(file.path), size

        file = max(readable, key=rank)
        return Job(row, file, readable[file], handed_in, others or _others(files, file, reasons))

    def _give_up(self, row: Row, reason: str) -> None:
        row.graded, row.handed_in, row.note = False, "", f"Could not be graded: {reason}"
        if self.marks.path(row.id).exists():
            row.note += "; the marks for their earlier file are still in Formgrader"

    def _run(self, jobs: list[Job]) -> None:
        pool = ThreadPoolExecutor(WORKERS)
        try:
            planned = [(job, plan(job.work)) for job in jobs]
            running = {pool.submit(self.runner.run, s, job.work): (job, s) for job, s in planned}
            for number, future in enumerate(as_completed(running), 1):
                job, steps = running[future]
                try:
                    future.result()
                    self._record(job, Marking(job.work, steps))
                except OSError:
                    raise
                except Exception as error:  # one notebook must not stop the rest
                    self._give_up(job.row, repr(error))
                steps.clear()  # their pictures would fill the memory
                self.ledger.save()
                state = job.row.note or "graded"
                print(f"[{number}/{len(jobs)}] {job.row.file!r}: {state}", flush=True)
        finally:
            self.runner.stopping.set()
            pool.shutdown(cancel_futures=True)

    def _record(self, job: Job, marking: Marking) -> None:
        row = job.row
        self.marks.record(row.id, job.file.read(), marking)
        row.file, row.handed_in, row.others = job.file.path, job.handed_in, job.others
        row.graded, row.note = True, "; ".join(marking.notes)
        row.stamp = "" if marking.may_be_bad_luck() else self.stamp  # then try again next time


def _is_partial_credit(number: float, test: Slot, problems: ProblemSet) -> bool:
    """Is the number that ends a test a mark, and not a visible example such as `half(1)`?"""
    last = test.solution[-1]
    return number == test.points or last in test.hidden or not last.reads & problems.answers(test)


def _others(files: list[File], chosen: File, reasons: dict[File, str]) -> str:
    names = [
        file.path.rpartition("/")[2] + (f" ({reasons[file]})" if file in reasons else "")
        for file in files
        if file is not chosen
    ]
    return f"handed in {len(files)} files; not graded: {', '.join(names[:5])}" if names else ""


def _is_copy(file: File, label: str, copy: Path) -> bool:
    shorter, longer = sorted([file.path, label], key=len)
    return longer.endswith(f"/{shorter}") and _fingerprint(file) == digest(copy.read_bytes())


def _fingerprint(file: File) -> str:
    try:
        return digest(file.read())
    except ValueError:
        return ""


def _stamp(problems: ProblemSet, runner: Runner) -> str:
    """Changes whenever the marks could: with the cells, points, modules, data or time limit."""
    cells = [(cell.source, cell.metadata.get("nbgrader")) for cell in problems.solutions.cells]
    facts = [cells, runner.timeout, version("gradient-descent-course")]
    folder = problems.path.parent
    packages = [path.parent for path in folder.glob("*/__init__.py")]
    modules = [*folder.glob("*.py"), *(m for package in packages for m in package.rglob("*.py"))]
    modules += Path(__file__).parent.glob("*.py")  # the grader's own rules
    data = [path for given in runner.files for path in [given, *sorted(given.rglob("*"))]]
    contents = [path.read_bytes() for path in [*sorted(modules), *data] if not path.is_dir()]
    names = [file.name for file in runner.files]
    return digest(json.dumps([facts, names], sort_keys=True).encode(), *contents)
