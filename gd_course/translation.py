"""The course in other languages. English is the only source; gettext catalogues translate it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from gd_course.contents import course_files
from gd_course.record import Record, enclosing_course

LOCALES = Path(__file__).with_name("locales")
_chosen = ContextVar("language", default="")


@cache  # this asks git, which a notebook that is being graded may not start
def catalogue_files(locale: str) -> list[Path]:
    return [p for p in course_files(LOCALES / locale, needs_git=False) if p.suffix == ".po"]


LANGUAGES = {"en": "en"}
if catalogue_files("zh_CN"):  # a teacher's own version may have deleted them
    LANGUAGES["zh"] = "zh_CN"


@cache
def catalogue(language: str, folder: str = "") -> dict[str, str]:
    """From English to its translation, in one folder or all. A fuzzy draft is not used."""
    messages: dict[str, str] = {}
    for path in catalogue_files(LANGUAGES.get(language, "en")):
        if folder and path.parent.name != folder:
            continue
        from babel.messages.pofile import read_po

        with path.open("rb") as file:
            messages |= {
                str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and not m.fuzzy
            }
    return messages


@cache
def _language_here() -> str:
    folder = enclosing_course()
    return Record.read(folder).language if folder else "en"


def present_language() -> str:
    """The language of the course folder that we are in, unless another has been asked for."""
    return _chosen.get() or os.environ.get("GD_LANGUAGE") or _language_here()


def translate(text: str) -> str:
    """A message, in the present language."""
    return catalogue(present_language()).get(text, text)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Within this block, messages are in this language."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)
