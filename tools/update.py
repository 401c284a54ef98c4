"""Do all that follows an edit: run the notebooks, and remake the problem sets and catalogues."""

import argparse
import time
from pathlib import Path

from gd_course.contents import course_files, present_files
from gd_course.translation import LANGUAGES, catalogue
from tools import make_exercises, translations
from tools.refresh import refresh

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"


def sources() -> list[Path]:
    """Every notebook of the course, but for the generated ones."""
    paths = [path for path in course_files(NOTEBOOKS) if path.suffix == ".ipynb"]
    return [path for path in paths if path.parent.name != "exercises"]


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(prog="python -m tools.update", description=__doc__)
    parser.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        help="default: run all, and save those whose results change",
    )
    parser.add_argument("--no-run", action="store_true", help="only words have changed")
    options = parser.parse_args()
    if not options.no_run:
        for path in options.notebooks or sources():
            started = time.perf_counter()
            refresh(path, always=bool(options.notebooks))
            seconds, size = time.perf_counter() - started, path.stat().st_size
            print(f"{path.parent.name + '/' + path.name:52} {seconds:5.1f} s {size / 1000:6.0f} kB")
    make_exercises.write_all(NOTEBOOKS)
    for language in sorted(LANGUAGES.keys() - {"en"}):
        translations.update(language)
        catalogue.cache_clear()
        if lines := translations.to_do(language):
            print(f"Until they are translated, these texts stay in English ({language}):")
            print(*lines, sep="\n")
    for path in sorted(set(present_files(NOTEBOOKS)) - set(course_files(NOTEBOOKS))):
        print(f"Students will not get {path.relative_to(NOTEBOOKS)} until you `git add` it.")


if __name__ == "__main__":
    main()
