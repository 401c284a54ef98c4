"""The `gd-course` command: copy the course into a working folder, and open it in JupyterLab."""

import argparse
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from gd_course.commands import add_language_option, allow_any_name
from gd_course.folder.record import FIRST_LESSON, enclosing_course, originals
from gd_course.folder.updating import language_of, update
from gd_course.language.translation import LANGUAGES, LOCALES, speaking
from helpers._course import _


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command."""
    allow_any_name()
    parser = _parser()
    options = parser.parse_args(arguments)
    folder = _folder(options.folder)
    language = options.language or language_of(folder)
    with speaking(language):
        if folder.is_relative_to(originals()):
            message = _("{folder} holds the course's originals. Choose another folder.")
            parser.error(message.format(folder=originals()))
        try:
            for line in update(folder, options.solutions, language):
                print(line)
        except OSError as error:
            message = _("gd-course: cannot copy the course into {folder}: {error}")
            parser.exit(1, message.format(folder=folder, error=error) + "\n")
    if options.port:
        options.flags.append(f"--port={options.port}")
    if not options.copy_only:
        _open_jupyterlab(folder, language, options.flags)


def _parser() -> argparse.ArgumentParser:
    purpose = _(
        "Copy the gradient descent course into a folder, or bring that folder up to date, and "
        "open it in JupyterLab. A file that you have changed is never overwritten."
    )
    parser = argparse.ArgumentParser(prog="gd-course", description=purpose)
    where = _("default: the course folder that you are in, or else my-course")
    parser.add_argument("folder", nargs="?", type=Path, help=where)
    parser.add_argument("--copy-only", action="store_true", help=_("do not start JupyterLab"))
    parser.add_argument("--solutions", action="store_true", help=_("copy the solutions too"))
    add_language_option(parser, _("the folder remembers it"))
    parser.add_argument("--version", action="version", version=version("gradient-descent-course"))
    lab = parser.add_argument_group(_("passed on to JupyterLab"))
    lab.add_argument("--port", type=int)
    for flag in ("--no-browser", "--allow-root"):
        lab.add_argument(flag, action="append_const", const=flag, dest="flags", default=[])
    return parser


def _folder(named: Path | None) -> Path:
    current = enclosing_course()
    if named is None:
        return current or Path("my-course").resolve()
    if current and named == Path(current.name) and not named.exists():
        return current  # yesterday's command, typed from inside its folder
    return named.expanduser().resolve()


def _open_jupyterlab(folder: Path, language: str, flags: list[str]) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and --copy-only does not need it

    # The language's folder gives JupyterLab a default for its menus, for this run only.
    settings = LOCALES / LANGUAGES[language]
    if settings.is_dir():
        paths = [str(settings), os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    if language == "zh":  # so that the font is also chosen in subfolders that the student makes
        os.environ.setdefault("MATPLOTLIBRC", str(folder))
    # JupyterLab leaves checkpoints wherever it has been, and reopens the tabs that were open.
    opened = [*folder.glob(".ipynb_checkpoints"), *folder.glob("*/.ipynb_checkpoints")]
    if not opened and (folder / FIRST_LESSON).exists():
        flags = [f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", *flags]
    LabApp.launch_instance([f"--ServerApp.root_dir={folder}", *flags])
