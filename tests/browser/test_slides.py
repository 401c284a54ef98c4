"""These need the packages in tools/slides.txt."""

import re
from importlib.util import find_spec
from pathlib import Path
from shutil import copytree

import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
pytestmark = [
    pytest.mark.ci,
    pytest.mark.skipif(not find_spec("jupyterlab_rise"), reason="slides need jupyterlab-rise"),
]
SLIDE = "section.present section.present"
HEIGHTS = """slides => slides.map(slide =>
    [...slide.querySelectorAll(".jp-Cell")].reduce((sum, cell) => sum + cell.offsetHeight, 0))"""
SIZE = "element => parseFloat(getComputedStyle(element).fontSize)"


@pytest.fixture
def show(page, start, tmp_path):
    copytree(NOTEBOOKS, tmp_path / "我的 课程")  # with their outputs
    server, token = start()
    page.set_viewport_size({"width": 1280, "height": 720})

    def open_slides(name):
        page.goto(f"{server}/rise/{name}{token}")
        page.wait_for_function("document.querySelector('#rise-custom-css')?.sheet")
        page.locator(SLIDE).wait_for()
        page.wait_for_timeout(1500)

    return open_slides


def test_the_type_is_large_and_every_slide_fits_with_its_answer_unfolded(page, show):
    for lesson in sorted(NOTEBOOKS.glob("[0-9]*.ipynb")):
        show(lesson.name)
        assert page.locator(".jp-RenderedMarkdown p").first.evaluate(SIZE) == 24
        assert page.locator(".cm-line").first.evaluate(SIZE) == 18
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        page.add_style_tag(content=".reveal .slides section { display: block !important }")
        page.wait_for_timeout(1000)  # for the editors and pictures to take their size
        heights = page.locator(".slides section section").evaluate_all(HEIGHTS)
        assert 300 < max(heights) <= 710, f"{lesson.name}, slide {heights.index(max(heights)) + 1}"


def test_after_a_slider_the_arrow_keys_move_one_slide(page, expect, show):
    def slide():
        page.wait_for_timeout(800)  # RISE selects a cell a moment after each change
        return int(re.search(r"#/\D*(\d+)", page.url)[1])

    show("01_fitting_a_line.ipynb")
    for number in range(7):  # run each cell on the way to the first explorer
        page.evaluate(f"location.hash = '#/{number + 1}/0'")
        slide()
        if page.locator(f"{SLIDE} .jp-CodeCell").count():
            page.locator(f"{SLIDE} .jp-CodeCell").first.focus()
            page.keyboard.press("Control+Enter")
    handle = page.locator(f"{SLIDE} .noUi-handle")
    picture = page.locator(f"{SLIDE} img.widget-image")
    address = picture.get_attribute("src")
    handle.drag_to(page.locator(f"{SLIDE} .noUi-base"))
    expect(picture).not_to_have_attribute("src", address)
    visited = [slide()]
    for key in ["Right", "Right", "Right", "Left", "Left", "Left", "Left"]:
        page.keyboard.press(f"Arrow{key}")
        visited.append(slide())
    assert visited == [7, 8, 9, 10, 9, 8, 7, 6]
    expect(page.locator(f"{SLIDE} .jp-MarkdownCell").first).to_be_visible()
    assert page.locator(".jp-collapseHeadingButton.jp-mod-collapsed").count() == 0
