"""Do all that follows an edit: run the notebooks, and remake the problem sets and catalogues."""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

import nbformat

from gd_course import bank
from gd_course.commands import allow_any_name
from gd_course.folder.contents import clean_copy, course_files, present_files
from gd_course.language.translation import LANGUAGES
from tools import NOTEBOOKS, ROOT, translations, use_this_clone
from tools.links import dead_links
from tools.refresh import refresh

SETS, SOLUTIONS = NOTEBOOKS / "exercises", NOTEBOOKS / "solutions"


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="python -m tools.update",
        description="Run the notebooks, and remake what is generated.",
    )
    parser.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        help="default: run all, and save those whose results change",
    )
    parser.add_argument("--no-run", action="store_true", help="only words have changed")
    options = parser.parse_args()
    if not find_spec("nbgrader"):
        sys.exit("The update needs nbgrader. With uv, add --extra grading; else pip install it.")
    allow_any_name()
    use_this_clone()
    try:
        faults = _update([path.resolve() for path in options.notebooks], not options.no_run)
    except OSError as error:
        faults = [str(error)]
    _list("Students will not get these until you `git add` them:", map(_name, _untracked()))
    _list("To fix, before you run the update again:", faults)
    sys.exit(1 if faults else 0)


def _update(named: list[Path], run: bool) -> list[str]:
    """Return a line for each fault. A notebook that fails costs only itself."""
    from tools import make_exercises  # it needs nbgrader

    notebooks = [path for path in course_files(NOTEBOOKS) if path.suffix == ".ipynb"]
    if faults := [*_faults(_read, notebooks), *_names_declared_twice()]:
        return faults
    with clean_copy(NOTEBOOKS) as copy:

        def run_one(path: Path) -> None:
            started = time.perf_counter()
            folder = copy / path.parent.relative_to(NOTEBOOKS) if path in notebooks else path.parent
            refresh(path, folder, always=bool(named))
            seconds, size = time.perf_counter() - started, path.stat().st_size
            print(f"{path.parent.name + '/' + path.name:52} {seconds:5.1f} s {size / 1000:6.0f} kB")

        if run:
            faults += _faults(run_one, named or [p for p in notebooks if p.parent != SETS])
        (copy / "exercises").mkdir(exist_ok=True)
        solutions = [path for path in notebooks if path.parent == SOLUTIONS]
        faults += _faults(lambda path: make_exercises.write(path, copy / "exercises"), solutions)
    for language in sorted(LANGUAGES.keys() - {"en"}):
        translations.update(language)
        heading = f"Until they are translated, these texts stay in English ({language}):"
        _list(heading, translations.to_do(language))
    _list("These problem sets have lost their solutions:", _sets_without_solutions(notebooks))
    _list("These links lead nowhere. Change or remove them:", _dead_links(notebooks))
    return faults


def _faults(step: Callable[[Path], None], paths: list[Path]) -> Iterator[str]:
    for path in paths:
        try:
            step(path)
        except (OSError, ValueError) as error:
            yield f"{_name(path)}: {error}"


def _read(path: Path) -> None:
    try:
        nbformat.validate(nbformat.read(path, 4))
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0]
        advice = "After a conflict, keep one side: `git checkout --ours` or `--theirs`."
        raise ValueError(f"it is not a valid notebook ({reason}). {advice}") from error


def _names_declared_twice() -> Iterator[str]:
    """`check` would use one of the two for both problems."""
    files: dict[str, dict[int, str]] = defaultdict(dict)
    for file, exercises in bank.SETS.items():
        for exercise in exercises:
            files[exercise.name].setdefault(id(exercise), f"gd_course/bank/{file}.py")
    for name, homes in files.items():
        if len(homes) > 1:
            yield f"{' and '.join(homes.values())} each declare {name!r}. Rename yours."


def _sets_without_solutions(notebooks: list[Path]) -> Iterator[str]:
    for path in notebooks:
        if path.parent == SETS and SOLUTIONS / path.name not in notebooks:
            if any(cell.get("id") == "stuck" for cell in nbformat.read(path, 4).cells):
                yield f"{_name(path)}: `git rm` it, or keep it and delete its last cell."


def _dead_links(notebooks: list[Path]) -> Iterator[str]:
    """A generated set's links are fixed in its solution, so they are not listed twice."""
    sources = [p for p in notebooks if p.parent != SETS or SOLUTIONS / p.name not in notebooks]
    guides = [path for path in course_files(ROOT / "docs") if path.match("docs/*.md")]
    for path in [*sources, *sorted(ROOT.glob("README*.md")), *guides]:
        yield from (f"{_name(path)}, {place}: {target}" for place, target in dead_links(path))


def _untracked() -> Iterator[Path]:
    for folder in (NOTEBOOKS, ROOT / "helpers", ROOT / "gd_course"):
        yield from sorted(set(present_files(folder)) - set(course_files(folder, needs_git=False)))


def _list(heading: str, lines: Iterable[str]) -> None:
    if indented := [f"  {line}" for line in lines]:
        print(heading, *indented, sep="\n")


def _name(path: Path) -> str:
    return path.relative_to(ROOT).as_posix() if path.is_relative_to(ROOT) else str(path)


if __name__ == "__main__":
    main()
