"""A student's course folder: filling it, and bringing it up to date without losing any work."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from gd_course.folder import copies
from gd_course.folder.contents import course_files, present_files
from gd_course.folder.files import write_whole
from gd_course.folder.fonts import set_up_chinese
from gd_course.folder.record import RECORD, Record, enclosing_course, originals
from gd_course.language.translation import LANGUAGES
from helpers._course import _


def update(folder: Path, solutions: bool = False, language: str | None = None) -> Iterator[str]:
    """Copy what `folder` lacks, and deliver corrections. Yield a line for each thing to know."""
    folder.mkdir(parents=True, exist_ok=True)
    before = Record.read(folder)
    record = Record(folder, language or language_of(folder), dict(before.files))
    if before.files and record.language != before.language:
        yield _("The folder's language is now English.")  # each translation names its own
    places = _places(folder)
    strays = sorted(set(present_files(originals())) - places.keys())
    if not solutions and not (folder / "solutions").is_dir():
        places = {old: new for old, new in places.items() if new.parent != folder / "solutions"}
    yield from _deliver_all(places, record)
    homes = _homes(places.values(), record.language)
    yield from _redirect_links(homes, record)
    if record.language != before.language or not before.files:
        yield from _work_in_other_languages(homes, record)
    if record != before:
        yield from _save(record, was_damaged=not before.files and (folder / RECORD).exists())
    if record.language == "zh":
        yield from set_up_chinese({home.parent for home in homes.values()})
    if strays:
        message = _(
            "Not copied, as they are not part of the course until you `git add` them: {names}"
        )
        yield message.format(names=", ".join(path.name for path in strays))


def language_of(folder: Path) -> str:
    """The record's language. Failing that, the one in which the folder has most of the course."""
    if (recorded := Record.read(folder)).files and recorded.language in LANGUAGES:
        return recorded.language
    versions = [path for target in _places(folder).values() for path in _versions(target)]
    return max(LANGUAGES, key=Counter(map(copies.language_of, versions)).__getitem__)


def fetch_solutions() -> None:
    """Copy the worked solutions into this notebook's course folder, or else beside it."""
    if Path.cwd().resolve().is_relative_to(originals()):
        message = _("The solutions are already here, in {folder}")
        print(message.format(folder=originals() / "solutions"))
    elif folder := enclosing_course():
        print(*update(folder, solutions=True), sep="\n")
    else:
        print(*_solutions_alone(Path.cwd()), sep="\n")


def _solutions_alone(folder: Path) -> Iterator[str]:
    """The folder is not ours, so it gets no record, and nothing in it is replaced."""
    for original, target in _places(folder).items():
        if target.parent == folder / "solutions":
            content = copies.for_students(original, os.environ.get("GD_LANGUAGE", "en"))
            content = re.sub(rb"\[([^][]+)\]\(\.\./[^)]+\.ipynb[^)]*\)", rb"\1", content)
            place = _free_place(target, {copies.fingerprint(content, target)})
            if not os.path.lexists(place):
                write_whole(place, content)
                if place != target:
                    yield _kept(target.name, place)
    message = _(
        "The solutions are in {folder}. Open them from the file browser: this notebook is not in "
        "a course folder, so its link does not lead to them."
    )
    yield message.format(folder=folder / "solutions")


def _places(folder: Path) -> dict[Path, Path]:
    """Each original, and its place in the folder."""
    files = course_files(originals(), needs_git=False)
    return {original: folder / original.relative_to(originals()) for original in files}


def _deliver_all(places: dict[Path, Path], record: Record) -> Iterator[str]:
    """A file that cannot be delivered costs only itself."""
    missing = [target for target in places.values() if not os.path.lexists(target)]
    summary = _("{folder} is up to date.")
    for original, target in places.items():
        try:
            yield from _deliver(original, target, record)
        except (OSError, ValueError) as error:
            yield _("Skipped {name}: {error}").format(name=record.name(target), error=error)
            summary = _("The rest of {folder} is up to date.")
    if copied := sum(map(os.path.lexists, missing)):
        summary = _("Copied {count} files into {folder}")
    yield summary.format(count=copied, folder=record.folder)


def _deliver(original: Path, target: Path, record: Record, work: str = "") -> Iterator[str]:
    """Bring the newest version to `target`, or put it beside the student's work there.

    Work in one language stays as it is. The folder's language then gets a file of its own, which
    links to that `work`.
    """
    content = copies.for_students(original, record.language, work)
    newest, last = copies.fingerprint(content, target), record.last_delivered(target)
    ours, theirs = {last, newest}, copies.fingerprint_of(target)
    their_language = copies.language_of(target) or record.language
    translating = their_language != record.language
    if translating:  # today's version is ours in any language, even if the record is lost
        ours.add(copies.fingerprint(copies.for_students(original, their_language), target))
    _remove_unused_translations(target, record)

    if not os.path.lexists(target):
        write_whole(target, content)
    elif translating and theirs not in ours:
        yield from _deliver(original, _tagged(target, record.language), record, work=target.name)
        return
    elif theirs == copies.DAMAGED:
        place = _tagged(target, "new")
        if newest != last or not place.exists():
            place = _free_place(target, ours)
            yield from _write(place, content, original, record)
        message = _("{name} is damaged or unreadable, and was left alone. Use {new}, beside it.")
        yield message.format(name=record.name(target), new=place.name)
    elif translating or newest not in (last, theirs):
        place = _free_place(target, ours)
        lost_outputs = _write(place, content, original, record)
        if place != target:
            yield _kept(record.name(target), place)
        elif not translating:
            yield _("Updated {name}").format(name=record.name(target))
        yield from lost_outputs
    record.files[record.name(target)] = newest


def _write(place: Path, content: bytes, original: Path, record: Record) -> list[str]:
    """Replace an unedited copy. Return a line if that costs any of the student's outputs."""
    content, lost = copies.keeping_results(content, original, place)
    write_whole(place, content)
    message = _(
        "The code of {name} has changed, so it has lost the outputs of {count} of its cells. "
        "Run it again to see them."
    )
    return [message.format(name=record.name(place), count=lost)] if lost else []


def _kept(name: str, new: Path) -> str:
    message = _("Kept your {name}; the new version is beside it, as {new}")
    return message.format(name=name, new=new.name)


def _save(record: Record, was_damaged: bool) -> Iterator[str]:
    try:
        record.write()
    except OSError as error:
        yield _("Skipped {name}: {error}").format(name=RECORD, error=error)
    else:
        if was_damaged:
            message = _("{name} was damaged, and has been made again from the notebooks.")
            yield message.format(name=RECORD)


def _homes(targets: Iterable[Path], language: str) -> dict[Path, Path]:
    """For each notebook, the file that holds it in this language."""
    homes: dict[Path, Path] = {}
    for target in targets:
        for path in _versions(target):
            if copies.language_of(path) == language:
                homes.setdefault(target, path)
    return homes


def _redirect_links(homes: dict[Path, Path], record: Record) -> Iterator[str]:
    for home in homes.values():
        if copies.fingerprint_of(home) == record.last_delivered(home):
            try:
                copies.redirect_links(home, homes)
            except OSError as error:
                yield _("Skipped {name}: {error}").format(name=record.name(home), error=error)


def _work_in_other_languages(homes: dict[Path, Path], record: Record) -> Iterator[str]:
    message = _("Your work in the other language is still in {name}; the English version is {new}")
    for target, home in homes.items():
        for path in _versions(target):
            if copies.language_of(path) not in (None, record.language):
                yield message.format(name=record.name(path), new=home.name)


def _remove_unused_translations(target: Path, record: Record) -> None:
    """Take back what `_deliver` gave for another language, if it was never used."""
    for language in LANGUAGES.keys() - {record.language}:
        path = _tagged(target, language)
        if copies.fingerprint_of(path) == record.last_delivered(path) and not copies.was_run(path):
            path.unlink()
            del record.files[record.name(path)]


def _versions(target: Path) -> list[Path]:
    """Where a file may be, in any language."""
    return [target, *(_tagged(target, language) for language in LANGUAGES)]


def _free_place(target: Path, ours: set[str | None]) -> Path:
    """The first of the target, its "(new)", its "(new 2)", ... that holds none of their work."""
    place, tags = target, (f"new {number}" if number > 1 else "new" for number in count(1))
    while os.path.lexists(place) and copies.fingerprint_of(place) not in ours:
        place = _tagged(target, next(tags))
    return place


def _tagged(path: Path, tag: str) -> Path:
    """JupyterLab's sidebar cuts long names short, so the tag follows the lesson's number."""
    at_the_end = path.with_stem(f"{path.stem} ({tag})")  # as every copy was named, up to 0.3
    numbered = re.fullmatch(r"(\d+)[_ ](.+)", path.name)
    if not numbered or os.path.lexists(at_the_end):
        return at_the_end
    return path.with_name(f"{numbered[1]} ({tag}) {numbered[2]}")
