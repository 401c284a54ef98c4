"""Slides of a small notebook, as the audience sees them."""

from base64 import b64encode
from io import BytesIO

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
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


def words(text, kind="slide"):
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}})


def code(text, kind="slide"):
    return new_code_cell(text, metadata={"slideshow": {"slide_type": kind}})


def read_out(page):
    """What each slide shows, on one line."""
    seen = []
    for _ in range(page.locator("section").count()):
        seen.append(" ".join(page.locator("section.present").inner_text().split()))
        page.keyboard.press("ArrowRight")
    return seen


def test_an_answer_is_invisible_until_it_is_asked_for(present, page):
    present(words("Why?"), words(ANSWER, "-"))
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


def pasted(text, size):
    png = BytesIO()
    Image.new("RGB", size).save(png, "png")
    cell = words(text)
    cell.attachments = {"my image.png": {"image/png": b64encode(png.getvalue()).decode()}}
    return cell


def test_a_pasted_picture_can_be_resized(present, page):
    sizes = ['width="100"', 'height="25"', 'style="width: 130px"', 'width="10.7%"']
    tags = "\n".join(f'<img src="attachment:my image.png" {size}>' for size in sizes)
    present(pasted(f"{tags}\n\n![whole](attachment:my%20image.png)", (400, 100)))
    images = page.locator("img").all()
    assert [image.evaluate("i => i.naturalWidth") for image in images] == [400] * 5
    widths = [image.bounding_box()["width"] for image in images]
    assert widths == pytest.approx([130, 130, 130, 130, 520], abs=1)


def test_a_picture_is_smaller_only_while_a_long_answer_is_open(present, page):
    picture = "![a](attachment:my%20image.png)"
    answer = "<details><summary>Answer</summary>\n\n" + "A line.\n\n" * 7 + "</details>"
    present(pasted(picture, (600, 400)), words(answer, "-"))
    for toggle in page.locator("summary").click, lambda: page.keyboard.press("a"):
        for height in ("< 450", "== 520"):
            toggle()
            page.wait_for_function(f"document.images[0].height {height}", timeout=5000)
    page.reload()
    page.wait_for_function("document.images[0].height == 520", timeout=5000)


def test_a_wrapped_line_of_code_stays_indented(present, page):
    source = (
        'def f():\n    """One.\n\n    Two <b>.\n    """\n    return [' + "1000, " * 30 + "last]"
    )
    present(code(source))
    assert source in page.locator("section").inner_text()
    starts = page.locator(".highlight .mi").evaluate_all("all => all.map((e) => e.offsetLeft)")
    assert min(starts) < starts[0], "the line should wrap"
    assert min(starts) > page.get_by_text("return", exact=True).evaluate("word => word.offsetLeft")


def test_the_answer_to_a_task_waits_for_the_key(present, page):
    blank, answer = code("print('blank'.upper())", "-"), code("# Open me.\nprint(6 * 7)", "-")
    blank.metadata.tags, answer.metadata.tags = ["your-turn"], ["answer"]
    present(words("Multiply."), blank, answer)
    assert read_out(page) == ["Multiply. print('blank'.upper()) Our version"]
    page.keyboard.press("a")
    assert read_out(page) == ["Multiply. print('blank'.upper()) Our version print(6 * 7) 42"]


def test_code_that_is_folded_in_jupyterlab_is_folded_here(present, page):
    cell = code("print(6 * 7)")
    cell.metadata.jupyter = {"source_hidden": True}
    present(cell)
    assert read_out(page) == ["Code 42"]


def test_each_slide_names_its_section_and_each_task_is_beside_its_result(present, page):
    present(
        words("## 1. Steps (5 min)\n\nA loss.\n\n> **Play.** Raise it."),
        code("from helpers import widgets", "skip"),
        code("widgets.hops(abs, 1, (-2, 2), [0.1, 0.3])"),
        words("> **Predict.** Odd\n> or even?"),
        code("n = 6", "-"),
        code("n * 7"),
        words(ANSWER, "-"),
        code("# no heading\n1"),
        words("## 2. 损失（10 分钟）"),
        words("Last."),
    )
    assert read_out(page) == [
        "1. Steps A loss.",
        "1. Steps Play. Raise it. Code "
        "learning rate 0.1: the loss goes from 1.00 to 0.20 learning rate 0.1",
        "1. Steps Predict. Odd or even? n = 6",
        "1. Steps Predict. Odd or even? n * 7 42 Answer",
        "1. Steps # no heading 1 1",
        "2. 损失",
        "2. 损失 Last.",
    ]


def test_tab_stays_on_the_slide_that_is_showing(present, page):
    present(*(words(f"[link {n}](#/{n})\n\n{ANSWER}") for n in range(3)))
    page.keyboard.press("ArrowRight")
    reached = set()
    for _ in range(8):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.closest('section')?.innerText"))
    assert [text.split() for text in reached - {None}] == [["link", "1", "Answer"]]


def test_a_plain_notebook_called_index_with_a_logo_and_an_interact(present, page, tmp_path):
    Image.new("RGB", (80, 40)).save(tmp_path / "logo.png")
    interact = """import ipywidgets, matplotlib.pyplot as plt
@ipywidgets.interact(power=(1, 5), colour=["red", "blue"])
def draw(power, colour):
    print("two to that is", 2**power)
    plt.plot([1, 2**power], color=colour)
    plt.show()"""
    cells = new_markdown_cell("# Mine\n\n![logo](logo.png)"), new_markdown_cell("Powers")
    present(*cells, new_code_cell(interact), name="index")
    assert page.get_by_alt_text("logo").bounding_box()["width"] < 120
    assert read_out(page) == ["Mine", "Mine Powers Code power 3 colour red two to that is 8"]
    assert page.locator("section.present img").bounding_box()["height"] > 300
