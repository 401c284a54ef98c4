"""What slides need and a notebook does not: a title on each, and each task beside its picture."""

import re
from itertools import pairwise

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from gd_course.web.sliders import explorers

MINUTES = re.compile(r"(?m)^(##? .*?) *[(（]\d+ *(?:min|分钟)[)）]$")
PLAY = re.compile(r"(?m)^> \*\*(?:Play|动手试试).*(?:\n>.*)*")
PREDICT = re.compile(r"(?m)^> \*\*(?:Predict|预测).*(?:\n>.*)*")
Slide = list[NotebookNode]


def arrange(notebook: NotebookNode) -> None:
    """Turn the notebook's cells into those that the slides show, in place."""
    slides = _divide(notebook.cells)
    for slide, following in pairwise(slides):
        _move_play(slide, following)
    slides = [slide for slide in slides if slide]
    _repeat_predictions(slides)
    section, notebook.cells = "", []
    for slide in slides:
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


def _move_play(slide: Slide, following: Slide) -> None:
    """Put a Play on the slide of its explorer."""
    if any(map(explorers, following)) and not any(map(explorers, slide)):
        for cell in _prose(slide):
            if play := PLAY.search(cell.source):
                cell.source = cell.source.replace(play[0], "")
                following.insert(1 if _heading(following[0]) else 0, new_markdown_cell(play[0]))
                if not cell.source.strip():
                    slide.remove(cell)


def _repeat_predictions(slides: list[Slide]) -> None:
    """Show a Predict again above each result, until its answer or the next section."""
    question = ""
    for slide in slides:
        prose = _prose(slide)
        if _heading(slide[0]):
            question = ""
        if question and any(cell.get("outputs") for cell in slide):
            slide.insert(0, _marked("asked", question))
        for cell in prose:
            if asked := PREDICT.search(cell.source):
                question = asked[0]
            elif "<details>" in cell.source:
                question = ""


def _marked(style: str, markdown: str) -> NotebookNode:
    return new_markdown_cell(f'<div class="{style}">\n\n{markdown}\n\n</div>')


def _kind(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")


def _prose(slide: Slide) -> list[NotebookNode]:
    return [cell for cell in slide if cell.cell_type == "markdown"]


def _heading(cell: NotebookNode) -> str:
    heading = re.match("##? (.+)", cell.source)
    return heading[1] if heading and cell.cell_type == "markdown" else ""
