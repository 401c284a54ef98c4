"""Sphinx's settings. tools/build_site.py gathers the pages beside this file."""

project = html_title = "Gradient descent, step by step"
author = "the gradient-descent-course contributors"
copyright = f"2026 {author}"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["README.md", "static"]
html_theme = "sphinx_book_theme"
html_static_path = ["static"]
mathjax_path = "mathjax/tex-chtml.js"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the lessons are saved with their outputs, and nbval checks those
autodoc_typehints = "none"
