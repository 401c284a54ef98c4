"""Sphinx's settings. tools/build_site.py gathers the pages beside this file."""

import re
from typing import Any

from sphinx.search.en import SearchEnglish

project = "Gradient descent, step by step"
author = "the gradient-descent-course contributors"
copyright = f"2026 {author}"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["README*.md", "static"]
html_theme = "sphinx_book_theme"
html_theme_options = {
    "navbar_persistent": [],  # or a second, dead set of menu buttons appears
    "article_header_end": ["editions.html", "article-header-buttons.html"],
}
templates_path = ["templates"]
html_css_files = ["course.css", "explorer.css"]
html_js_files = ["course.js", "explorer.js"]
html_search_language = "pairs"
html_static_path = ["static"]
mathjax_path = "mathjax/tex-chtml.js"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # tools/build_site.py has just run them
suppress_warnings = ["toc.not_included"]  # a teacher's extra page may be reached by a link alone
autodoc_typehints = "none"


class SearchPairs(SearchEnglish):
    """Chinese has no spaces, so look up each pair of neighbouring characters, or a lone one."""

    lang = "pairs"
    js_splitter_code = r"""
    function splitQuery(query) {
      const pairs = [...query.matchAll(/(?=([一-鿿]{2}))/g)].map((match) => match[1]);
      const lone = query.match(/(?<![一-鿿])[一-鿿](?![一-鿿])/g) ?? [];
      const words = query.replace(/[一-鿿]/g, " ").split(/[^\p{L}\p{N}_]+/u);
      return [...pairs, ...lone, ...words].filter(Boolean);
    }"""

    def split(self, input: str) -> list[str]:
        chinese = re.findall("(?=([一-鿿]{2}))", input) + re.findall("[一-鿿]", input)
        return chinese + super().split(re.sub("[一-鿿]", " ", input))


def setup(app: Any) -> None:
    app.add_search_language(SearchPairs)
