"""A student's course folder: filling it, and bringing it up to date without losing any work."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from gd_course import copies
from gd_course.contents import course_files, present_files
from gd_course.files import write_whole
from gd_course.record import Record, enclosing_course, originals
from gd_course.translation import LANGUAGES
from helpers._course import _


def update(folder: Path, solutions: bool = False, language: str | None = None) -> Iterator[str]:
    """Copy what `folder` lacks, and deliver corrections. Yield a line for each thing to know."""
    record = Record.read(folder)
    if language and language != record.language:
        record.language = language
        record.write()
        if record.files:
            yield _("The folder's language is now English.")  # each translation names its own
    solutions = solutions or (folder / "solutions").is_dir()
    files, copied = course_files(originals(), needs_git=False), 0
    for original in files:
        name = original.relative_to(originals())
        if name.parts[0] == "solutions" and not solutions:
            continue
        if not os.path.lexists(folder / name):
            copied += 1
        yield from _deliver(original, folder / name, record)
    if copied:
        yield _("Copied {count} files into {folder}").format(count=copied, folder=folder)
    else:
        yield _("{folder} is up to date.").format(folder=folder)
    if strays := sorted(set(present_files(originals())) - set(files)):
        message = _(
            "Not copied, as they are not part of the course until you `git add` them: {names}"
        )
        yield message.format(names=", ".join(path.name for path in strays))


def fetch_solutions() -> None:
    """Copy the worked solutions into the course folder that this notebook is in."""
    if Path.cwd().resolve().is_relative_to(originals()):
        print(
            _("The solutions are already here, in {folder}").format(
                folder=originals() / "solutions"
            )
        )
    elif folder := enclosing_course():
        print(*update(folder, solutions=True), sep="\n")
    else:
        raise FileNotFoundError(_("This notebook is not in a folder that gd-course made."))


def _deliver(original: Path, target: Path, record: Record) -> Iterator[str]:
    """Bring the newest version to `target`, or put it beside the student's work there."""
    language = record.language
    newest = copies.fingerprint(copies.for_students(original, language), target)
    last, their_language = record.last_delivered(target), copies.language_of(target)
    in_another_language = their_language not in (None, language)
    _remove_unused_translations(target, record)

    if not os.path.lexists(target):
        write_whole(target, copies.for_students(original, language))
    elif newest not in (last, copies.fingerprint_of(target)):
        place = _free_place(target, {last, newest})
        if place != target and in_another_language:
            yield from _deliver_translation(original, target, record)
            return
        write_whole(place, copies.keeping_results(original, language, place))
        if place != target:
            message = _("Kept your {name}; the new version is beside it, as {new}")
            yield message.format(name=record.name(target), new=place.name)
        elif not in_another_language:
            yield _("Updated {name}").format(name=record.name(target))
    record.note(target, newest)


def _deliver_translation(original: Path, target: Path, record: Record) -> Iterator[str]:
    """Work in one language stays as it is. The folder's language gets a file of its own."""
    translation = _tagged(target, record.language)
    if not os.path.lexists(translation):
        message = _("Kept your {name}; the English version is beside it, as {new}")
        yield message.format(name=record.name(target), new=translation.name)
    yield from _deliver(original, translation, record)


def _remove_unused_translations(target: Path, record: Record) -> None:
    """Take back what `_deliver_translation` gave for another language, if it was never used."""
    for language in LANGUAGES.keys() - {record.language}:
        path = _tagged(target, language)
        if copies.fingerprint_of(path) == record.last_delivered(path) and not copies.was_run(path):
            path.unlink()
            record.note(path, None)


def _free_place(target: Path, ours: set[str | None]) -> Path:
    """The first of "name", "name (new)", "name (new 2)", ... that holds none of their work."""
    place, tags = target, (f"new {number}" if number > 1 else "new" for number in count(1))
    while os.path.lexists(place) and copies.fingerprint_of(place) not in ours:
        place = _tagged(target, next(tags))
    return place


def _tagged(path: Path, tag: str) -> Path:
    return path.with_stem(f"{path.stem} ({tag})")
