"""What arrives, when a teacher has made the course their own."""

import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from gd_course.folder import updating as folder
from gd_course.folder.contents import course_files

ROOT = Path(__file__).parents[1]
COURSE = {
    "00_start.ipynb",
    "14_mine.ipynb",
    "more/我的 notes.ipynb",
    "images/a b.png",
    "data/d.csv",
}
STRAYS = {"private.csv", "Untitled.ipynb", "images/me.gif", ".ipynb_checkpoints/14_mine.ipynb"}
PRIVATE = ["gd_course/bank/exam.py", "gd_course/locales/zh_CN/exam.po", "helpers/exam.py"]
PRIVATE += ["gd_course/web/static/exam.png", "gd_course/jupyter/exam.json", "tools/exam.py"]
PRIVATE += ["NOTICE-exam.txt", "docs/exam.md", "homework/exam.py"]
EMPTY = {"metadata": {}, "nbformat": 4, "nbformat_minor": 4}
LINKS = {"14_mine.ipynb": "[](more/我的%20notes.ipynb) ![](images/a%20b.png)"}
LINKS |= {"more/我的 notes.ipynb": 'read("../data/d.csv")'}


@pytest.fixture(params=["clone", "ZIP download"])
def project(request, tmp_path):
    """The project's folder, and the files that should arrive."""
    root = tmp_path / "project"
    for name in ("gd_course", "helpers", "tools"):
        shutil.copytree(ROOT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, root)
    for name in {*COURSE, *STRAYS, "unlinked.pdf"}:
        cell = {"cell_type": "markdown", "metadata": {}, "source": LINKS.get(name, "")}
        (root / "notebooks" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "notebooks" / name).write_text(json.dumps(EMPTY | {"cells": [cell]}))
    if request.param == "ZIP download":
        return root, COURSE
    if not shutil.which("git"):
        pytest.skip("this needs git")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    subprocess.run(["git", "add", *COURSE, "unlinked.pdf"], cwd=root / "notebooks", check=True)
    subprocess.run(["git", "add", "gd_course", "helpers", "tools"], cwd=root, check=True)
    for name in PRIVATE:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("# private")
    return root, COURSE | {"unlinked.pdf"}


def build(root, kind):
    pytest.importorskip("hatchling", reason="building needs hatchling")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind], cwd=root, check=True)
    return next(root.glob("dist/*"))


def names(paths, folder):
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}


def test_a_checkout_delivers_the_course_and_names_what_it_left(project, tmp_path, monkeypatch):
    root, wanted = project
    monkeypatch.setattr(folder, "originals", lambda: root / "notebooks")
    lines = list(folder.update(tmp_path / "mine"))
    assert names((tmp_path / "mine").rglob("[!.]*"), tmp_path / "mine") == wanted
    assert "private.csv" in lines[-1] and "14_mine" not in lines[-1]


@pytest.mark.ci
@pytest.mark.parametrize("by_way_of_an_sdist", [False, True])
def test_the_wheel_holds_the_course_and_nothing_stray(project, tmp_path, by_way_of_an_sdist):
    root, wanted = project
    if by_way_of_an_sdist:
        with tarfile.open(build(root, "sdist")) as archive:
            archive.extractall(tmp_path / "sdist", filter="data")
        (root,) = (tmp_path / "sdist").iterdir()
        assert not [*root.rglob("*exam.*")]
    with zipfile.ZipFile(build(root, "wheel")) as wheel:
        wheel.extractall(tmp_path / "site")
    installed = tmp_path / "site" / "gd_course" / "notebooks"
    assert names(installed.rglob("*"), installed) == wanted
    assert names(course_files(installed), installed) == wanted
    assert not [*tmp_path.glob("site/**/*exam.*")]
    assert [*tmp_path.glob("site/*.data/data/etc/jupyter/jupyter_server_config.d/*.json")]
    for name in ("gd_course", "helpers"):
        packed = names((tmp_path / "site" / name).rglob("*"), tmp_path / "site")
        assert names(course_files(root / name), root) <= packed and f"{name}/__init__.py" in packed


def test_a_clone_that_git_cannot_list_is_opened_but_not_published(project, tmp_path, monkeypatch):
    root = project[0]
    (root / ".git").mkdir(exist_ok=True)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(OSError, match="Install git"):
        course_files(root / "notebooks")
    monkeypatch.setattr(folder, "originals", lambda: root / "notebooks")
    list(folder.update(tmp_path / "mine"))
    assert names((tmp_path / "mine").rglob("[!.]*"), tmp_path / "mine") == COURSE
