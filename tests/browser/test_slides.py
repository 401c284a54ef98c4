"""These need the site that tools/build_site.py makes, which holds the slides."""

import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from gd_course.web.slides import lessons

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build" / "site"
DECKS = [path for path in sorted(SITE.glob("**/slides/*.html")) if path.stem != "index"]
pytestmark = [pytest.mark.ci, pytest.mark.skipif(not DECKS, reason="build the site first")]
MEASURE = """() => Reveal.getSlides().map((slide, number) => {
    slide.querySelectorAll("details:not(.code)").forEach((fold) => (fold.open = true));
    Reveal.slide(number);
    const sizes = (selector) => [...slide.querySelectorAll(selector)].map(
        (element) => parseFloat(getComputedStyle(element).fontSize));
    return {
        name: `${number + 1}: ${slide.innerText.trim().slice(0, 40)}`,
        prose: Math.min(parseFloat(getComputedStyle(slide).fontSize),
            ...sizes(":is(p, li, td):not(.asked *, .explorer *)")),
        code: Math.min(18, ...sizes("pre")),
        titled: slide.firstElementChild.matches("h1, h2, .section"),
        cut: slide.scrollHeight > innerHeight || slide.scrollWidth > innerWidth,
    };
})"""
ANSWERS_IN_VIEW = """() => Reveal.getSlides().flatMap((slide, number) => {
    Reveal.slide(number);
    return [...slide.querySelectorAll("details:not(.code)")].map((fold) => {
        const words = () => fold.innerText.replace(/\\s/g, "").length;
        const before = words();
        const shown = [...fold.querySelectorAll("p,li,img,pre")].some((e) => e.checkVisibility());
        fold.open = true;
        return shown || words() < before + 10;
    });
})"""


def show(page, deck, width=1280, height=720):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(deck.as_uri())
    page.wait_for_function("Reveal.isReady() && MathJax.startup.promise.then(() => true)")
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => 0)")


@pytest.mark.parametrize("deck", DECKS, ids=[str(deck.relative_to(SITE)) for deck in DECKS])
def test_answers_start_hidden_and_every_slide_fits_in_large_type_with_them_open(page, deck):
    failures = []
    page.on("requestfailed", lambda request: failures.append(request.url))
    page.on("pageerror", lambda error: failures.append(error))
    show(page, deck)
    (source,) = (path for path in lessons() if path.stem == deck.stem)
    cells = nbformat.read(source, 4).cells
    shown = [c for c in cells if c.metadata.slideshow.slide_type not in ("skip", "notes")]
    answers = sum(
        c.source.count("<details>") + ("answer" in c.metadata.get("tags", [])) for c in shown
    )
    assert page.evaluate(ANSWERS_IN_VIEW) == [False] * answers
    assert "not attempted yet" not in " ".join(page.locator("pre").all_text_contents())

    page.evaluate("document.fonts.ready.then(() => 0)")  # those of the formulas just uncovered
    slides = page.evaluate(MEASURE)
    too_full = [s for s in slides if s["prose"] < 24 or s["code"] < 18 or s["cut"]]
    assert too_full == [], "divide these slides"
    assert [slide for slide in slides if not slide["titled"]] == []
    page.set_viewport_size({"width": 1024, "height": 768})
    slides = page.evaluate(MEASURE)
    assert [slide for slide in slides if slide["prose"] < 21 or slide["cut"]] == []
    assert sum(slide["prose"] >= 24 for slide in slides) > 0.8 * len(slides)
    assert failures == [] and page.locator("mjx-merror").count() == 0


@pytest.mark.parametrize(
    "deck", [d for d in DECKS if d.parent.parent == SITE], ids=lambda d: d.stem
)
def test_a_predict_is_asked_before_its_result_and_a_play_beside_its_sliders(deck):
    page = BeautifulSoup(deck.read_text("utf-8"), "html.parser")
    results = page.select("section > blockquote:-soup-contains('Predict.') ~ :is(pre, img)")
    assert results == [], "start a new slide after each Predict"
    assert page.select("section:has(blockquote:-soup-contains('Play.')):not(:has(input))") == []
    if not deck.name.startswith("00"):  # that lesson is about running cells
        prose = " ".join(words.text for words in page.select("section :is(p, li)"))
        assert not re.findall("(?i)run (?:the|this) (?:next )?cell|next cell", prose)


def test_each_key_does_one_thing(page, expect):
    def slide():
        return page.evaluate("Reveal.getIndices().h")

    show(page, SITE / "slides" / "01_fitting_a_line.html")
    page.evaluate("Reveal.slide(Reveal.getIndices(document.querySelector('section:has(input)')).h)")
    slider, picture = page.locator("input").first, page.locator(".explorer img").first
    start, first = slide(), picture.get_attribute("src")
    slider.click()
    expect(picture).not_to_have_attribute("src", first)
    position, visited = int(slider.input_value()), []
    for key in ["ArrowRight", "ArrowRight", "PageUp", "ArrowLeft", "Space", "ArrowLeft"]:
        page.keyboard.press(key)
        visited.append(slide() - start)
    assert visited == [1, 2, 1, 0, 1, 0] and int(slider.input_value()) == position

    slider.focus()
    page.keyboard.press("ArrowDown")
    assert (slide(), int(slider.input_value())) == (start, position - 1)
    page.keyboard.press("ArrowRight")
    assert (slide(), int(slider.input_value())) == (start + 1, position - 1)


def test_a_cell_that_draws_nothing_shows_its_code(page):
    name = "10_backpropagation"
    show(page, SITE / "slides" / f"{name}.html")
    cells = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells
    plain = [cell for cell in cells if not cell.metadata.get("tags")]
    source = next(cell.source for cell in plain if "def backward" in cell.source)
    slide = page.locator("section", has_text=source).first
    slide.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h)")
    assert source in slide.inner_text()
