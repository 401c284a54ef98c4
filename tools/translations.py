"""Bring the catalogues into step with the English text, and list what needs translating."""

import json
import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from helpers.classroom.translation import LANGUAGES, LOCALES, catalogue, replace_texts
from helpers.exercises import EXERCISES

ROOT = Path(__file__).resolve().parent.parent
MUST_STAY = {
    "a formula": r"\$\$[^$]+\$\$|\$[^$]+\$",
    "code": r"`[^`]+`|\{[^{}]*\}",
    "a link or tag": r"\]\([^)]+\)|</?[a-z]+>",
    "a number": r"\d+(?:[.,]\d+)*",
}
CODE_NAME = r"""[A-Za-z]\w*(?:[._]\w+)+|\w+=(?:"[^"]*"|\w*)"""
HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def _note(found: list[str], text: str) -> str:
    found.append(text)
    return text


def english() -> dict[str, list[str]]:
    """Every text to translate, under the name of the first catalogue that needs it."""
    texts: dict[str, list[str]] = {"messages": [], "hints": []}
    for path in sorted(
        ROOT.glob("notebooks/**/*.ipynb"), key=lambda path: (path.name, len(path.parts))
    ):
        if ".ipynb_checkpoints" not in path.parts:
            found = texts.setdefault(path.stem, [])
            replace_texts(json.loads(path.read_bytes()), partial(_note, found))
    for path in [*sorted(ROOT.glob("helpers/**/*.py")), ROOT / "tools" / "build_site.py"]:
        texts["messages"] += [str(entry[1]) for entry in extract_from_file("python", path)]
    texts["messages"] += re.findall(":caption: (.*)", (ROOT / "docs/site/index.md").read_text())
    for exercise in EXERCISES.values():
        texts["hints"] += [text for m in exercise.mistakes for text in (m.hint, m.name)]
    home = {text: name for name, found in reversed(texts.items()) for text in found}
    return {
        name: [t for t in dict.fromkeys(found) if home[t] == name] for name, found in texts.items()
    }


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
        if (
            before.isalnum()
            and not bold[1][0].isalnum()
            or after.isalnum()
            and not bold[1][-1].isalnum()
        ):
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
    for name, texts in english().items():
        path, template = LOCALES / LANGUAGES[language] / f"{name}.po", Catalog()
        for text in texts:
            template.add(text)
        with path.open("a+b") as file:
            file.seek(0)
            messages = read_po(file, locale=LANGUAGES[language])
        messages.update(template, update_creation_date=False)
        for message in messages:
            message.flags.discard("python-format")  # "30% of" is no format
            message.string = message.string or catalogue(language).get(str(message.id), "")
        with path.open("wb") as file:
            file.write(HEADER.format(LANGUAGES[language]).encode())
            write_po(file, messages, width=0, omit_header=True, ignore_obsolete=True)


if __name__ == "__main__":
    lines = []
    for code in LANGUAGES.keys() - {"en"}:
        update(code)
        lines += to_do(code)
    print("\n".join(lines) or "Everything is translated.")
    sys.exit(bool(lines))
