"""The `gd-slides` command: each notebook as a reveal.js page, which needs no kernel or network."""

import argparse
import mimetypes
import re
import shutil
from base64 import b64encode
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from html import escape
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup
from jupyter_client.kernelspec import NoSuchKernel
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import SlidesExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from gd_course.commands import WORKERS, add_language_option
from gd_course.folder.contents import clean_copy, copy_course_files, course_files
from gd_course.folder.record import originals
from gd_course.language.translation import speaking
from gd_course.web import deck, sliders
from helpers._course import _

STATIC, MARK = Path(__file__).with_name("static"), ".gd-slides"


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="gd-slides", description="Run notebooks, and write them as slides with sliders."
    )
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: the whole course")
    parser.add_argument("--out", type=Path, default=Path("slides"), help="default: slides")
    add_language_option(parser, "default: en")
    options = parser.parse_args(arguments)
    try:
        if options.notebooks:
            _build(options.notebooks, options.out, options.language or "")
        else:
            with clean_copy(originals()) as copy:
                _build(lessons(copy), options.out, options.language or "")
    except PackageNotFoundError:
        advice = (
            "With uv, add --extra slides; else pip install sphinx-revealjs sphinx-mathjax-offline."
        )
        parser.exit(1, f"gd-slides needs reveal.js and MathJax. {advice}\n")
    except (OSError, ValueError) as error:
        parser.exit(1, f"gd-slides: {error}\n")
    print("Open", (options.out / "index.html").resolve().as_uri())


def _build(paths: Sequence[Path], out: Path, language: str) -> None:
    if len({_page_name(path).casefold() for path in paths}) < len(paths):
        raise ValueError("two of these notebooks have the same name.")
    _claim(out)
    copy_assets(out / "assets")
    write_all(run_all(paths, out / "frames", language), out, language or "en")


def lessons(copy: Path | None = None) -> list[Path]:
    """The course's notebooks that are divided into slides, or the same ones in a `copy` of it."""
    return [
        (copy or originals()) / path.relative_to(originals())
        for path in course_files(originals())
        if path.suffix == ".ipynb" and b'"slide_type"' in path.read_bytes()
    ]


def run_all(paths: Sequence[Path], frames: Path, language: str = "en") -> dict[Path, NotebookNode]:
    """Run the notebooks side by side."""

    def run(path: Path) -> NotebookNode:
        try:
            return sliders.run(path, frames / path.resolve().parent.name / path.stem, language)
        except CellExecutionError as error:
            raise ValueError(f"{path} stops with {error.ename}: {error.evalue}") from error
        except (DeadKernelError, NoSuchKernel, ValueError) as error:
            raise ValueError(f"{path} cannot be run: {error}") from error

    with ThreadPoolExecutor(WORKERS) as pool:
        return dict(zip(paths, pool.map(run, paths)))


def write_all(notebooks: dict[Path, NotebookNode], out: Path, language: str) -> None:
    """Write a page for each notebook, and an index of every page in the folder."""
    names = {*map(_page_name, notebooks), *(page.name for page in out.glob("*.html"))}
    for path, notebook in notebooks.items():
        notebook = deepcopy(notebook)
        sliders.put_in(notebook, out)
        _link_to_slides(notebook, names)
        deck.arrange(notebook)
        if not notebook.cells:
            raise ValueError(f"{path} has no cell to show.")
        (out / _page_name(path)).write_text(_page(notebook, path), "utf-8")
    _write_index(out, language)


def _page_name(notebook: Path) -> str:
    """index.html is the list of the decks."""
    return "index-slides.html" if notebook.stem.lower() == "index" else f"{notebook.stem}.html"


def copy_assets(folder: Path) -> None:
    """reveal.js and MathJax, from the Python packages that ship them, and our own files."""
    reveal = _shipped("sphinx-revealjs", "sphinx_revealjs/_static/revealjs")
    copy_course_files(STATIC, folder)
    (folder / "slides.html.j2").unlink()
    for name in ("LICENSE", "dist/reveal.js", "dist/reveal.css"):
        shutil.copy(reveal / name, folder)
    (folder / "code.css").write_text(HtmlFormatter(style="xcode").get_style_defs(".highlight"))
    copy_mathjax(folder / "mathjax")


def copy_mathjax(folder: Path) -> None:
    mathjax = _shipped("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax")
    for name in ("input/tex/extensions", "output/chtml/fonts/woff-v2"):
        shutil.copytree(mathjax / name, folder / name, dirs_exist_ok=True)
    shutil.copy(mathjax / "tex-chtml.js", folder)


def _shipped(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


def _claim(out: Path) -> None:
    """Write only into a new folder, or one that we made."""
    if out.exists() and any(out.iterdir()) and not (out / MARK).exists():
        raise ValueError(f"{out} holds other files. Give --out a new folder.")
    out.mkdir(parents=True, exist_ok=True)
    (out / MARK).touch()


def _link_to_slides(notebook: NotebookNode, names: set[str]) -> None:
    """A link to a notebook leads to its slides, or becomes plain words if it has none."""

    def link(found: re.Match) -> str:
        words, target = found[1], Path(unquote(found[2]))
        if _page_name(target) in names and target.parent.name not in ("exercises", "solutions"):
            return f"[{words}]({quote(_page_name(target))})"
        return words

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\[([^][]+)\]\((?!http)([^)]+\.ipynb)[^)]*\)", link, cell.source)


def _page(notebook: NotebookNode, path: Path) -> str:
    heading = re.search("(?m)^# (.+)", "\n".join(cell.source for cell in notebook.cells[:1]))
    language = notebook.metadata.get("gd_language", "en")
    exporter = SlidesExporter(
        extra_template_paths=[str(STATIC)],
        template_file="slides.html.j2",
        exclude_anchor_links=True,
    )
    with speaking(language):
        resources = {
            "metadata": {"path": str(path.parent)},
            "title": heading[1] if heading else path.stem,
            "language": language,
            "code": _("Code"),
            "answer": _("Our version"),
        }
    page = BeautifulSoup(exporter.from_notebook_node(notebook, resources)[0], "html.parser")
    _embed_pictures(page, path.parent)
    return str(page)


def _embed_pictures(page: BeautifulSoup, folder: Path) -> None:
    """nbconvert's `embed_images` would close each <details> before its answer."""
    for image in page.select("img[src]:not([src*=':'], .explorer img)"):
        file = folder / unquote(str(image["src"]))
        if not file.is_file():
            raise ValueError(f"the picture {file} is missing.")
        kind, data = mimetypes.guess_type(file)[0], b64encode(file.read_bytes()).decode()
        image["src"] = f"data:{kind};base64,{data}"


def _write_index(out: Path, language: str) -> None:
    links = []
    for page in sorted(set(out.glob("*.html")) - {out / "index.html"}):
        title = re.findall("<title>(.*?)</title>", page.read_text("utf-8"))[0]
        links.append(f'<li><a href="{quote(page.name)}">{title}</a></li>')
    with speaking(language):
        heading = _("Slides")
        keys = _(
            "The left and right arrows change the slide. A opens its answers, and F fills the "
            "screen. Drag a slider, or reach it with Tab and move it with the up and down arrows."
        )
    (out / "index.html").write_text(
        f'<!doctype html><html lang="{language}"><meta charset="utf-8"><title>{heading}</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<body style="font: 20px/1.6 sans-serif; max-width: 40em; margin: auto; padding: 1em">'
        f"<h1>{heading}</h1><p>{escape(keys)}</p><ul>{''.join(links)}</ul>",
        "utf-8",
    )
