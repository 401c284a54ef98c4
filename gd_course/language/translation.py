"""The course in other languages. English is the only source; gettext catalogues translate it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from gd_course.folder.contents import course_files
from gd_course.folder.record import Record, enclosing_course

LOCALES = Path(__file__).parents[1] / "locales"
LANGUAGES = {"en": "en"}
if any(LOCALES.glob("zh_CN/messages/*.po")):  # a teacher's own version may have deleted them
    LANGUAGES["zh"] = "zh_CN"
_chosen = ContextVar("language", default="")


@cache
def messages(language: str) -> dict[str, str]:
    """What the code says. Kernels read these, so finding them must not start git."""
    folder = LOCALES / LANGUAGES.get(language, "en")
    return read([*folder.glob("messages/*.po"), *folder.glob("hints/*.po")])


@cache
def paragraphs(language: str) -> dict[str, str]:
    """The notebooks' prose and comments, which may repeat a message."""
    return read(path for path in catalogue_files(language) if path.parent.name != "strings")


@cache
def strings(language: str, notebook: str) -> dict[str, str]:
    """The strings in one notebook's code. A label in one notebook may be a setting in another."""
    files = catalogue_files(language)
    return read(path for path in files if path.parts[-2:] == ("strings", f"{notebook}.po"))


@cache
def catalogue_files(language: str) -> list[Path]:
    files = course_files(LOCALES / LANGUAGES[language], needs_git=False)
    return [path for path in files if path.suffix == ".po"]


def read(catalogues: Iterable[Path]) -> dict[str, str]:
    """From English to its translation. A fuzzy draft is not used."""
    found = {}
    for path in catalogues:
        from babel.messages.pofile import read_po  # English needs no catalogue, and so no babel

        with path.open("rb") as file:
            for entry in read_po(file):
                if entry.id and entry.string and not entry.fuzzy:
                    found[str(entry.id)] = str(entry.string)
    return found


@cache
def _language_here() -> str:
    folder = enclosing_course()
    return Record.read(folder).language if folder else "en"


def present_language() -> str:
    """The language of the course folder that we are in, unless another has been asked for."""
    return _chosen.get() or os.environ.get("GD_LANGUAGE") or _language_here()


def translate(text: str) -> str:
    """A message, in the present language."""
    return messages(present_language()).get(text, text)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Within this block, messages are in this language."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)
