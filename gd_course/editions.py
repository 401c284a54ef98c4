"""A notebook in another language: the same code, with its words taken from the catalogues."""

import io
import re
import tokenize
from collections.abc import Callable
from contextlib import suppress

from gd_course.translation import catalogue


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
