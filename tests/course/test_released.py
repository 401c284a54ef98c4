"""Students keep the notebooks of the released version, so those must run on today's helpers."""

import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from gd_course.folder.copies import fingerprint_of
from gd_course.folder.record import originals
from gd_course.launch import main

ROOT = Path(__file__).parents[2]
RELEASE, FIRST_RELEASE = "c6d3c78", "c910851"
LAUNCHERS = {
    "3b65b21": "helpers.classroom.launch",
    "8b26c0d": "gd_course.launch",
    RELEASE: "gd_course.launch",
}


def git(*arguments):
    if not shutil.which("git"):
        return b""
    return subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True).stdout


def files(commit):
    return git("ls-tree", "-r", "--name-only", commit, "notebooks").decode().split()


NAMES = [name for name in files(RELEASE) if name.endswith(".ipynb")]


@pytest.mark.ci
@pytest.mark.parametrize("name", NAMES)
def test_a_released_notebook_runs_quietly(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONWARNINGS", "ignore:'C' was deprecated")  # by scikit-learn 1.10
    notebook = nbformat.reads(git("show", f"{RELEASE}:{name}").decode(), 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert outputs or "glossary" in name
    assert [o.text for o in outputs if o.get("name") == "stderr"] == []


@pytest.mark.skipif(not files(FIRST_RELEASE), reason="this needs git's history")
def test_a_released_folder_keeps_every_byte_and_gets_each_new_lesson_once(tmp_path, monkeypatch):
    old = {}
    for name in (name for name in files(FIRST_RELEASE) if "solutions" not in name):
        path = tmp_path / Path(name).relative_to("notebooks")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(old.setdefault(path, git("show", f"{FIRST_RELEASE}:{name}")))
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        main(["--copy-only"])
    assert all(path.read_bytes() == content for path, content in old.items())
    still_taught = [path for path in old if (originals() / path.relative_to(tmp_path)).exists()]
    expected = {
        p.with_name(p.name.replace("_", " (new) ", 1)) for p in still_taught if p.suffix == ".ipynb"
    }
    assert set(tmp_path.rglob("*(new*.ipynb")) == expected
    assert (tmp_path / "glossary.ipynb").exists()


@pytest.mark.ci
@pytest.mark.skipif(not NAMES, reason="this needs git's history")
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("release", LAUNCHERS)
def test_a_folder_that_a_release_made_is_updated_and_keeps_its_work(tmp_path, release, language):
    zipfile.ZipFile(io.BytesIO(git("archive", "--format=zip", release))).extractall(tmp_path)
    folder, program = tmp_path / "mine", f"from {LAUNCHERS[release]} import main; main()"
    command = [sys.executable, "-c", program, folder, "--copy-only", f"--language={language}"]
    subprocess.run(command, cwd=tmp_path, check=True)
    worked = folder / "08_your_own_data.ipynb"
    notebook = nbformat.read(worked, 4)
    notebook.cells[0].source += "my notes"
    nbformat.write(notebook, worked)
    work = worked.read_bytes()

    main([str(folder), "--copy-only"])
    main([str(tmp_path / "fresh"), "--copy-only", f"--language={language}"])
    assert worked.read_bytes() == work
    for path in (tmp_path / "fresh").rglob("*.ipynb"):
        updated = folder / path.relative_to(tmp_path / "fresh")
        if updated == worked:
            updated = folder / "08 (new) your_own_data.ipynb"
        assert fingerprint_of(updated) == fingerprint_of(path)
    assert len([*folder.rglob("*(*")]) == 1
