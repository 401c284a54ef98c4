"""The course in other languages. English is the only source; gettext catalogues translate it."""

import io
import os
import re
import tokenize
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")
LANGUAGES = {"en": "en", "zh": "zh_CN"}
_chosen = ContextVar("language", default="")


@cache
def catalogue(language: str) -> dict[str, str]:
    """From English text to its translation. A draft, marked fuzzy, is not used."""
    messages: dict[str, str] = {}
    for path in sorted((LOCALES / LANGUAGES.get(language, "en")).glob("*.po")):
        from babel.messages.pofile import read_po

        with path.open("rb") as file:
            messages |= {
                str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and not m.fuzzy
            }
    return messages


@cache
def _language_here() -> str:
    from helpers.classroom.folder import enclosing_course, read_record

    return read_record(folder)["language"] if (folder := enclosing_course()) else "en"


def _(text: str) -> str:
    """A message, in the language of the course folder that we are in."""
    return catalogue(_chosen.get() or os.environ.get("GD_LANGUAGE") or _language_here()).get(
        text, text
    )


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Within this block, messages are in this language."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


def translate_notebook(notebook: dict, say: Callable[[str], str]) -> None:
    """Replace, in place, every text that teaches by `say(text)`. No code is changed.

    The texts are paragraphs, alt text, comments, docstrings, and in a cell tagged "messages",
    the strings that are sentences.
    """
    for cell in notebook["cells"]:
        source, metadata = "".join(cell["source"]), cell["metadata"]
        if cell["cell_type"] == "code":
            source = _translate_code(source, say, "messages" in metadata.get("tags", []))
        else:
            source = "\n\n".join(_translate_paragraph(part, say) for part in source.split("\n\n"))
        cell["source"] = source.splitlines(keepends=True)
        with suppress(KeyError):
            metadata["mystnb"]["image"]["alt"] = say(metadata["mystnb"]["image"]["alt"])


def _translate_paragraph(text: str, say: Callable[[str], str]) -> str:
    if text.startswith("```") or re.search(r"  # \d", text):  # a listing
        return text
    is_fixed = re.fullmatch(r"\$\$.*\$\$|</details>|YOUR ANSWER HERE|\s*", text, re.S)
    return text if is_fixed else say(text)


def _translate_code(source: str, say: Callable[[str], str], messages: bool) -> str:
    lines = source.splitlines(keepends=True)
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(source).readline))):
        forms = {tokenize.COMMENT: r"(# )(?!YOUR CODE)(.*[a-z]{2}.*)()"}
        forms[tokenize.STRING] = r'(""")(.+)(""")' + r'|(")([A-Z][a-z]* .+)(")' * messages
        if found := re.fullmatch(forms.get(token.type, "(?!)"), token.string):
            opening, text, closing = (part for part in found.groups() if part is not None)
            (row, start), end = token.start, token.end[1]
            line = lines[row - 1]
            lines[row - 1] = line[:start] + opening + say(text) + closing + line[end:]
    return "".join(lines)
