import json
import math
from itertools import product

import nbformat
import numpy as np
import pytest
from ipywidgets import Checkbox, FloatSlider, IntSlider, SelectionSlider
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from gd_course.language.translation import LANGUAGES
from gd_course.web import frames, sliders, slides
from helpers import widgets


def test_a_few_positions_are_all_kept():
    controls = {"a": SelectionSlider(options=[0.1, 3]), "b": Checkbox(), "c": IntSlider(max=2)}
    assert frames.choose_positions(controls, []) == {
        "a": [0.1, 3],
        "b": [False, True],
        "c": [0, 1, 2],
    }


def test_a_coarser_grid_keeps_the_ends_the_first_position_and_those_mentioned():
    controls = {"a": FloatSlider(0.7, min=-9, max=9, step=0.1), "b": IntSlider(77, min=1, max=900)}
    positions = frames.choose_positions(controls, [-2.3, 0.3, 50, 1e6])
    assert 0.8 * frames.MOST_FRAMES < math.prod(map(len, positions.values())) <= frames.MOST_FRAMES
    assert {-9, -2.3, 0.3, 0.7, 9} <= set(positions["a"])
    assert {1, 2, 50, 77, 900} <= set(positions["b"]) and 1e6 not in positions["b"]


def test_the_numbers_of_a_play_and_of_its_answer_are_found():
    texts = "Not 7.", "> **Play.** Try −2.5, then 1,000.", None, "At 3 or 0.05.", "Not 8."
    cells = [new_markdown_cell(text) if text else new_code_cell("9") for text in texts]
    assert sliders.numbers_near(cells, 2) == [-2.5, 0.05, 3, 1000]


def test_each_frame_is_the_explorers_own_picture(tmp_path):
    def calculate(a, b):
        return f"{a} {b}", [{"line": ([0, 1], [a, b])}]

    explorer = widgets.curves(calculate, [{"ylim": (0, 9)}], {"b": 8}, a=[1, 2, 3], b=[4, 8])
    frames.save(explorer.model_id, tmp_path, [])
    saved = json.loads((tmp_path / "frames.json").read_text())
    assert [control["first"] for control in saved["controls"]] == [0, 1]
    pictures = [np.array(Image.open(tmp_path / f"{n}.png").convert("RGB"), int) for n in range(6)]
    for number, (a, b) in enumerate(product([1, 2, 3], [4, 8])):
        live = explorer.pixels({"a": a, "b": b})[..., :3]
        assert np.argmin([np.abs(picture - live).sum() for picture in pictures]) == number
        assert saved["captions"][number] == f"{a} {b}"


def lesson(path, *sources):
    pytest.importorskip("sphinx_revealjs", reason="gd-slides needs the slides extra")
    cells = [new_markdown_cell("# A <b> & c\n\n[next](other.ipynb) [me](我的%20课.ipynb)")]
    cells += [
        new_code_cell(source, metadata={"slideshow": {"slide_type": "slide"}}) for source in sources
    ]
    nbformat.write(new_notebook(cells=cells), path)
    return str(path)


@pytest.mark.ci
def test_a_teachers_own_notebook_becomes_slides(tmp_path):
    explorer = "from helpers import widgets\nwidgets.hops(abs, 1, (-2, 2), [0.1, 0.3])"
    path = lesson(tmp_path / "我的 课.ipynb", "print('<i>' * 2)", explorer)
    for language in LANGUAGES:
        slides.main([path, "--out", str(tmp_path / "out"), "--language", language])
    page = (tmp_path / "out" / "我的 课.html").read_text("utf-8")
    assert page.count("<section>") == 3 and "&lt;i&gt;&lt;i&gt;" in page
    assert "other." not in page and "%20%E8%AF%BE.html" in page
    assert len([*tmp_path.glob("out/frames/**/*.png")]) == 2
    assert "A &lt;b&gt; &amp; c" in (tmp_path / "out" / "index.html").read_text("utf-8")


@pytest.mark.ci
@pytest.mark.parametrize(
    ("out", "cause"), [("new", "ZeroDivisionError"), (".", "holds other files")]
)
def test_trouble_is_named_and_no_file_is_lost(tmp_path, capsys, out, cause):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit):
        slides.main([lesson(tmp_path / "a.ipynb", "1 / 0"), "--out", str(tmp_path / out)])
    assert cause in capsys.readouterr().err and (tmp_path / "index.html").read_text() == "mine"
