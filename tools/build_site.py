"""Build the static site into build/site/. A warning or a broken link fails the build."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from gd_course.editions import translate_notebook
from gd_course.translation import LANGUAGES, catalogue
from helpers._course import N_

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
TITLE = N_("Gradient descent, step by step")
NO_SLIDERS = N_("> *The sliders need JupyterLab. This page shows a still picture.*")


def mathjax() -> Path:
    """A local MathJax, so that the site's maths needs no network."""
    folder = BUILD / "node_modules" / "mathjax" / "es5"
    if not folder.is_dir():
        npm = shutil.which("npm") or sys.exit("The site needs npm, to fetch MathJax.")
        subprocess.run([npm, "install", "--no-save", "--prefix", BUILD, "mathjax@3"], check=True)
    return folder


def for_the_web(notebook: dict) -> None:
    """Fold the outputs that answer a prediction, and say what a web page cannot do."""
    predicting = False
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cell["metadata"].setdefault("tags", []).extend(["hide-output"] * predicting)
            cell["metadata"]["tags"] += ["hide-output"] * text.startswith("# Test")
            continue
        predicting = "**Predict." in text or (predicting and "<details>" not in text)
        text = re.sub(r"(?m)^> \*\*Play\..*", rf"\g<0>\n\n{NO_SLIDERS}", text)
        cell["source"] = text


def gather(source: Path, language: str) -> None:
    """Copy the pages in the repository's own layout, so that their links hold."""
    shutil.rmtree(source, ignore_errors=True)
    skip = shutil.ignore_patterns("site", "solutions", ".*", "__pycache__")
    shutil.copytree(ROOT / "docs" / "site", source, ignore=skip)
    for name in ("docs", "notebooks"):
        shutil.copytree(ROOT / name, source / name, ignore=skip)
    for name in ("README.md", "README.zh-CN.md", "CHANGELOG.md"):
        text = (ROOT / name).read_text("utf-8")
        text = re.sub(r"(?m)^\[(简体中文|English)\].*", "", text)  # the site has its own switch
        (source / name).write_text(text, "utf-8")
    if language != "en":
        (source / "README.zh-CN.md").replace(source / "README.md")
    for path in source.rglob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        for_the_web(notebook)
        translate_notebook(notebook, language)
        # The solutions are not published, so links to them become plain words.
        text = re.sub(r"\[([^][]+)\]\(\.\./solutions/[^)]+\)", r"\1", json.dumps(notebook))
        path.write_text(text, "utf-8")
    index = (source / "index.md").read_text("utf-8")
    index = re.sub("(?<=:caption: ).*", lambda m: catalogue(language).get(m[0], m[0]), index)
    (source / "index.md").write_text(index, "utf-8")
    shutil.copytree(mathjax(), source / "static" / "mathjax")


def build() -> int:
    """Build the English site, with each other language in a folder inside it."""
    shutil.rmtree(BUILD / "site", ignore_errors=True)
    for language, locale in LANGUAGES.items():
        source = BUILD / "site-source" / language
        gather(source, language)
        site = BUILD / "site" / ("" if language == "en" else language)
        options = ["--fail-on-warning", "--quiet", "-D", f"language={locale}"]
        options += ["-D", f"html_title={catalogue(language).get(TITLE, TITLE)}"]
        if failed := subprocess.call([sys.executable, "-m", "sphinx", *options, source, site]):
            return failed
    return 0


if __name__ == "__main__":
    sys.exit(build())
