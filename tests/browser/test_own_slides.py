"""Slides of a small notebook, as the room sees them."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from PIL import Image

from gd_course.web import slides

pytestmark = pytest.mark.ci
ANSWER = "<details><summary>Answer</summary>\n\nIt overshoots.\n\n$$x^2$$\n\nTwice.\n\n</details>"


@pytest.fixture
def present(page, tmp_path):
    """Builds slides from cells, and opens them."""
    pytest.importorskip("sphinx_revealjs", reason="gd-slides needs the slides extra")

    def build(*cells, name="talk"):
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
        slides.main([str(tmp_path / f"{name}.ipynb"), "--out", str(tmp_path / "out")])
        page.goto((tmp_path / "out" / "index.html").as_uri())
        page.get_by_role("link").click()
        page.wait_for_function("window.Reveal?.isReady()")

    return build


def test_an_answer_is_invisible_until_it_is_asked_for(present, page):
    present(new_markdown_cell("Why?"), new_markdown_cell(ANSWER))
    assert page.locator("section").inner_text().split() == ["Why?", "Answer"]
    for expected in (False, True, False):
        seen = [page.get_by_text(words).is_visible() for words in ("It overshoots.", "Twice.")]
        assert seen == [expected, expected]
        page.keyboard.press("a")


def test_pictures_travel_with_the_slides(present, page, tmp_path):
    Image.new("RGB", (40, 30)).save(tmp_path / "我的 logo.png")
    present(new_markdown_cell('![a](我的%20logo.png)\n\n<img src="我的 logo.png" alt="b">'))
    (tmp_path / "我的 logo.png").unlink()
    page.reload()
    assert [image.evaluate("i => i.naturalWidth") for image in page.locator("img").all()] == [
        40
    ] * 2
