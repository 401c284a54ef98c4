"""These need the site that tools/build_site.py makes."""

from pathlib import Path

import pytest

SITE = Path(__file__).parents[2] / "build" / "site"
LESSON = (SITE / "notebooks" / "01_fitting_a_line.html").as_uri()
pytestmark = [pytest.mark.ci, pytest.mark.skipif(not SITE.exists(), reason="build the site first")]


def test_a_phone_has_the_menus_and_can_enlarge_a_figure(page, expect):
    page.set_viewport_size({"width": 390, "height": 800})
    for button, link in [
        (".primary-toggle", "10 · Backpropagation"),
        (".secondary-toggle", "Recap"),
    ]:
        page.goto(LESSON)
        page.locator(button).click()  # this fails if there are two
        expect(
            page.locator("dialog[open]").get_by_role("link", name=link, exact=True).first
        ).to_be_visible()
    page.goto(LESSON)
    expect(page.get_by_text("The sliders need JupyterLab").first).to_be_visible()
    page.get_by_alt_text("Two lines through the twenty points").click()
    assert page.url.endswith(".png")


def test_the_switch_keeps_the_page_and_search_finds_chinese(page, expect):
    page.goto(LESSON)
    page.get_by_role("link", name="简体中文").click()
    expect(page.locator("article h1")).to_contain_text("拟合直线")
    page.get_by_role("link", name="English").click()
    assert page.url == LESSON
    for word, lesson in [("学习率", "02"), ("交叉熵", "04"), ("Adam", "06")]:
        page.goto(f"{(SITE / 'zh' / 'search.html').as_uri()}?q={word}")
        expect(page.locator(f'.search a[href*="notebooks/{lesson}"]').first).to_be_visible()
