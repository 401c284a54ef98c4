"""The course in other languages, from gettext catalogues."""


def _(text: str) -> str:
    """Marks a message for translation."""
    return text
