"""Links to files that are gone."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import nbformat

LINK = re.compile(r"""(?:\]\(|\b(?:src|href)=["'])(?!\w+:)([^)#"']+)""")
CODE_OR_FORMULA = re.compile(r"(?s)```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$")


def dead_links(path: Path) -> Iterator[tuple[str, str]]:
    """The place and the target of each dead link in a notebook or a Markdown page."""
    if path.suffix == ".ipynb":
        cells = enumerate(nbformat.read(path, 4).cells, start=1)
        texts = {f"cell {n}": cell.source for n, cell in cells if cell.cell_type == "markdown"}
    else:
        lines = enumerate(path.read_text("utf-8").splitlines(), start=1)
        texts = {f"line {n}": line for n, line in lines}
    for place, text in texts.items():
        for target in LINK.findall(CODE_OR_FORMULA.sub("", text)):
            if not (path.parent / unquote(target.strip("<> "))).exists():
                yield place, target
