"""Keeping text as text in a file that a spreadsheet will open."""

import re
from typing import Any


def as_text(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, so put an apostrophe first."""
    if isinstance(value, str) and re.match(r"\s*[-=+@]", value):
        return "'" + value
    return value
