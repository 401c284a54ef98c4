"""A notebook in another language: the same code, with its words taken from the catalogues."""

import re
from collections.abc import Callable
from contextlib import suppress

from gd_course.language.translation import paragraphs, speaking, strings
from helpers._course import _

Say = Callable[[str], str]  # from a text to its translation

# `tokenize` would do, but it cuts up f-strings from Python 3.12 on.
COMMENT_OR_STRING = re.compile(
    r"""
    \#[^\n]*
    | (?P<prefix>\b[A-Za-z]{1,2})? (?P<quote>"{3}|'{3}|"|') (?P<text>(?:\\.|[^\\])*?) (?P=quote)
    """,
    re.VERBOSE | re.DOTALL,
)
FIELD = r"\{[^{}]*\}"


def translate_notebook(notebook: dict, language: str, name: str = "") -> None:
    """Put a notebook into another language, in place. `name` is its file's, without .ipynb."""
    if language in ("en", notebook["metadata"].get("gd_language")):
        return
    notebook["metadata"]["gd_language"] = language  # gd-grade writes its feedback in it
    prose, in_code = paragraphs(language), strings(language, name)
    replace_texts(notebook, lambda text: prose.get(text, text), lambda t: in_code.get(t, t))
    if name:
        with speaking(language):
            _set_up_the_font(notebook)


def replace_texts(notebook: dict, say: Say, say_string: Say) -> None:
    """Replace each paragraph, alt text and comment by `say`, and each string by `say_string`."""
    for cell in notebook["cells"]:
        source, metadata = "".join(cell["source"]), cell["metadata"]
        if cell["cell_type"] == "code":
            source = _in_code(source, say, say_string)
        else:
            parts = re.split(r"(?s)(```python\n.*?```|\n\n)", source)
            source = "".join(_in_markdown(part, say, say_string) for part in parts)
        cell["source"] = source.splitlines(keepends=True)
        with suppress(KeyError):
            metadata["mystnb"]["image"]["alt"] = say(metadata["mystnb"]["image"]["alt"])


def _in_markdown(part: str, say: Say, say_string: Say) -> str:
    if part.startswith("```python"):
        return "```" + _in_code(part[3:-3], say, say_string) + "```"
    fixed = re.fullmatch(r"(?s)\$\$[^$]*\$\$|</details>|YOUR ANSWER HERE|\s*", part)
    return part if fixed else say(part)


def _in_code(source: str, say: Say, say_string: Say) -> str:
    def translated(token: re.Match[str]) -> str:
        if comment := re.fullmatch(r"# (?!YOUR CODE)(.*[a-z]{2}.*)", token[0]):
            return "# " + say(comment[1])
        prefix, quote, text = token["prefix"] or "", token["quote"], token["text"]
        if not quote or prefix not in ("", "f"):  # a pattern, or bytes
            return token[0]
        if _has_words(text):
            text = say_string(text)
        if prefix == "f":  # a field may hold a string of its own, as in {scores['test']}
            text = re.sub(FIELD, lambda field: _in_code(field[0], say, say_string), text)
        return prefix + quote + text + quote

    return COMMENT_OR_STRING.sub(translated, source)


def _has_words(text: str) -> bool:
    """A name such as max_epochs or bank.csv is not a word, and neither is an f-string's field."""
    if re.fullmatch(r"\w+([_.]\w+)+", text):
        return False
    return re.search("[A-Za-z]{2}", re.sub(FIELD, " ", text)) is not None


def _set_up_the_font(notebook: dict) -> None:
    """`helpers.plots` chooses the font, or says once that there is none. Students draw in every
    problem set, although few sets import it."""
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    if any(re.search(r"\bplots\b", line) for cell in code for line in cell["source"]):
        return
    for cell in code:
        for number, line in enumerate(cell["source"]):
            if line.startswith("from helpers import"):
                reason = _("lets figures show Chinese")
                cell["source"].insert(number, f"import helpers.plots  # {reason}\n")
                return
