import json
import subprocess
import sys
import zipfile
from pathlib import Path
from shutil import copy, copytree, ignore_patterns

import pytest
from jupyterlab.labapp import LabApp

import helpers
from gd_course import folder as folders
from gd_course.launch import main

ROOT = Path(__file__).parents[1]
LESSON, BESIDE = "01_fitting_a_line.ipynb", "01_fitting_a_line (new).ipynb"


def edit(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook))


def write_in(path, words):
    edit(path, lambda cells: cells[0]["source"].append(words))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def source(tmp_path, monkeypatch):
    """The course's originals, which a test may correct."""
    copied = copytree(folders.originals(), tmp_path / "originals")
    monkeypatch.setattr(folders, "originals", lambda: copied)
    return copied


@pytest.fixture
def course(tmp_path, source, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main(["--copy-only"])
    capsys.readouterr()
    return tmp_path / "my-course"


def test_lessons_come_without_outputs_or_solutions(course, source):
    wanted = {p.relative_to(source) for p in contents(source) if p.parent.name != "solutions"}
    assert {p.relative_to(course) for p in contents(course)} == wanted | {Path(folders.RECORD)}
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
    assert f"Updated {LESSON}" in capsys.readouterr().out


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
    (course / "01_fitting_a_line (new 2).ipynb").unlink()
    before = contents(course)
    main(["--copy-only"])
    assert contents(course) == before and (course / LESSON).read_bytes() == mine


@pytest.mark.parametrize("record", [None, "", "[]", '{"files": 3}'])
def test_without_a_record_nothing_counts_as_untouched(course, source, record):
    (course / folders.RECORD).unlink() if record is None else (course / folders.RECORD).write_text(
        record
    )
    (course / "glossary.ipynb").write_text("not even a notebook")
    before = contents(course)
    before.pop(course / folders.RECORD, None)
    write_in(source / LESSON, "corrected")
    main(["--copy-only"])
    assert before.items() <= contents(course).items() and (course / BESIDE).exists()


@pytest.mark.parametrize("writes", range(4))
def test_an_interruption_loses_nothing(course, source, monkeypatch, writes):
    write_in(course / LESSON, "my notes")
    for name in (LESSON, folders.FIRST_LESSON):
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
    assert b"corrected" in (course / folders.FIRST_LESSON).read_bytes()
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


def test_the_wheel_holds_the_whole_course_and_nothing_stray(tmp_path):
    pytest.importorskip("hatchling", reason="building a wheel needs hatchling")
    for name in ("gd_course", "helpers", "notebooks", "tools"):
        copytree(ROOT / name, tmp_path / name, ignore=ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        copy(ROOT / name, tmp_path)
    for stray in ("private.csv", "Untitled.ipynb", "images/me.gif"):
        (tmp_path / "notebooks" / stray).write_text("private")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path, check=True
    )
    names = zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist()
    packed = {name.removeprefix("gd_course/") for name in names if "notebooks/" in name}
    wanted = [*ROOT.glob("notebooks/**/[0-9g]*.ipynb"), *ROOT.glob("notebooks/images/*.gif")]
    assert packed == {"notebooks/rise.css"} | {
        p.relative_to(ROOT).as_posix() for p in wanted if "checkpoint" not in p.name
    }
