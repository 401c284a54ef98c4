"""What a student of the Chinese edition sees below a cell."""

import json
import os
import re

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from gd_course import shown
from gd_course.translation import speaking
from helpers.plots.style import CHINESE
from tools.shown_texts import in_code

PHRASES = {
    "loss": "损失",
    "full batch": "全批量",
    "stochastic": "随机",
    "in order": "按顺序",
    "degree {0}": "{0} 次",
    "{0} after {1} updates": "更新 {1} 次后{0}",
    "{0} above the minimum": "{0}（高于最小值）",
    "converged": "收敛",
}


@pytest.fixture
def translate(monkeypatch):
    monkeypatch.setattr(shown, "catalogue", lambda language, folder: PHRASES)
    monkeypatch.setattr(shown, "students_words", set())
    with speaking("made up"):
        yield shown.translate_shown


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("converged after 4,880 updates\n", "更新 4,880 次后收敛\n"),
        ("  loss: -1e-05, degree 3", "  损失: -1e-05, 3 次"),
        ("full batch  Run(converged, loss=0.5)", "全批量      Run(converged, loss=0.5)"),
        ("stochastic  Run(converged, loss=0.5)", "随机        Run(converged, loss=0.5)"),
        ("stochastic in order  3% above the minimum", "随机       按顺序    3%（高于最小值）"),
    ],
)
def test_numbers_are_set_aside_and_columns_stay_in_line(translate, english, chinese):
    assert translate(english) == chinese


@pytest.mark.parametrize(
    "text",
    ["my loss is too big", "degree two", "['loss', 'degree']", "", " 1  2 ", "x" * 9999],
)
def test_what_is_not_ours_stays_as_it_is(translate, text):
    assert translate(text) == text


def test_words_from_the_students_table_stay_as_they_are(translate, tmp_path):
    from helpers.tables import read_table

    (tmp_path / "games.csv").write_text("degree,result\n3,Win\n0,Loss\n")
    read_table(tmp_path / "games.csv")
    theirs = "loss  12\ndegree    0   3\n"
    assert translate(theirs + "converged") == theirs + "收敛"


@pytest.mark.parametrize(
    ("code", "templates"),
    [
        ("widgets.curves(f, frames, first=first, radius=r, top_rate=t)", ["radius", "top rate"]),
        ('print(n, "updates reach", f"{a:.2f} {b}")', ["{0} updates reach {1}"]),
        ('ax.plot(x, color="black", label="loss"); ax.legend(loc="upper left")', ["loss"]),
        ('"""A docstring."""\nend = "diverging" if d else f"loss {x}"', ["diverging", "loss {0}"]),
        ("print(f\"{'the rate':9} {x}\\nand more: {y}\")", ["and more: {0}", "the rate"]),
    ],
)
def test_the_templates_come_from_the_code(code, templates):
    assert list(in_code(code, {"loss"})) == templates


def run_in(language, folder, *sources):
    from gd_course.launch import main

    main([str(folder), "--copy-only", f"--language={language}"])
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    client = NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}})
    return client.execute(env={k: v for k, v in os.environ.items() if k != "GD_LANGUAGE"})


CELLS = [
    'from helpers import plots, widgets\nprint("out of epochs:", 3)',
    'raise RuntimeError("out of epochs")',
    'plots.curves({"training": [2, 1], "my own": [3, 1]}, "epochs", "loss")',
    "widgets.hops(abs, 1, (-2, 2), [0.1, 0.3])",
]


@pytest.mark.ci
@pytest.mark.skipif(not CHINESE, reason="this needs a Chinese font")
def test_a_chinese_folder_prints_raises_draws_and_captions_in_chinese(tmp_path):
    notebook = run_in("zh", tmp_path, *CELLS)
    (printed,), (error,), (figure,), (_explorer,) = (cell.outputs for cell in notebook.cells)
    assert not re.search("[a-z]", printed.text + error.evalue) and "3" in printed.text
    assert "损失 against 轮" in figure.data["text/plain"] and "my own" in figure.data["text/plain"]
    widgets = json.dumps(notebook.metadata.widgets, ensure_ascii=False)
    assert re.search("学习率 0.1.*1.00.*0.20", widgets) and '"description": "学习率"' in widgets


@pytest.mark.ci
def test_a_line_of_debugging_costs_a_chinese_student_no_diagnosis(tmp_path):
    answer = """from helpers import check
def half_mse(theta, X, y):
    print("loss", theta)
    return ((X @ theta + y) ** 2).mean() / 2
check("half_mse", half_mse).mistake"""
    names = [run_in(to, tmp_path / to, answer).cells[0].outputs[0].data for to in ("zh", "en")]
    assert names[0] == names[1] and "one small change" in names[1]["text/plain"]


@pytest.mark.ci
@pytest.mark.parametrize(
    "losing_the_font",
    [
        "import matplotlib.font_manager as fonts; fonts.get_font_names = lambda: ['DejaVu Sans']",
        "import helpers.plots, matplotlib; matplotlib.rcParams['font.family'] = 'serif'",
    ],
)
def test_with_no_chinese_font_figures_stay_english_and_show_no_boxes(tmp_path, losing_the_font):
    chinese = run_in("zh", tmp_path / "zh", losing_the_font, *CELLS)
    english = run_in("en", tmp_path / "en", losing_the_font, *CELLS)
    assert chinese.cells[1].outputs != english.cells[1].outputs
    for ours, theirs in zip(chinese.cells[3:], english.cells[3:]):
        assert [o.data["image/png"] for o in ours.outputs] == [theirs.outputs[0].data["image/png"]]
