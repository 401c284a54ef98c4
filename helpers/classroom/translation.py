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


def N_(text: str) -> str:
    """Mark a text for the catalogue. It is translated later, by whoever shows it."""
    return text


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Within this block, messages are in this language."""
    token = _chosen.set(language)
    try:
        yield
    finally:
        _chosen.reset(token)


def translate_notebook(notebook: dict, language: str) -> None:
    """Put a notebook into another language, in place."""
    if language != "en":
        notebook["metadata"]["gd_language"] = language  # gd-grade writes its feedback in it
        replace_texts(notebook, lambda text: catalogue(language).get(text, text))


def replace_texts(notebook: dict, say: Callable[[str], str]) -> None:
    """Replace each paragraph, alt text and comment by `say(text)`, in place.

    In a cell tagged "messages", the sentences that it prints are replaced too.
    """
    for cell in notebook["cells"]:
        source, metadata = "".join(cell["source"]), cell["metadata"]
        if cell["cell_type"] == "code":
            source = _in_code(source, say, "messages" in metadata.get("tags", []))
        else:
            parts = re.split(r"(?s)(```python\n.*?```|\n\n)", source)
            source = "".join(_in_markdown(part, say) for part in parts)
        cell["source"] = source.splitlines(keepends=True)
        with suppress(KeyError):
            metadata["mystnb"]["image"]["alt"] = say(metadata["mystnb"]["image"]["alt"])


def _in_markdown(part: str, say: Callable[[str], str]) -> str:
    if part.startswith("```python"):
        return "```" + _in_code(part[3:-3], say, messages=False) + "```"
    fixed = re.fullmatch(r"(?s)\$\$[^$]*\$\$|</details>|YOUR ANSWER HERE|\s*", part)
    return part if fixed else say(part)


def _in_code(source: str, say: Callable[[str], str], messages: bool) -> str:
    forms = {tokenize.COMMENT: r"(?<=^# )(?!YOUR CODE).*[a-z]{2}.*"}
    forms |= {tokenize.STRING: r'(?<=^")[A-Z][a-z]* .+(?="$)'} if messages else {}
    lines = source.splitlines(keepends=True)
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(source).readline))):
        if token.type in forms:
            (row, start), end = token.start, token.end[1]
            text = re.sub(forms[token.type], lambda found: say(found[0]), token.string)
            lines[row - 1] = lines[row - 1][:start] + text + lines[row - 1][end:]
    return "".join(lines)
