import time
import urllib.error
import urllib.request

import pytest

pytestmark = pytest.mark.ci
LESSON = "01_fitting_a_line.ipynb"


def test_a_slider_works_today_and_leaves_its_picture_for_tomorrow(page, expect, start, tmp_path):
    server, token = start()
    with pytest.raises(urllib.error.HTTPError, match="403"):  # authentication is on
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{server}/api/contents")
    page.set_viewport_size({"width": 1400, "height": 6000})
    page.goto(f"{server}/{token}")
    page.get_by_role("link", name="01 Fitting a line").first.click()
    lesson = page.locator(".jp-NotebookPanel", has_text="01 · Fitting a line")
    expect(lesson.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]')).to_be_visible()
    expect(lesson.locator(".jp-OutputArea img")).to_have_count(0)  # no answer is showing

    lesson.get_by_role("heading", name="4. Two parameters").click()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Above Selected Cell", exact=True).click()
    explorer = lesson.locator(".jp-CodeCell", has_text="widgets.hops(")
    picture = explorer.locator("img.widget-image")
    expect(picture).to_be_visible()
    address = picture.get_attribute("src")
    caption = explorer.get_by_text("the loss goes from")
    expect(caption).to_be_visible()
    words = caption.inner_text()
    explorer.locator(".noUi-base").click(position={"x": 100, "y": 2})
    expect(caption).not_to_have_text(words)
    expect(picture).not_to_have_attribute("src", address)
    expect(lesson.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

    page.keyboard.press("ControlOrMeta+s")
    for _ in range(120):
        if b"image/png" in (saved := (tmp_path / "我的 课程" / LESSON).read_bytes()):
            break
        time.sleep(0.5)
    assert b"widget-view" not in saved
    page.reload()
    expect(explorer.locator(".jp-RenderedImage img")).to_be_visible()


def test_chinese_menus_leave_the_students_settings_alone(page, expect, start, tmp_path):
    page.goto("/".join(start("--language=zh")))
    expect(page.get_by_role("menuitem", name="运行", exact=True)).to_be_visible()
    expect(page.get_by_role("heading", name="从这里开始")).to_be_visible()
    assert not [*tmp_path.rglob("*translation-extension*")]


def test_an_explorer_fits_in_the_upper_half_of_a_small_screen(page, expect, start):
    server, token = start()
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"{server}/lab/tree/{LESSON}{token}")
    expect(page.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]')).to_be_visible()
    page.locator(".jp-CodeCell", has_text="widgets.line_by_hand(").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("from helpers import widgets; widgets.line_by_hand()")
    page.keyboard.press("Shift+Enter")
    expect(page.locator("img.widget-image")).to_be_visible()
    page.wait_for_function("document.querySelector('img.widget-image').naturalHeight > 0")
    explorer = page.locator(".widget-vbox").bounding_box()
    notebook = page.locator(".jp-Notebook").bounding_box()
    assert explorer["height"] < notebook["height"] / 2  # JupyterLab may centre the next cell
