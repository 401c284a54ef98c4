"""A student's or a teacher's Markdown as HTML that runs nothing and fetches nothing."""

from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import MarkdownWithMath


def render(markdown: str) -> str:
    """Formulas are found as Jupyter finds them. HTML, links and pictures stay text."""
    return MarkdownWithMath(Renderer(escape=True)).render(markdown)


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
