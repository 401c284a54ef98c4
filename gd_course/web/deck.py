"""What slides need and a notebook does not: a title on each, and each task beside its picture."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from gd_course.web.sliders import explorers

MINUTES = re.compile(r"(?m)^(##? .*?) *[(（]\d+ *(?:min|分钟)[)）]$")
QUOTE = re.compile(r"(?m)(?:^>.*\n?)+\Z")  # at the end of a cell: a Play or a Predict
Slide = list[NotebookNode]


def arrange(notebook: NotebookNode) -> None:
    """Turn the notebook's cells into those that the slides show, in place."""
    slides = _divide(notebook.cells)
    _carry_tasks(slides)
    section, notebook.cells = "", []
    for slide in filter(None, slides):
        for cell in _prose(slide):
            cell.source = MINUTES.sub(r"\1", cell.source)
        if section and not _heading(slide[0]):
            slide.insert(0, _marked("section", f"### {section}"))
        for cell in slide:
            section = _heading(cell) or section
            if _kind(cell) != "fragment":
                cell.metadata.slideshow = {"slide_type": "-"}
        slide[0].metadata.slideshow = {"slide_type": "slide"}
        notebook.cells += slide


def _divide(cells: list[NotebookNode]) -> list[Slide]:
    """By the cells' Slide Types. If none starts a slide, then each Markdown cell does."""
    starts = [_kind(cell) in ("slide", "subslide") for cell in cells]
    if not any(starts):
        starts = [cell.cell_type == "markdown" for cell in cells]
    slides: list[Slide] = [[]]
    for cell, start in zip(cells, starts):
        if start:
            slides.append([])
        if _kind(cell) not in ("skip", "notes") and cell.source.strip():
            slides[-1].append(cell)
    return [slide for slide in slides if slide]


def _carry_tasks(slides: list[Slide]) -> None:
    """A quotation that ends a slide moves to the explorer that follows, or is repeated above the
    results that follow, as far as its answer."""
    for number, slide in enumerate(slides[:-1]):
        last = slide[-1]
        quote = QUOTE.search(last.source.rstrip()) if last.cell_type == "markdown" else None
        if not quote:
            continue
        following = slides[number + 1]
        if explorers(following[0]):
            following.insert(0, new_markdown_cell(quote[0]))
            last.source = last.source[: quote.start()]
            if not last.source.strip():
                slide.pop()
            continue
        for following in slides[number + 1 :]:
            if not any(cell.get("outputs") for cell in following) or _heading(following[0]):
                break
            following.insert(0, _marked("asked", quote[0]))
            if _prose(following[1:]):
                break


def _marked(style: str, markdown: str) -> NotebookNode:
    return new_markdown_cell(f'<div class="{style}">\n\n{markdown}\n\n</div>')


def _kind(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")


def _prose(slide: Slide) -> list[NotebookNode]:
    return [cell for cell in slide if cell.cell_type == "markdown"]


def _heading(cell: NotebookNode) -> str:
    heading = re.match("##? (.+)", cell.source)
    return heading[1] if heading and cell.cell_type == "markdown" else ""
