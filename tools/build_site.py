"""Build the site, with its sliders and slides, into build/site/. A warning or broken link fails."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))  # before any installed copy

from gd_course.folder.contents import clean_copy, copy_course_files, present_files
from gd_course.folder.copies import for_students
from gd_course.language.translation import LANGUAGES, speaking, translate
from gd_course.web import sliders, slides
from helpers._course import _
from tools import NOTEBOOKS, ROOT, use_this_clone

SITE = ROOT / "build" / "site"


def fold_answers(notebook: NotebookNode, english: NotebookNode) -> None:
    """Fold each task's answer, and the outputs that answer a prediction or test a patient."""
    predicting = False
    for cell, original in zip(notebook.cells, english.cells):
        tags = cell.metadata.get("tags", [])
        if "answer" in tags:
            cell.metadata.tags = [*tags, "hide-cell"]
        elif cell.cell_type == "code":
            if predicting or original.source.startswith("# Test"):
                cell.metadata.tags = [*tags, "hide-output"]
        elif re.search(r"(?m)^(> \*\*|## .*)Predict", original.source):
            predicting = True
        elif "<details>" in cell.source or cell.source.startswith("## "):
            predicting = False


def label_folds(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "answer" in tags:
            show = hide = _("Our version")
        elif "hide-output" in tags and "hide-input" not in tags:
            show, hide = _("Show the result"), _("Hide the result")
        else:
            show, hide = _("Show"), _("Hide")
        labels = {"code_prompt_show": show, "code_prompt_hide": hide}
        cell.metadata.mystnb = cell.metadata.get("mystnb", {}) | labels


def write_page(notebook: NotebookNode, page: Path, site_folder: Path) -> None:
    """Replace the English notebook at `page` by this one, as Sphinx should see it."""
    fold_answers(notebook, nbformat.read(page, 4))
    label_folds(notebook)
    sliders.put_in(notebook, site_folder)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # the solutions are not published
            cell.source = re.sub(r"\[([^][]+)\]\([./]*solutions/[^)]+\)", r"\1", cell.source)
        elif cell.metadata.get("nbgrader", {}).get("grade"):  # it only says "not attempted yet"
            cell.outputs = []
    nbformat.write(notebook, page)


def gather(source: Path, language: str) -> None:
    """Copy the files in the repository's own layout, so that their links hold."""
    shutil.rmtree(source, ignore_errors=True)
    copy_course_files(ROOT / "docs" / "site", source)
    for name in ("docs", "notebooks"):
        copy_course_files(ROOT / name, source / name)
    for name in ("docs/site", "notebooks/solutions"):
        shutil.rmtree(source / name, ignore_errors=True)
    readme = ROOT / ("README.md" if language == "en" else "README.zh-CN.md")
    text = re.sub(r"(?m)^\[(简体中文|English)\].*", "", readme.read_text("utf-8"))  # see the header
    (source / "README.md").write_text(text, "utf-8")
    shutil.copy(ROOT / "CHANGELOG.md", source)
    index = (source / "index.md").read_text("utf-8")
    index = re.sub("(?<=:caption: ).*", lambda caption: translate(caption[0]), index)
    (source / "index.md").write_text(index, "utf-8")
    for name in ("explorer.css", "explorer.js"):
        shutil.copy(slides.STATIC / name, source / "static")
    slides.copy_mathjax(source / "static" / "mathjax")


def site_of(language: str) -> Path:
    """Other languages go inside the English site."""
    return SITE if language == "en" else SITE / language


def write_downloads(copy: Path, language: str) -> None:
    """Sphinx offers each page's own source. For a notebook, offer the student's copy instead."""
    for path in copy.rglob("*.ipynb"):
        download = site_of(language) / "_sources" / path.relative_to(copy.parent)
        download.write_bytes(for_students(path, language))


def start_edition(copy: Path, language: str) -> subprocess.Popen:
    """Write one language's slides, and start Sphinx."""
    source = SITE.with_name("site-source") / language
    site = site_of(language)
    paths = [path for path in present_files(copy) if path.suffix == ".ipynb"]
    notebooks = slides.run_all(paths, site / "frames", language)
    lessons = {path: notebooks[path] for path in slides.lessons(copy) if path in notebooks}
    slides.copy_assets(site / "slides" / "assets")
    slides.write_all(lessons, site / "slides", language)
    gather(source, language)
    names = {path: path.relative_to(copy.parent) for path in notebooks}
    for path, name in names.items():
        write_page(notebooks[path], source / name, site / name.parent)
    with_slides = [names[path].with_suffix("").as_posix() for path in lessons]
    options = ["--fail-on-warning", "--quiet", "--doctree-dir", str(source / ".doctrees")]
    options += ["-D", f"language={LANGUAGES[language]}"]
    options += ["-D", "html_title=" + _("Gradient descent, step by step")]
    options += ["-A", "slides_label=" + _("Slides")]
    options += ["-A", "with_slides=" + "|".join(with_slides)]
    options += ["-A", "editions=" + "|".join(LANGUAGES)]
    return subprocess.Popen([sys.executable, "-m", "sphinx", *options, source, site])


def build() -> int:
    use_this_clone()
    shutil.rmtree(SITE, ignore_errors=True)
    with clean_copy(NOTEBOOKS) as copy:
        shutil.rmtree(copy / "solutions", ignore_errors=True)
        builds = []
        for language in LANGUAGES:
            with speaking(language):
                builds.append(start_edition(copy, language))
        if any([sphinx.wait() for sphinx in builds]):
            return 1
        for language in LANGUAGES:
            write_downloads(copy, language)
    shutil.rmtree(SITE / "jupyter_execute", ignore_errors=True)  # MyST-NB's own working files
    return 0


if __name__ == "__main__":
    try:
        sys.exit(build())
    except (OSError, ValueError) as error:
        sys.exit(f"The site cannot be built: {error}")
