"""The HTML of the feedback and the report. It runs nothing, and fetches nothing."""

from collections.abc import Sequence
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath

POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 48em; margin: 1.5em auto; padding: 0 1em;
  overflow-wrap: anywhere }
h1 { font-size: 1.5em; line-height: 1.2 }
h2 { font-size: 1.15em; margin: 1.4em 0 .4em; padding-top: .6em; border-top: 1px solid #ccc }
h2 span { display: block; font-weight: normal }
h3 { font-size: 1em; margin: .8em 0 0 }
p { margin: .4em 0 }
pre, blockquote { overflow-x: auto; margin: .5em 0; padding: .5em .7em; background: #f3f3f3 }
pre { font-size: 14px; white-space: pre-wrap }
.comment { background: #eaf3fb; border-left: 4px solid #0072b2 }
.names { color: #555; margin: 0 0 .4em 1em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3em .6em .3em 0;
  border-bottom: 1px solid #ddd }
th, td + td { white-space: nowrap }
"""


def element(tag: str, text: str, style: str = "") -> str:
    """Nothing, if there is no text."""
    attribute = f' class="{style}"' if style else ""
    return f"<{tag}{attribute}>{escape(text, quote=False)}</{tag}>" if text else ""


def quotation(markdown: str, style: str = "answer") -> str:
    """Formulas are found as Jupyter finds them. HTML, links and pictures stay text."""
    html = MarkdownWithMath(Renderer(escape=True)).render(markdown)
    return f'<blockquote class="{style}">{html}</blockquote>' if markdown else ""


def heading(title: str, score: str) -> str:
    return f"<h2>{escape(title, quote=False)} {element('span', score)}</h2>"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["".join(element("th", text) for text in header)]
    lines += ["".join(element("td", text or "–") for text in row) for row in rows]
    return "<table>\n" + "\n".join(f"<tr>{line}</tr>" for line in lines) + "\n</table>"


def page(title: str, language: str, parts: Sequence[str]) -> bytes:
    lines = [
        "<!doctype html>",
        f'<html lang="{escape(language)}">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        element("title", title),
        f"<style>{STYLE}</style>",
        element("h1", title),
        *parts,
        "</html>\n",
    ]
    return "\n".join(filter(None, lines)).encode(errors="replace")


class Renderer(HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if unescape(text) == unescape(url) else f"{text} ({escape(url):.200})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[{text or escape(url[:200])}]"

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return self.paragraph(self.strong(text))  # the page's own headings are the problems

    def softbreak(self) -> str:
        return self.linebreak()

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def _formula(latex: str, display: str) -> str:
    """MathML, which a browser shows by itself. A formula with a mistake in it stays as typed."""
    try:
        math = convert_to_element(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # the converter has a different error for each kind of mistake
        return f"<code>{escape(latex)}</code>"
    for element in math.iter():
        element.text = unescape(element.text or "")  # it writes entities, but does not escape
        element.attrib = {k: v for k, v in element.items() if k not in ("href", "style", "class")}
    return tostring(math, encoding="unicode", short_empty_elements=False)
