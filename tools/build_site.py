"""Build the site, with its sliders and slides, into build/site/. A warning or broken link fails."""

import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from gd_course.contents import course_files
from gd_course.translation import LANGUAGES, speaking, translate
from gd_course.web import sliders, slides
from helpers._course import _

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS, SITE = ROOT / "notebooks", ROOT / "build" / "site"


def published() -> list[Path]:
    return [path for path in course_files(NOTEBOOKS) if "solutions" not in path.parts[-2:]]


def fold_answers(notebook: NotebookNode) -> None:
    """Fold the outputs that answer a prediction, or that test a patient in the clinic."""
    predicting = False
    for cell in notebook.cells:
        if cell.cell_type == "code":
            if predicting or cell.source.startswith("# Test"):
                cell.metadata.tags = [*cell.metadata.get("tags", []), "hide-output"]
        elif re.search(r"(?m)^(> \*\*|## .*)Predict", cell.source):
            predicting = True
        elif "<details>" in cell.source or cell.source.startswith("## "):
            predicting = False


def label_folds(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "hide-output" in tags and "hide-input" not in tags:
            show, hide = _("Show the result"), _("Hide the result")
        else:
            show, hide = _("Show"), _("Hide")
        labels = {"code_prompt_show": show, "code_prompt_hide": hide}
        cell.metadata.mystnb = cell.metadata.get("mystnb", {}) | labels


def write_page(notebook: NotebookNode, page: Path, site_folder: Path, language: str) -> None:
    """A notebook as Sphinx should see it."""
    notebook = deepcopy(notebook)
    fold_answers(notebook)
    notebook = slides.translated(notebook, language)
    label_folds(notebook)
    sliders.put_in(notebook, site_folder)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":  # the solutions are not published
            cell.source = re.sub(r"\[([^][]+)\]\([./]*solutions/[^)]+\)", r"\1", cell.source)
        elif cell.metadata.get("nbgrader", {}).get("grade"):  # it only says "not attempted yet"
            cell.outputs = []
    nbformat.write(notebook, page)


def gather(notebooks: dict[Path, NotebookNode], source: Path, site: Path, language: str) -> None:
    """Copy the pages in the repository's own layout, so that their links hold."""
    shutil.rmtree(source, ignore_errors=True)
    skip = shutil.ignore_patterns("site", ".*", "__pycache__")
    shutil.copytree(ROOT / "docs" / "site", source, ignore=skip)
    shutil.copytree(ROOT / "docs", source / "docs", ignore=skip)
    for path in published():
        name = path.relative_to(ROOT)
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        if path in notebooks:
            write_page(notebooks[path], source / name, site / name.parent, language)
        else:
            shutil.copy(path, source / name)
    readme = ROOT / ("README.md" if language == "en" else "README.zh-CN.md")
    text = re.sub(r"(?m)^\[(简体中文|English)\].*", "", readme.read_text("utf-8"))  # see the header
    (source / "README.md").write_text(text, "utf-8")
    shutil.copy(ROOT / "CHANGELOG.md", source)
    index = (source / "index.md").read_text("utf-8")
    index = re.sub("(?<=:caption: ).*", lambda caption: translate(caption[0]), index)
    (source / "index.md").write_text(index, "utf-8")
    for path in slides.STATIC.glob("explorer.*"):
        shutil.copy(path, source / "static")
    slides.copy_mathjax(source / "static" / "mathjax")


def start_edition(notebooks: dict[Path, NotebookNode], language: str) -> subprocess.Popen:
    """Write one language's slides, and start Sphinx. Other languages go inside the English site."""
    source = SITE.with_name("site-source") / language
    site = SITE if language == "en" else SITE / language
    lessons = {path: notebooks[path] for path in slides.lessons()}
    slides.copy_assets(site / "slides" / "assets")
    slides.write_all(lessons, site / "slides", language)
    gather(notebooks, source, site, language)
    options = ["--fail-on-warning", "--quiet", "--doctree-dir", str(source / ".doctrees")]
    options += ["-D", f"language={LANGUAGES[language]}"]
    options += ["-D", "html_title=" + _("Gradient descent, step by step")]
    options += ["-A", "slides_label=" + _("Slides")]
    options += ["-A", "with_slides=" + "|".join(_page_name(path) for path in lessons)]
    return subprocess.Popen([sys.executable, "-m", "sphinx", *options, source, site])


def _page_name(path: Path) -> str:
    return path.relative_to(ROOT).with_suffix("").as_posix()


def build() -> int:
    shutil.rmtree(SITE, ignore_errors=True)
    paths = [path for path in published() if path.suffix == ".ipynb"]
    notebooks, builds = slides.run_all(paths, SITE / "frames"), []
    for language in LANGUAGES:
        with speaking(language):
            builds.append(start_edition(notebooks, language))
    failures = [sphinx.wait() for sphinx in builds]
    shutil.rmtree(SITE / "jupyter_execute", ignore_errors=True)  # MyST-NB's own working files
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(build())
