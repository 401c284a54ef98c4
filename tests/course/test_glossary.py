"""The glossary has every term that a notebook puts in bold, and names a lesson that does."""

import re
from pathlib import Path

import nbformat
import pytest

pytestmark = pytest.mark.ci
NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SOURCES = [
    path
    for pattern in ["[0-9]*.ipynb", "project.ipynb", "tutorials/*.ipynb", "solutions/*.ipynb"]
    for path in sorted(NOTEBOOKS.glob(pattern))
]
NOT_TERMS = {  # keys, and the labels of instructions
    *["+", "Cmd + S", "Ctrl + S", "Enter", "Shift + Enter"],
    *["Answer", "bold", "Next time", "Play", "Predict", "Save", "Stop", "Your turn"],
    *["To add a cell", "To edit text", "To stop a cell"],
}
OTHER_FORMS = {  # as a lesson writes it: as the glossary does
    "an ablation study.": "ablation study",
    "calibrated": "calibration",
    "decision boundaries": "decision boundary",
    "imbalanced": "class imbalance",
    "local minima": "local minimum",
    "loss": "loss function",
    "numerically stable": "numerical stability",
    "one-hot": "one-hot encoding",
    "oscillates": "oscillation",
    "overfits": "overfitting",
    "quasi-newton": "quasi-Newton method",
    "reverse-mode automatic differentiation": "reverse mode",
    "stratified": "stratified split",
    "unbiased": "unbiased estimate",
    "underfits": "underfitting",
}


def prose(path):
    cells = nbformat.read(path, 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"(?s)```.*?```|`[^`]+`", "code", text)


def stem(term):
    """The same for "Shuffles" and "shuffling", and for "$L$-smooth" and "smooth"."""
    term = re.sub(r"^\$k\$-fold |^k-fold |^\$.+\$-", "", term).lower()
    term = OTHER_FORMS.get(term, term).lower()
    return re.sub("(ing|ed|es|e|s)$", "", term)


def bold(path):
    return re.findall(r"\*\*(.+?)\*\*", prose(path))


def bold_terms(path):
    """Bold that ends as a sentence does is a heading or an instruction, and not a term."""
    return {phrase for phrase in bold(path) if phrase[-1] not in ".:?"} - NOT_TERMS


def entries():
    """The names in each row of terms, and the numbers of its lessons."""
    glossary = prose(NOTEBOOKS / "glossary.ipynb")
    rows = re.findall(r"(?m)^\| (.+?) \|.*\| ((?:[\d, ]|tutorial|project)+) \|$", glossary)
    return [
        (re.split(r", | \(", names.replace(")", "")), re.findall(r"\d+", lessons))
        for names, lessons in rows
    ]


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_bold_term_is_in_the_glossary(path):
    known = {stem(name) for names, _ in entries() for name in names}
    missing = sorted(term for term in bold_terms(path) if stem(term) not in known)
    assert missing == [], "add these to the glossary, or use italics for mere emphasis"


def test_every_entry_names_a_lesson_that_has_it_in_bold():
    taught = {(path.name[:2], stem(term)) for path in SOURCES for term in bold(path)}
    astray = [
        (names[0], lesson)
        for names, lessons in entries()
        for lesson in lessons
        if not any((lesson, stem(name)) in taught for name in names)
    ]
    assert astray == [], "correct the lesson's number, or remove the entry"
