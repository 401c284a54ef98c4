"""Bring the catalogues into step with the English text, and list what needs translating."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from gd_course import bank
from gd_course.contents import course_files
from gd_course.editions import replace_texts
from gd_course.files import write_whole
from gd_course.translation import LANGUAGES, LOCALES, catalogue
from tools import NOTEBOOKS, ROOT, shown_texts

MUST_STAY = {
    "a formula": r"\$\$[^$]+\$\$|\$[^$]+\$",
    "code": r"`[^`]+`|\{[^{}]*\}",
    "a link or tag": r"\]\([^)]+\)|</?[a-z]+>",
    "a number": r"\d+(?:[.,]\d+)*",
}
CODE_NAME = r"""[A-Za-z]\w*(?:[._]\w+)+|\w+=(?:"[^"]*"|\w*)"""
LABELLERS = {  # the files of helpers whose strings end up in a figure or a lesson's print
    *("widgets", "explorer", "classes", "diagrams", "frames", "lines", "maps", "marks", "series"),
    *("data", "descent", "run"),
}
HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def _tracked(folder: Path, suffix: str) -> list[Path]:
    """The catalogues are published, so no other file's text may reach them."""
    return [path for path in course_files(folder) if path.suffix == suffix]


def _notebooks() -> list[tuple[str, dict]]:
    """Each notebook with its name, in the order in which they claim their texts."""
    paths = sorted(_tracked(NOTEBOOKS, ".ipynb"), key=lambda path: (path.name, path.parts))
    return [(path.stem, json.loads(path.read_bytes())) for path in paths]


def _note(found: list[str], text: str) -> str:
    found.append(text)
    return text


def _in_notebooks() -> Iterator[tuple[str, str]]:
    """A lesson shares its catalogue with its problem set."""
    for name, notebook in _notebooks():
        found: list[str] = []
        replace_texts(notebook, partial(_note, found))
        yield from ((name, text) for text in found)


def _in_code() -> Iterator[tuple[str, str]]:
    """There is a catalogue for each file or folder at the top of a package."""
    for package in (ROOT / "helpers", ROOT / "gd_course", ROOT / "tools"):
        for path in _tracked(package, ".py"):
            name = path.relative_to(package).parts[0].removesuffix(".py").strip("_")
            for _line, text, *_rest in extract_from_file("python", path):
                yield f"messages/{name}", str(text)
    index = (ROOT / "docs/site/index.md").read_text("utf-8")
    yield from (("messages/contents", text) for text in re.findall(":caption: (.*)", index))


def _shown() -> Iterator[tuple[str, str]]:
    """What the cells print and draw, and what `helpers` adds to their figures."""
    notebooks = _notebooks()
    seen = {word for _name, notebook in notebooks for word in shown_texts.words_shown(notebook)}
    for path in _tracked(ROOT / "helpers", ".py"):
        if path.stem in LABELLERS:
            texts = shown_texts.in_code(path.read_text("utf-8"), seen)
            yield from (("shown/helpers", text) for text in texts)
    for name, notebook in notebooks:
        yield from ((f"shown/{name}", text) for text in shown_texts.in_notebook(notebook))


def _in_hints() -> Iterator[tuple[str, str]]:
    """There is a catalogue for each file of the bank."""
    for name in (path.stem for path in _tracked(ROOT / "gd_course" / "bank", ".py")):
        exercises = bank.SETS.get(name, [])
        for mistake in (mistake for exercise in exercises for mistake in exercise.mistakes):
            yield f"hints/{name}", mistake.hint
            yield f"hints/{name}", mistake.name


def english() -> dict[str, list[str]]:
    """Every text to translate, under the name of the first catalogue that needs it."""
    homes: dict[str, str] = {}
    for name, text in chain(_shown(), _in_code(), _in_hints(), _in_notebooks()):
        homes.setdefault(text, name)
    texts = defaultdict(list)
    for text, name in homes.items():
        texts[name].append(text)
    return texts


def faults(text: str, translation: str) -> list[str]:
    """What is wrong with a translation."""
    if not translation:
        return ["it is missing, or the English has changed"]
    found = [
        f"it changes {what}"
        for what, form in MUST_STAY.items()
        if Counter(re.findall(form, text)) != Counter(re.findall(form, translation))
    ]
    found += [
        f"it loses {name}" for name in re.findall(CODE_NAME, text, re.A) if name not in translation
    ]
    if text.count("**") != translation.count("**"):
        found.append("it changes what is bold")
    for bold in re.finditer(r"\*\*(.+?)\*\*", re.sub("`[^`]+`", "x", translation)):
        before, after = bold.string[: bold.start()][-1:], bold.string[bold.end() :][:1]
        opens_badly = before.isalnum() and not bold[1][0].isalnum()
        closes_badly = after.isalnum() and not bold[1][-1].isalnum()
        if opens_badly or closes_badly:
            found.append(f"Markdown will not make {bold[0]} bold")
    return found


def to_do(language: str) -> list[str]:
    """A line for each text whose translation needs work."""
    return [
        f"{name}.po: {text[:60]!r}: {'; '.join(found)}"
        for name, texts in english().items()
        for text in texts
        if (found := faults(text, catalogue(language).get(text, "")))
    ]


def update(language: str) -> None:
    """Add new texts, and drop old ones. A changed text keeps its translation, marked fuzzy."""
    known, folder = catalogue(language), LOCALES / LANGUAGES[language]
    wanted = {folder / f"{name}.po": texts for name, texts in english().items()}
    for path, texts in wanted.items():
        template = Catalog()
        for text in texts:
            template.add(text)
        old = path.read_bytes() if path.exists() else b""
        messages = read_po(BytesIO(old), locale=LANGUAGES[language])
        messages.update(template, update_creation_date=False)
        for message in messages:
            message.flags.discard("python-format")  # "30% of" is no format
            if message.id in known:  # it may have moved here from another catalogue
                message.string = known[str(message.id)]
                message.flags.discard("fuzzy")
        new = BytesIO()
        write_po(new, messages, width=0, omit_header=True, ignore_obsolete=True)
        write_whole(path, HEADER.format(LANGUAGES[language]).encode() + new.getvalue())
    tracked = _tracked(folder, ".po")
    for path in set(folder.rglob("*.po")) - set(wanted):
        is_translated = any(m.id and m.string for m in read_po(BytesIO(path.read_bytes())))
        if path in tracked or not is_translated:  # or else somebody's work would be gone for good
            path.unlink()
