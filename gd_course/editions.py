"""A notebook in another language: the same code, with its words taken from the catalogues."""

import re
from collections.abc import Callable
from contextlib import suppress

from gd_course.translation import catalogue

# A comment or a string. `tokenize` would do, but it cuts up f-strings from Python 3.12 on.
COMMENT_OR_STRING = re.compile(
    r"""
    \#[^\n]*
    | (?:\b[A-Za-z]{1,2})? (?P<quote>"{3}|'{3}) (?:\\.|[^\\])*? (?P=quote)
    | (?:\b[A-Za-z]{1,2})? (?P<single>["']) (?:\\.|[^\\\n])*? (?P=single)
    """,
    re.VERBOSE | re.DOTALL,
)


def translate_notebook(notebook: dict, language: str) -> None:
    """Put a notebook into another language, in place."""
    if language != "en":
        notebook["metadata"]["gd_language"] = language  # gd-grade writes its feedback in it
        replace_texts(notebook, lambda text: catalogue(language).get(text, text))


def replace_texts(notebook: dict, say: Callable[[str], str]) -> None:
    """Replace each paragraph, alt text and comment by `say(text)`, in place.

    In a cell tagged "messages", what it prints is replaced too: each string that is a sentence,
    and each f-string that has a word outside its braces.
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
    def translated(token: re.Match[str]) -> str:
        if comment := re.fullmatch(r"# (?!YOUR CODE)(.*[a-z]{2}.*)", token[0]):
            return "# " + say(comment[1])
        if messages and (string := re.fullmatch(r'(f?)"([^"].*)"', token[0])):
            prefix, text = string.groups()
            is_message = _has_words(text) if prefix else re.match("[A-Z][a-z]* .", text)
            if is_message:
                return f'{prefix}"{say(text)}"'
        return token[0]

    for token in reversed(list(COMMENT_OR_STRING.finditer(source))):
        source = source[: token.start()] + translated(token) + source[token.end() :]
    return source


def _has_words(template: str) -> bool:
    outside_braces = re.sub(r"\{[^{}]*\}", "", template)
    return " " in outside_braces and re.search("[A-Za-z]{2}", outside_braces) is not None
