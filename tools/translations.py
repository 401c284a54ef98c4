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
from gd_course.folder.contents import course_files
from gd_course.folder.files import write_whole
from gd_course.language.editions import replace_texts
from gd_course.language.translation import LANGUAGES, LOCALES, catalogue_files, paragraphs, strings
from tools import NOTEBOOKS, ROOT

MUST_STAY = {
    "a formula": r"\$\$[^$]+\$\$|\$[^$]+\$",
    "code": r"`[^`]+`|\{[^{}]*\}",
    "a link or tag": r"\]\([^)]+\)|</?[a-z]+>",
    "a number": r"\d+(?:[.,]\d+)*",
}
CODE_NAME = r"""[A-Za-z]\w*(?:[._]\w+)+|\w+=(?:"[^"]*"|\w*)"""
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
    """A lesson shares its catalogues with its problem set."""
    for name, notebook in _notebooks():
        prose: list[str] = []
        in_code: list[str] = []
        replace_texts(notebook, partial(_note, prose), partial(_note, in_code))
        yield from ((name, text) for text in prose)
        yield from ((f"strings/{name}", text) for text in in_code)


def _in_code() -> Iterator[tuple[str, str]]:
    """There is a catalogue for each file or folder at the top of a package."""
    for package in (ROOT / "helpers", ROOT / "gd_course", ROOT / "tools"):
        for path in _tracked(package, ".py"):
            name = path.relative_to(package).parts[0].removesuffix(".py").strip("_")
            for _line, text, *_rest in extract_from_file("python", path):
                yield f"messages/{name}", str(text)
    index = (ROOT / "docs/site/index.md").read_text("utf-8")
    yield from (("messages/build_site", text) for text in re.findall(":caption: (.*)", index))


def _in_hints() -> Iterator[tuple[str, str]]:
    """There is a catalogue for each file of the bank."""
    for name in (path.stem for path in _tracked(ROOT / "gd_course" / "bank", ".py")):
        exercises = bank.SETS.get(name, [])
        for mistake in (mistake for exercise in exercises for mistake in exercise.mistakes):
            yield f"hints/{name}", mistake.hint
            yield f"hints/{name}", mistake.name


def english() -> dict[str, list[str]]:
    """Every text to translate, under the name of the first catalogue that needs it.

    The strings in code are not shared: each notebook has its own.
    """
    texts, seen = defaultdict(list), set()
    for name, text in chain(_in_code(), _in_hints(), _in_notebooks()):
        key = (name if name.startswith("strings/") else "", text)
        if key not in seen:
            seen.add(key)
            texts[name].append(text)
    return texts


def _known(language: str, name: str) -> dict[str, str]:
    """The translations that one catalogue's texts have at present."""
    if name.startswith("strings/"):
        return strings(language, name.removeprefix("strings/"))
    return paragraphs(language)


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
    lines = []
    for name, texts in english().items():
        for text in texts:
            translation = _known(language, name).get(text, "")
            found = faults(text, translation)
            if translation and name.startswith("strings/") and _breaks_a_string(text, translation):
                found.append("it adds or drops a quotation mark, a backslash or a line")
            if found:
                lines.append(f"{name}.po: {text[:60]!r}: {'; '.join(found)}")
    return lines


def _breaks_a_string(text: str, translation: str) -> bool:
    """The translation goes between the same quotation marks, as it is."""
    changed = any(text.count(sign) != translation.count(sign) for sign in '"\\\n')
    return changed or translation.count("'") > text.count("'")


def update(language: str) -> None:
    """Add new texts, and drop old ones. A changed text keeps its translation, marked fuzzy."""
    folder, wanted = LOCALES / LANGUAGES[language], english()
    for name, texts in wanted.items():
        path, known = folder / f"{name}.po", _known(language, name)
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
    for path in set(folder.rglob("*.po")) - {folder / f"{name}.po" for name in wanted}:
        is_translated = any(m.id and m.string for m in read_po(BytesIO(path.read_bytes())))
        if path in tracked or not is_translated:  # or else somebody's work would be gone for good
            path.unlink()
    for remembered in (catalogue_files, paragraphs, strings):
        remembered.cache_clear()
