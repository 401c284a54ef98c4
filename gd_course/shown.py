"""Translating what a cell prints or draws as it is shown, so that every edition runs the same code.

The catalogues under shown/ hold the lessons' strings, with {0}, {1}, ... for the parts that vary.
"""

import builtins
import io
import re
import sys
from functools import cache, wraps
from typing import Any
from unicodedata import east_asian_width

from gd_course.translation import catalogue, present_language

FIELD = re.compile(r"\{(\d+)\}")
LETTER = re.compile("[A-Za-z]")
WORD = re.compile(r"\b[a-z]{2,}\b")  # of prose. Adam, True and max_epochs are names
QUOTED = re.compile(r"(?<!\w)'[^']*'")  # a value, such as a column's name
BREAK = re.compile(r"( {2,}|[:,;](?: |$))")  # between the columns or the clauses of a line
LONGEST = 600  # characters in any line of ours
students_words: set[str] = set()  # from their own table, in lower case. These stay as written


def translate_shown(text: str) -> str:
    """Each line that is ours, in the present language. Any other line stays as it is."""
    return "\n".join(_line(line) for line in text.split("\n"))


def translate_label(text: str) -> str:
    """The same, with no padding for columns."""
    translated = translate_shown(text)
    return text if translated == text else re.sub(" {2,}", " ", translated)


def _line(line: str, depth: int = 2) -> str:
    """A whole sentence of the catalogue, or else its columns and clauses one by one.

    A sentence may hold another in one of its fields, to this `depth`.
    """
    if len(line) > LONGEST or not LETTER.search(line) or line.strip().lower() in students_words:
        return line
    bare = line.strip().rstrip(":,")
    if depth and (sentence := _sentence(bare, depth)):
        return line.replace(bare, sentence)
    if not BREAK.search(line):
        return _phrases(line)
    pieces = [*BREAK.split(line), ""]
    return "".join(
        _in_line_with(part, _line(part, depth), after) + after
        for part, after in zip(pieces[::2], pieces[1::2])
    )


def _sentence(text: str, depth: int = 2) -> str:
    """By the template that leaves the fewest words in English, if it accounts for most of them."""
    candidates = []
    for pattern, english, translation in _templates(present_language()):
        found = pattern.fullmatch(text)
        if found and FIELD.sub("", english).strip(" :,").lower() not in students_words:
            fields = [_line(field, depth - 1) for field in found.groups()]
            if translation.startswith("{0} "):
                fields[0] = _in_line_with(found[1], fields[0], after=" ")
            left_over = set(WORD.findall(QUOTED.sub("", " ".join(fields)))) - students_words
            if not left_over:
                return _filled(translation, fields)
            if len(left_over) < len(WORD.findall(english)):
                candidates.append((len(left_over), _filled(translation, fields)))
    return min(candidates)[1] if candidates else ""


def _filled(template: str, fields: list[str]) -> str:
    return FIELD.sub(lambda field: fields[int(field[1])], template)


def _phrases(text: str) -> str:
    """Every phrase is translated, or none: half a sentence in each language helps nobody."""
    known, pattern = catalogue(present_language(), "shown"), _any_phrase(present_language())

    def translated(phrase: re.Match[str]) -> str:
        words = phrase[0] if phrase[0].lower() in students_words else known[phrase[0]]
        return _in_line_with(phrase[0], words, after=text[phrase.end() :])

    return text if WORD.search(pattern.sub("", text)) else pattern.sub(translated, text)


def _in_line_with(english: str, translation: str, after: str) -> str:
    """Padded, if a column comes after it. A Chinese character takes two places."""
    if not after.startswith(" "):
        return translation
    width = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in translation)
    return translation + " " * (len(english) - width)


@cache
def _templates(language: str) -> list[tuple[re.Pattern[str], str, str]]:
    known = catalogue(language, "shown")
    return [
        (re.compile("(.*?)".join(map(re.escape, FIELD.split(text)[::2]))), text, known[text])
        for text in sorted(known, key=lambda text: -len(FIELD.sub("", text)))
    ]


@cache
def _any_phrase(language: str) -> re.Pattern[str]:
    phrases = [text for text in catalogue(language, "shown") if not FIELD.search(text)]
    longest_first = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return re.compile(rf"(?<!\S)(?=\S)(?:{longest_first})(?!\S)")


def watch_cells(shell: Any) -> None:
    """From now on, translate what this notebook prints, and the errors that its cells raise."""
    if present_language() == "en":
        return
    cell_output = sys.stdout

    @wraps(builtins.print)
    def print(*values: object, **options: Any) -> None:
        is_shown = (options.get("file") or sys.stdout) is cell_output
        if not is_shown or not any(isinstance(value, str | Exception) for value in values):
            return builtins.print(*values, **options)
        text = options["file"] = io.StringIO()
        builtins.print(*values, **options)
        builtins.print(translate_shown(text.getvalue()), end="", flush=options.get("flush", False))

    def show_error(shell: Any, kind: type, error: Exception, trace: Any, **options: Any) -> None:
        if error.args == (str(error),) and len(str(error)) <= LONGEST:
            error.args = (_sentence(str(error)) or str(error),)
        shell.showtraceback((kind, error, trace), **options)

    shell.push({"print": print}, interactive=False)
    shell.set_custom_exc((RuntimeError, ValueError, AssertionError), show_error)


def watch_figures(font: str) -> None:
    """From now on, translate the words of every figure that can draw them in this font."""
    from matplotlib.text import Text

    if present_language() == "en":
        return
    as_written = Text.get_text

    def get_text(self: Text) -> str:
        text = as_written(self)
        is_drawable = font in self.get_fontfamily() and "$" not in text  # mathtext has no Chinese
        return translate_label(text) if is_drawable else text

    Text.get_text = get_text  # type: ignore[method-assign]
