"""What a student of the Chinese edition sees below a cell."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from gd_course.folder.contents import course_files
from gd_course.folder.record import originals
from gd_course.language.translation import messages, strings
from gd_course.launch import main
from helpers.plots.style import CHINESE, METHOD_COLOURS, line_styles

pytestmark = pytest.mark.chinese
NOTEBOOKS = [
    path.relative_to(originals()).as_posix()
    for path in course_files(originals(), needs_git=False)
    if path.suffix == ".ipynb" and path.stem != "glossary"
]
NO_FONT = "import matplotlib.font_manager as m\n"
NO_FONT += "m.fontManager.ttflist = [f for f in m.fontManager.ttflist if 'mpl-data' in f.fname]"
OWN_FIGURE = """import matplotlib.pyplot as plt
plt.semilogy([1e-3, 1])
plt.title("我的损失 θ₀")
plt.xlabel(r"学习率 $\\eta$");"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chinese")
    main([str(folder), "--copy-only", "--solutions", "--language=zh"])
    return folder


def run(notebook, where):
    return NotebookClient(notebook, resources={"metadata": {"path": where}}).execute()


def run_cells(where, *sources):
    return run(new_notebook(cells=[new_code_cell(source) for source in sources]), where)


def shown(cell):
    return "".join(o.get("text") or o.data.get("text/plain", "") for o in cell.get("outputs", []))


def warnings_in(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.text for output in outputs if output.get("name") == "stderr"]


def numbers(cell, where):
    text = shown(cell).replace(str(where), "")
    return sorted(re.findall(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?|True|False|nan|[✓✗○]", text))


@pytest.mark.ci
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_chinese_notebook_prints_the_english_numbers(folder, name, tmp_path):
    english, chinese = (nbformat.read(root / name, 4) for root in (originals(), folder))
    if name.startswith("exercises/"):  # these are saved without outputs
        run(english, tmp_path)
    run(chinese, (folder / name).parent)
    assert warnings_in(chinese) == []
    for ours, theirs in zip(english.cells, chinese.cells, strict=True):
        if "timing" not in ours.metadata.get("tags", []):
            assert numbers(theirs, folder) == numbers(ours, tmp_path), theirs.source


@pytest.mark.ci
def test_what_a_student_prints_raises_and_draws_stays_as_it_is(folder):
    lines = ["epoch 10: loss 0.09", "weight: 70 kg", "error: file not found", "win  loss"]
    notebook = run_cells(
        folder,
        "from helpers import plots, widgets\nfrom joblib import Parallel, delayed",
        f"print(*{lines}, sep='\\n')",
        'plots.curves({"win": [2, 1], "loss": [3, 1]}, "epochs", "loss")',
        "def f(x):\n    print(end='')\n    return x\nParallel(2)(delayed(f)(x) for x in (1, 2))",
        "widgets.hops(abs, 1, (-2, 2), [0.1, 0.3])",
    )
    printed, figure, parallel, _explorer = map(shown, notebook.cells[1:])
    assert printed.splitlines() == lines and parallel == "[1, 2]"
    assert "loss against epochs" in figure and figure.count("loss") == 2
    widgets = json.dumps(notebook.metadata.widgets, ensure_ascii=False)
    assert re.search("学习率 0.1.*1.00.*0.20", widgets) and '"description": "学习率"' in widgets


@pytest.mark.ci
def test_importing_helpers_in_a_kernel_starts_nothing_and_changes_nothing(folder):
    watch = """import sys
started = []
sys.addaudithook(lambda event, what: event == "subprocess.Popen" and started.append(what[1]))
names = set(globals())"""
    importing = "import helpers\nloaded = 'gd_course' in sys.modules\n"
    importing += "helpers.check('softmax', abs)\n"
    importing += "print(started, loaded, sorted(n for n in set(globals()) - names if n[0] != '_'))"
    notebook = run_cells(folder, watch, importing)
    assert shown(notebook.cells[1]) == "[] False ['helpers', 'loaded', 'names']\n"


@pytest.mark.ci
@pytest.mark.skipif(not CHINESE, reason="this needs a Chinese font")
@pytest.mark.parametrize("place", [".", "exercises", "tutorials"])
def test_a_students_chinese_labels_are_drawn_with_no_import_of_ours(folder, place):
    assert warnings_in(run_cells(folder / place, OWN_FIGURE)) == []


@pytest.mark.ci
@pytest.mark.skipif(not CHINESE, reason="this needs a Chinese font")
def test_so_are_they_in_a_subfolder_that_the_student_made(folder, monkeypatch):
    monkeypatch.setattr("os.environ", dict(os.environ))
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", lambda flags: None)
    main([str(folder)])
    (folder / "mine").mkdir()
    assert warnings_in(run_cells(folder / "mine", OWN_FIGURE)) == []


@pytest.mark.ci
@pytest.mark.parametrize("name", ["exercises/02_*", "01_*"])
def test_with_no_font_a_notebook_says_so_once(folder, name):
    (path,) = folder.glob(name)
    set_up = next(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    notebook = run_cells(path.parent, NO_FONT, set_up, OWN_FIGURE, OWN_FIGURE)
    assert "".join(map(shown, notebook.cells)).count("fonts-noto-cjk") == 1
    assert warnings_in(notebook) == []


@pytest.mark.ci
@pytest.mark.parametrize(("language", "times"), [("zh", 1), ("en", 0)])
def test_with_no_font_the_command_says_how_to_get_one(tmp_path, language, times):
    program = f"{NO_FONT}\nfrom gd_course.launch import main; main()"
    command = [sys.executable, "-c", program, tmp_path, "--copy-only", f"--language={language}"]
    assert subprocess.check_output(command).count(b"fonts-noto-cjk") == times


@pytest.mark.ci
def test_a_method_has_the_same_colour_in_both_languages():
    catalogues = [messages("zh"), *(strings("zh", Path(name).stem) for name in NOTEBOOKS)]
    pairs = [pair for catalogue in catalogues for pair in catalogue.items()]
    methods = [pair for pair in pairs if pair[0].split(",")[0] in METHOD_COLOURS]
    assert len(methods) > 10
    for english, chinese in methods:
        assert line_styles([english])[0]["color"] == line_styles([chinese])[0]["color"], chinese


def add_a_note(path):
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += " My note."
    nbformat.write(notebook, path)


def links_of(path):
    text = "".join(cell.source for cell in nbformat.read(path, 4).cells)
    return [path.parent / unquote(link) for link in re.findall(r"\]\(([^)#]+\.ipynb)", text)]


@pytest.mark.ci
def test_links_stay_in_the_folders_language_through_every_change(folder, tmp_path):
    course = shutil.copytree(folder, tmp_path / "course")
    edited = [*course.glob("02_*"), *course.glob("exercises/01_*"), course / "glossary.ipynb"]
    for language in ("en", "zh", "en"):
        main([str(course), "--copy-only", f"--language={language}"])
        ours = set(course.rglob("*.ipynb")) - set(edited)
        for path in ours:
            for link in links_of(path):
                is_own_work = f"({language})" in path.name and link in edited
                found = nbformat.read(link, 4).metadata.get("gd_language", "en")
                assert found == language or is_own_work, (path, link)
        if language == "en" and not [*course.rglob("*(*")]:
            for path in edited:
                add_a_note(path)
    assert not [*course.rglob("*(*")] and all("My note" in p.read_text("utf-8") for p in edited)
