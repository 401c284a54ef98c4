"""The `gd-course` command: copy the course into a working folder, and open it in JupyterLab."""

import argparse
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from gd_course.folder import FIRST_LESSON, update
from gd_course.record import enclosing_course, originals, read_record
from gd_course.translation import LANGUAGES, LOCALES


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="gd-course",
        description="Copy the gradient descent course into a folder, or bring that folder up to "
        "date, and open it in JupyterLab. A file that you have changed is never overwritten.",
    )
    where = "default: the course folder that you are in, or else my-course"
    parser.add_argument("folder", nargs="?", type=Path, help=where)
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--solutions", action="store_true", help="copy the solutions too")
    parser.add_argument("--language", choices=LANGUAGES, help="the folder remembers it")
    parser.add_argument("--version", action="version", version=version("gradient-descent-course"))
    lab = parser.add_argument_group("passed on to JupyterLab")
    lab.add_argument("--port", type=int)
    for flag in ("--no-browser", "--allow-root"):
        lab.add_argument(flag, action="append_const", const=flag, dest="flags", default=[])
    options = parser.parse_args(arguments)

    folder, current = options.folder or Path("my-course"), enclosing_course()
    if current and (not options.folder or (folder == Path(current.name) and not folder.exists())):
        folder = current  # yesterday's command, typed from inside its folder
    folder = folder.expanduser().resolve()
    if folder == originals():
        parser.error(f"{folder} holds the course's originals. Choose another folder.")
    try:
        for line in update(folder, options.solutions, options.language):
            print(line)
    except OSError as error:
        parser.exit(1, f"gd-course: cannot copy the course into {folder}: {error}\n")
    if not options.copy_only:
        _open_jupyterlab(folder, options.flags + [f"--port={options.port}"] * bool(options.port))


def _open_jupyterlab(folder: Path, flags: list[str]) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and --copy-only does not need it

    # The language's folder gives JupyterLab a default for its menus, for this run only.
    if (settings := LOCALES / LANGUAGES.get(read_record(folder)["language"], "en")).is_dir():
        paths = [str(settings), os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    # JupyterLab leaves checkpoints wherever it has been, and reopens the tabs that were open.
    opened = [*folder.glob(".ipynb_checkpoints"), *folder.glob("*/.ipynb_checkpoints")]
    first = [] if opened else [f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    LabApp.launch_instance([f"--ServerApp.root_dir={folder}", *first, *flags])
