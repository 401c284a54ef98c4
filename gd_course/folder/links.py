"""Links between the notebooks of a folder that holds work in both languages.

Work in one language keeps its file's name, and the other language gets a copy such as
"02 (zh) name.ipynb". Links must then lead to that copy.
"""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

LINK = re.compile(r"(?<=\]\()[^)#]+\.ipynb")
TAG = "%20%28(?:en|zh)%29"  # " (zh)", as a link spells it


def untagged(text: str) -> str:
    """The text with its links as the course wrote them."""
    return re.sub(TAG, "", re.sub(rf"(?<=\d){TAG}%20", "_", text))


def redirected(text: str, notebook: Path, homes: dict[Path, Path]) -> str:
    """The text of this notebook, with each link leading to its target's home."""

    def to_home(link: re.Match[str]) -> str:
        target = Path(os.path.normpath(notebook.parent / unquote(link[0])))
        home = homes.get(target, target)
        if home in (target, notebook):  # a copy links to the work that it stands beside
            return link[0]
        return link[0].removesuffix(quote(target.name)) + quote(home.name)

    return LINK.sub(to_home, untagged(text))
