"""These need the site that tools/build_site.py makes."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread

import nbformat
import pytest
from PIL import Image

from gd_course.folder.copies import for_students

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build" / "site"
LESSON = (SITE / "notebooks" / "01_fitting_a_line.html").as_uri()
PHONE = {"width": 390, "height": 800}
pytestmark = [pytest.mark.ci, pytest.mark.skipif(not SITE.exists(), reason="build the site first")]


def test_the_site_is_small():
    assert sum(path.stat().st_size for path in SITE.rglob("*")) < 100e6


def test_a_phone_has_the_menus_and_can_enlarge_a_figure(page, expect):
    page.set_viewport_size(PHONE)
    for button, link in [(".primary-toggle", "10 · Backprop"), (".secondary-toggle", "Recap")]:
        page.goto(LESSON)
        page.locator(button).click()  # this fails if there are two
        entry = page.locator("dialog[open]").get_by_role("link", name=link).first
        expect(entry).to_be_visible()
    entry.click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.get_by_role("heading", name="Recap")).to_be_in_viewport()
    page.locator(".cell_output img:visible").first.click()
    assert page.url.endswith(".png")


def test_the_chinese_glossary_is_readable_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto((SITE / "zh" / "notebooks" / "glossary.html").as_uri())
    assert page.locator("article tbody td").nth(2).bounding_box()["width"] > 300


@pytest.mark.parametrize("edition", [SITE, SITE / "zh"], ids=["en", "zh"])
def test_no_table_of_the_home_page_is_cut_on_a_phone(page, edition):
    page.set_viewport_size(PHONE)
    page.goto((edition / "index.html").as_uri())
    edges = page.locator("article td").evaluate_all(
        "cells => cells.map((cell) => cell.getBoundingClientRect().right)"
    )
    assert len(edges) > 20 and max(edges) <= PHONE["width"]


def test_an_answer_and_its_result_are_invisible_until_they_are_asked_for(page):
    page.goto(LESSON)
    for words in ("Each arrow is", "3748 updates"):
        answer = page.locator("article details :is(p, pre)", has_text=words).first
        assert not answer.is_visible()
        answer.locator("xpath=ancestor::details[1]/summary").click()
        assert answer.is_visible()


def test_the_answer_to_a_task_is_folded_and_its_blank_prints_nothing(page):
    page.goto(LESSON)
    cells = nbformat.read(ROOT / "notebooks" / "01_fitting_a_line.ipynb", 4).cells
    answers = [cell for cell in cells if "answer" in cell.metadata.get("tags", [])]
    article, folds = page.locator("article"), page.locator("summary", has_text="Our version").all()
    assert len(folds) == len(answers) > 0 and "not attempted yet" not in article.text_content()
    for cell, fold in zip(answers, folds):
        code = cell.source.split("\n", 1)[1]
        assert code not in article.inner_text()
        fold.click()
        assert code in article.inner_text()


@pytest.fixture
def address():
    """The site as it is when published. From a folder, a browser shows a notebook as text."""
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("edition", "language"), [("", "en"), ("zh/", "zh")])
def test_the_download_is_the_students_copy(page, address, edition, language):
    for name in ("01_fitting_a_line", "exercises/01_fitting_a_line"):
        page.goto(f"{address}/{edition}notebooks/{name}.html")
        page.locator(".dropdown-download-buttons > button").click()
        with page.expect_download(timeout=20_000) as download:
            page.get_by_role("link", name=".ipynb").click()
        original = ROOT / "notebooks" / f"{name}.ipynb"
        assert download.value.suggested_filename == original.name
        assert download.value.path().read_bytes() == for_students(original, language)


def test_an_empty_checkbox_looks_empty_in_the_dark_theme(page):
    page.emulate_media(color_scheme="dark")
    page.goto((SITE / "notebooks" / "03_batch_stochastic_minibatch.html").as_uri())
    box = Image.open(
        BytesIO(page.locator(".explorer [type=checkbox]:not(:checked)").first.screenshot())
    )
    assert box.convert("L").getpixel((box.width // 2, box.height // 2)) > 240


def test_the_dark_theme_prints_in_dark_ink(page):
    page.emulate_media(color_scheme="dark")
    page.goto(LESSON)
    palest = """Math.max(...[...document.querySelectorAll("article :is(p, li, summary, pre)")]
        .map((words) => Number(getComputedStyle(words).color.match(/\\d+/)[0])))"""
    page.evaluate(f"addEventListener('beforeprint', () => window.inPrint = {palest})")
    page.pdf()
    assert page.evaluate("inPrint") < 110 and page.evaluate(palest) > 180


def test_the_switch_keeps_the_page_and_search_finds_chinese(page, expect):
    page.goto(LESSON)
    page.get_by_role("link", name="简体中文").click()
    expect(page.locator("article h1")).to_contain_text(re.compile("[一-鿿]"))
    assert not re.search("Show|Hide", "".join(page.locator("summary").all_text_contents()))
    page.get_by_role("link", name="English").click()
    assert page.url == LESSON
    words = {"学习率": "02", "交叉熵": "04", "熵": "04", "凸": "13", "L2正则化": "05", "Adam": "06"}
    for word, lesson in words.items():
        page.goto(f"{(SITE / 'zh' / 'search.html').as_uri()}?q={word}")
        expect(page.locator(f'.search a[href*="notebooks/{lesson}"]').first).to_be_visible()


@pytest.mark.parametrize("edition", [SITE, SITE / "zh"], ids=["en", "zh"])
def test_every_control_of_every_explorer_works_by_keyboard(page, expect, edition):
    for lesson in sorted(ROOT.glob("notebooks/[0-9]*.ipynb")):
        count = lesson.read_text("utf-8").count('"gd_explorer"')
        if not count:
            continue
        page.goto((edition / "notebooks" / f"{lesson.stem}.html").as_uri())
        expect(page.locator(".explorer:visible")).to_have_count(count)
        for explorer in page.locator(".explorer").all():
            picture = explorer.locator("img")
            for control in explorer.locator("input").all():
                before = picture.get_attribute("src")
                if control.get_attribute("type") == "checkbox":
                    control.press("Space")
                else:
                    control.press("ArrowRight" if control.input_value() == "0" else "ArrowLeft")
                expect(picture).not_to_have_attribute("src", before)
                picture.evaluate("picture => picture.decode()")  # fails if the file is missing
                assert picture.get_attribute("alt") and page.url.endswith(f"{lesson.stem}.html")


def test_a_finger_moves_a_slider_and_frames_load_only_when_needed(page, expect):
    phone = page.context.browser.new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    loaded = set()
    phone.on("request", lambda request: loaded.add(request.url))
    phone.goto(LESSON)
    assert sum("/frames/" in url for url in loaded) == phone.locator(".explorer").count()
    caption = phone.locator(".explorer-caption").first
    before = caption.inner_text()
    phone.locator(".explorer input").first.tap()
    expect(caption).not_to_have_text(before)
    expect(caption).to_be_in_viewport(ratio=1)
    assert phone.locator(".explorer output").first.inner_text() in caption.inner_text()
    assert caption.evaluate("words => parseFloat(getComputedStyle(words).fontSize)") >= 16
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_printing_opens_every_fold_and_then_closes_it(page):
    page.goto((SITE / "notebooks" / "10_backpropagation.html").as_uri())
    hidden = """[...document.querySelectorAll("article :is(p, pre, img)")]
        .filter((element) => !element.closest("summary"))
        .filter((element) => !element.checkVisibility({ opacityProperty: true })).length"""
    page.emulate_media(media="print")
    folded = page.evaluate(hidden)
    page.evaluate(f"addEventListener('beforeprint', () => window.inPrint = {hidden})")
    assert page.pdf().startswith(b"%PDF")
    assert (page.evaluate("inPrint"), page.evaluate(hidden)) == (0, folded) and folded > 5


def test_problem_sets_show_their_given_outputs_and_no_solution(page):
    page.goto((SITE / "notebooks" / "exercises" / "01_fitting_a_line.html").as_uri())
    solved = nbformat.read(ROOT / "notebooks" / "solutions" / "01_fitting_a_line.ipynb", 4)
    text = page.locator("article").text_content()
    given = next(cell for cell in solved.cells if "seed=115" in cell.source)
    assert given.outputs[0].text.strip() in text
    assert "SOLUTION" not in text and "correct on all" not in text
    assert not [*SITE.rglob("solutions")]
