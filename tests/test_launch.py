import json
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import helpers
from gd_course.folder import updating as folders
from gd_course.folder.files import write_whole
from gd_course.folder.record import FIRST_LESSON, RECORD
from gd_course.launch import main

LESSON, BESIDE = "01_lesson.ipynb", "01 (new) lesson.ipynb"


def edit(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook))


def write_in(path, words):
    edit(path, lambda cells: cells[0]["source"].append(words))


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "matplotlibrc"]
    return {path: path.read_bytes() for path in files}


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A small course's originals, which a test may correct."""
    originals = tmp_path / "originals"
    for name in (
        FIRST_LESSON,
        LESSON,
        "glossary.ipynb",
        f"exercises/{LESSON}",
        f"solutions/{LESSON}",
    ):
        picture = new_output("display_data", {"image/png": "AAAA"})
        cells = [new_markdown_cell("## Recap\n\n![](images/plot.png) [](glossary.ipynb)")]
        cells += [new_code_cell("x = 1"), new_code_cell("print(x)", outputs=[picture])]
        write_whole(originals / name, nbformat.writes(new_notebook(cells=cells)).encode())
    write_whole(originals / "images/plot.png", b"a picture")
    monkeypatch.setattr(folders, "originals", lambda: originals)
    return originals


@pytest.fixture
def course(tmp_path, source, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main(["--copy-only"])
    capsys.readouterr()
    return tmp_path / "my-course"


def test_lessons_come_without_outputs_or_solutions(course, source):
    wanted = {p.relative_to(source) for p in contents(source) if p.parent.name != "solutions"}
    assert {p.relative_to(course) for p in contents(course)} == wanted | {Path(RECORD)}
    assert not any(
        cell.get("outputs") for cell in json.loads((course / LESSON).read_bytes())["cells"]
    )


def test_a_notebook_that_was_only_run_is_corrected(course, source, capsys):
    def run(cells):
        cells[2].update(execution_count=7, outputs=[{"output_type": "stream", "text": "1"}])
        cells[2]["metadata"].update(trusted=True, tags=[], scrolled=True)
        cells.append({"cell_type": "code", "source": [], "metadata": {}})

    edit(course / LESSON, run)
    before = contents(course)
    main(["--copy-only"])
    assert contents(course) == before
    write_in(source / LESSON, "corrected")
    main(["--copy-only"])
    assert b"corrected" in (course / LESSON).read_bytes() and not (course / BESIDE).exists()
    assert capsys.readouterr().out.endswith(f"Updated {LESSON}\n{course} is up to date.\n")


def test_a_changed_notebook_stays_and_the_new_one_comes_once(course, source, capsys):
    write_in(course / LESSON, "my notes")
    mine = (course / LESSON).read_bytes()
    main(["--copy-only"])
    assert not (course / BESIDE).exists()
    for words in ("first", "second"):
        write_in(source / LESSON, words)
        main(["--copy-only"])
        assert words.encode() in (course / BESIDE).read_bytes()
        assert f"Kept your {LESSON}; the new version is beside it" in capsys.readouterr().out
    write_in(course / BESIDE, "more notes")
    write_in(source / LESSON, "third")
    main(["--copy-only"])
    assert b"more notes" in (course / BESIDE).read_bytes()
    (course / "01 (new 2) lesson.ipynb").unlink()
    before = contents(course)
    main(["--copy-only"])
    assert contents(course) == before and (course / LESSON).read_bytes() == mine


@pytest.mark.parametrize("record", [None, "", "[]", '{"files": 3}'])
def test_without_a_record_nothing_counts_as_untouched(course, source, record):
    (course / RECORD).unlink() if record is None else (course / RECORD).write_text(record)
    (course / "glossary.ipynb").write_text("not even a notebook")
    before = contents(course)
    before.pop(course / RECORD, None)
    write_in(source / LESSON, "corrected")
    main(["--copy-only"])
    assert before.items() <= contents(course).items() and (course / BESIDE).exists()


@pytest.mark.parametrize("writes", range(3))
def test_an_interruption_loses_nothing(course, source, monkeypatch, writes):
    write_in(course / LESSON, "my notes")
    for name in (LESSON, FIRST_LESSON):
        write_in(source / name, "corrected")
    write, left = Path.write_bytes, iter(range(writes))

    def interrupted(path, content):
        if next(left, None) is None:
            write(path, content[:9])
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "write_bytes", interrupted)
        main(["--copy-only"])
    main(["--copy-only"])
    assert b"my notes" in (course / LESSON).read_bytes()
    assert b"corrected" in (course / FIRST_LESSON).read_bytes()
    assert [path.name for path in course.glob("*(new*")] == [BESIDE] and not [
        *course.glob("*.part")
    ]


def test_from_inside_its_folder_it_makes_no_second_course(course, source, monkeypatch):
    (source / "images" / ".ipynb_checkpoints").mkdir()
    monkeypatch.chdir(course / "exercises")
    main(["--copy-only"])
    main(["my-course", "--copy-only"])
    assert not [*course.rglob("my-course")]
    helpers.fetch_solutions()
    assert b"image/png" in (course / "solutions" / LESSON).read_bytes()


def test_a_file_in_place_of_the_folder_is_explained(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(SystemExit):
        main([str(tmp_path / "taken")])
    assert "cannot copy" in capsys.readouterr().err
    assert (tmp_path / "taken").read_text() == "mine"


def test_lesson_00_is_opened_only_on_the_first_day(course, monkeypatch):
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    main([])
    (course / ".ipynb_checkpoints").mkdir()
    main([])
    root = f"--ServerApp.root_dir={course.resolve()}"
    assert calls == [[root, "--LabApp.default_url=/lab/tree/00_start_here.ipynb"], [root]]


def run_everything(path):
    """Save the notebook as JupyterLab would, after Shift + Enter on every cell."""
    notebook = nbformat.read(path, 4)
    notebook.metadata.update(authors=["me"], kernelspec={"name": "mine", "display_name": "Mine"})
    for number, cell in enumerate(notebook.cells):
        cell.metadata.scrolled = True
        if cell.cell_type == "code":
            cell.update(execution_count=number, outputs=[new_output("stream", text=f"{number}")])
    notebook.cells.append(new_code_cell())
    path.write_bytes((nbformat.writes(notebook) + "\n").encode())  # no CRLF, even on Windows


@pytest.mark.chinese
@pytest.mark.parametrize(("home", "away"), [("en", "zh"), ("zh", "en")])
def test_another_language_and_back_leaves_the_folder_as_it_was(course, capsys, home, away):
    main(["--copy-only", f"--language={home}"])
    run_everything(course / FIRST_LESSON)
    write_in(course / LESSON, "my notes")
    before = contents(course)
    capsys.readouterr()

    main(["--copy-only", f"--language={away}"])
    assert capsys.readouterr().out.startswith({"en": "The folder's language", "zh": "文件夹"}[away])
    translation = course / f"01 ({away}) lesson.ipynb"
    assert contents(course).keys() - before.keys() == {translation}
    for path in (translation, course / FIRST_LESSON):
        assert ("## 小结" in path.read_text("utf-8")) == (away == "zh")
    assert nbformat.read(course / FIRST_LESSON, 4).cells[2].outputs[0].text == "2"

    main(["--copy-only", f"--language={home}"])
    assert contents(course) == before


@pytest.mark.chinese
@pytest.mark.parametrize("use", [run_everything, lambda path: write_in(path, "more notes")])
def test_a_translation_that_was_used_is_never_taken_back(course, use):
    write_in(course / LESSON, "my notes")
    main(["--copy-only", "--language=zh"])
    use(course / "01 (zh) lesson.ipynb")
    used = (course / "01 (zh) lesson.ipynb").read_bytes()
    for language in ("en", "zh"):
        main(["--copy-only", f"--language={language}"])
        assert (course / "01 (zh) lesson.ipynb").read_bytes() == used
    assert not [*course.glob("*(new*")]


def test_an_update_keeps_metadata_and_the_outputs_of_unchanged_code(course, source, capsys):
    def correct(cells):
        cells[1]["source"] = ["x = 1  # a new comment"]
        cells[2]["source"] = ["print(x + 1)"]

    run_everything(course / LESSON)
    edit(source / LESSON, correct)
    main(["--copy-only"])
    notebook = nbformat.read(course / LESSON, 4)
    assert (notebook.metadata.authors, notebook.metadata.kernelspec.name) == (["me"], "mine")
    same, changed = notebook.cells[1:3]
    assert (
        same.source.endswith("comment") and same.outputs[0].text == "1" and same.metadata.scrolled
    )
    assert (changed.outputs, changed.execution_count) == ([], None)
    assert f"{LESSON} has changed, so it has lost the outputs of 1 of" in capsys.readouterr().out


@pytest.mark.parametrize(
    "change",
    [
        lambda cell: cell.update(attachments={"a.png": {"image/png": "AAAA"}}),
        lambda cell: cell["metadata"].update(slideshow={"slide_type": "skip"}),
        lambda cell: cell["metadata"].update(tags=["mine"]),
        lambda cell: cell["metadata"].update(nbgrader={"grade_id": "mine"}),
        lambda cell: cell.update(cell_type="raw"),
        lambda cell: cell.update(source=[]),
    ],
)
def test_every_kind_of_edit_is_work_to_keep(course, source, change):
    edit(course / LESSON, lambda cells: change(cells[0]))
    mine = (course / LESSON).read_bytes()
    write_in(source / LESSON, "corrected")
    main(["--copy-only"])
    assert (course / LESSON).read_bytes() == mine and (course / BESIDE).exists()


def test_an_edited_picture_stays_too(course, source):
    (course / "images/plot.png").write_text("mine")
    (source / "images/plot.png").write_text("corrected")
    main(["--copy-only"])
    found = {path.name: path.read_text() for path in course.glob("images/*")}
    assert found == {"plot.png": "mine", "plot (new).png": "corrected"}


@pytest.mark.chinese
def test_a_name_that_the_output_cannot_encode_stops_nothing(tmp_path):
    command = [sys.executable, "-m", "gd_course", tmp_path / "课程", "--copy-only", "--language=zh"]
    subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert (tmp_path / "课程" / RECORD).exists()


def test_an_update_brings_the_courses_own_tags_and_solutions(course, source):
    def correct(cells):
        cells[1]["metadata"]["tags"] = ["hide-input"]
        cells[2]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "right"}]

    main(["--copy-only", "--solutions"])
    edit(course / "solutions" / LESSON, lambda cells: cells[1]["metadata"].update(tags=[]))
    edit(source / "solutions" / LESSON, correct)
    main(["--copy-only"])
    cells = nbformat.read(course / "solutions" / LESSON, 4).cells
    assert (cells[1].metadata.tags, cells[2].outputs[0].text) == (["hide-input"], "right")


@pytest.mark.chinese
def test_twin_cells_with_translated_strings_keep_their_own_output(course, source, monkeypatch):
    monkeypatch.setattr("gd_course.language.editions.strings", lambda *which: {"Give it.": "给。"})

    def say_twice(cells):
        for cell in cells[1:]:
            cell.update(source=['print("Give it.")'])

    edit(source / LESSON, say_twice)
    main(["--copy-only"])
    run_everything(course / LESSON)
    main(["--copy-only", "--language=zh"])
    cells = nbformat.read(course / LESSON, 4).cells[1:3]
    assert [cell.outputs[0].text for cell in cells] == ["1", "2"] and "Give" not in cells[0].source


def test_the_originals_are_no_place_for_a_copy(source, monkeypatch, capsys):
    monkeypatch.setattr("gd_course.launch.originals", lambda: source)
    before = contents(source)
    with pytest.raises(SystemExit):
        main([str(source / "mine"), "--copy-only"])
    assert "originals" in capsys.readouterr().err and contents(source) == before


def test_options_are_passed_on_to_jupyterlab(course, monkeypatch):
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    main(["--port", "9999", "--no-browser"])
    assert calls[0][-2:] == ["--no-browser", "--port=9999"]


@pytest.mark.ci
@pytest.mark.parametrize("word", ["grade", "slides"])
def test_the_teachers_commands_run_without_the_path(word):
    usage = subprocess.check_output([sys.executable, "-m", "gd_course", word, "--help"], text=True)
    assert usage.startswith(f"usage: gd-{word}")


def changed(change):
    def damage(path):
        notebook = json.loads(path.read_bytes())
        change(notebook)
        path.write_text(json.dumps(notebook))

    return damage


DAMAGE = {
    "no metadata": changed(lambda notebook: notebook.pop("metadata")),
    "null metadata": changed(lambda notebook: notebook.update(metadata=None)),
    "no version": changed(lambda notebook: notebook.pop("nbformat")),
    "no cells": changed(lambda notebook: notebook.pop("cells")),
    "a null cell": changed(lambda notebook: notebook["cells"].append(None)),
    "no cell metadata": changed(lambda notebook: notebook["cells"][1].pop("metadata")),
    "no source": changed(lambda notebook: notebook["cells"][1].pop("source")),
    "a number for a line": changed(lambda notebook: notebook["cells"][1].update(source=[1])),
    "a list for an id": changed(lambda notebook: notebook["cells"][1].update(id=[])),
    "null outputs": changed(lambda notebook: notebook["cells"][1].update(outputs=None)),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:200]),
    "empty": lambda path: path.write_bytes(b""),
    "binary": lambda path: path.write_bytes(bytes(range(255, 0, -1))),
    "a list": lambda path: path.write_text("[]"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("corrected", ["", "corrected"])
def test_a_damaged_notebook_is_named_and_kept(course, source, capsys, damage, corrected):
    DAMAGE[damage](course / LESSON)
    damaged = (course / LESSON).read_bytes()
    write_in(source / LESSON, corrected)
    (course / "glossary.ipynb").unlink()
    main(["--copy-only"])
    said = capsys.readouterr().out
    assert f"{LESSON} is damaged" in said and BESIDE in said
    assert nbformat.read(course / BESIDE, 4).cells[0].source.endswith(corrected)
    assert (course / LESSON).read_bytes() == damaged and (course / "glossary.ipynb").exists()
    write_in(course / BESIDE, "my notes")
    before = contents(course)
    main(["--copy-only"])
    assert contents(course) == before


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_original_costs_only_itself(course, source, capsys, damage):
    mine = (course / FIRST_LESSON).read_bytes()
    DAMAGE[damage](source / FIRST_LESSON)
    write_in(source / LESSON, "corrected")
    main(["--copy-only"])
    said = capsys.readouterr().out
    assert f"{source / FIRST_LESSON}, is damaged" in said and "The rest of" in said
    assert (course / FIRST_LESSON).read_bytes() == mine
    assert b"corrected" in (course / LESSON).read_bytes()


def test_a_file_that_cannot_be_written_costs_only_itself(source, tmp_path, capsys):
    write_whole(tmp_path / "mine" / "exercises", b"a file, where a folder should be")
    (tmp_path / "mine" / RECORD).mkdir()
    main([str(tmp_path / "mine"), "--copy-only"])
    said = capsys.readouterr().out
    assert f"Skipped exercises/{LESSON}" in said and f"Skipped {RECORD}" in said
    assert (tmp_path / "mine" / "images/plot.png").exists()


@pytest.mark.chinese
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        *(DAMAGE[name] for name in ("cut short", "empty", "binary", "a list")),
        changed(lambda record: record.update(language=None)),
        changed(lambda record: record.update(files=[1])),
        changed(lambda record: record.update(files=dict.fromkeys(record["files"], []))),
    ],
)
def test_a_damaged_record_is_made_again_in_the_folders_language(course, monkeypatch, damage):
    write_in(course / LESSON, "my notes, from when it was in English")
    main(["--copy-only", "--language=zh"])
    for number in range(9):
        write_whole(course / f"mine{number}.ipynb", nbformat.writes(new_notebook()).encode())
    before = contents(course)
    damage(course / RECORD)
    monkeypatch.chdir(course)
    main(["--copy-only"])
    assert json.loads((course / RECORD).read_bytes())["language"] == "zh"
    assert contents(course) | {course / RECORD: b""} == before | {course / RECORD: b""}


def test_a_damaged_record_is_named_once(course, capsys):
    DAMAGE["cut short"](course / RECORD)
    for times in (1, 0):
        main(["--copy-only"])
        assert capsys.readouterr().out.count(f"{RECORD} was damaged") == times


@pytest.mark.chinese
def test_each_change_of_language_says_where_the_work_is(course, capsys):
    write_in(course / LESSON, "my notes")
    main(["--copy-only", "--language=zh"])
    translation = course / "01 (zh) lesson.ipynb"
    assert re.search(f"{LESSON}.*{re.escape(translation.name)}", capsys.readouterr().out)
    assert f"]({LESSON})" in nbformat.read(translation, 4).cells[1].source
    write_in(translation, "more notes")
    main(["--copy-only", "--language=en"])
    assert (
        f"still in {translation.name}; the English version is {LESSON}" in capsys.readouterr().out
    )


def test_a_copy_that_an_earlier_release_named_is_still_the_one_that_is_updated(course, source):
    write_in(course / LESSON, "my notes")
    write_in(source / LESSON, "first")
    main(["--copy-only"])
    earlier = (course / BESIDE).rename(course / "01_lesson (new).ipynb")
    write_in(source / LESSON, "second")
    main(["--copy-only"])
    assert b"second" in earlier.read_bytes() and not (course / BESIDE).exists()


def test_outside_a_course_folder_the_solutions_come_beside_the_notebook(
    source, tmp_path, monkeypatch, capsys
):
    write_in(source / "solutions" / LESSON, f"See [the lesson](../{LESSON}).")
    here = tmp_path / "downloads" / "week 1"
    write_whole(here / "solutions" / LESSON, b"mine")
    monkeypatch.chdir(here)
    for _ in range(2):
        helpers.fetch_solutions()
    found = {
        path.relative_to(here).as_posix(): text for path, text in contents(here.parent).items()
    }
    assert found.keys() == {f"solutions/{LESSON}", f"solutions/{BESIDE}"}
    assert found[f"solutions/{LESSON}"] == b"mine"
    assert b"See the lesson." in found[f"solutions/{BESIDE}"]
    said = capsys.readouterr().out
    assert BESIDE in said and f"are in {here / 'solutions'}" in said and "link does not" in said
