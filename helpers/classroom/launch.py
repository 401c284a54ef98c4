"""The `gd-course` command: copy the course into a working folder, and open it in JupyterLab."""

import argparse
from collections.abc import Sequence
from pathlib import Path

FIRST_LESSON = "00_start_here.ipynb"


def course_folder() -> Path:
    """Where the originals are: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"


def copy_course(folder: Path, solutions: bool = False) -> tuple[list[Path], list[Path]]:
    """Copy whatever `folder` lacks. Return the files copied and the files left as they were."""
    source = course_folder()
    patterns = ["*.ipynb", "rise.css", "images/*", "exercises/*.ipynb"]
    if solutions:
        patterns.append("solutions/*.ipynb")
    copied: list[Path] = []
    kept: list[Path] = []
    for original in (path for pattern in patterns for path in sorted(source.glob(pattern))):
        name = original.relative_to(source)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (copied if _write_new(folder / name, original.read_bytes()) else kept).append(name)
    return copied, kept


def _write_new(target: Path, content: bytes) -> bool:
    try:
        file = target.open("xb")  # "x" refuses to open anything that exists
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        target.unlink()  # or the next run would keep half a file as the student's work
        raise
    return True


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="gd-course",
        description="Copy the gradient descent course into a folder and open it in JupyterLab. "
        "A file that is already there is never overwritten.",
    )
    parser.add_argument(
        "folder", nargs="?", default="my-course", type=Path, help="default: %(default)s"
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    parser.add_argument("--solutions", action="store_true", help="copy the solutions too")
    lab = parser.add_argument_group("passed on to JupyterLab")
    lab.add_argument("--port", type=int)
    for flag in ("--no-browser", "--allow-root"):
        lab.add_argument(flag, action="append_const", const=flag, dest="flags", default=[])
    options = parser.parse_args(arguments)

    folder = options.folder.expanduser().resolve()
    try:
        copied, kept = copy_course(folder, options.solutions)
    except OSError as error:
        parser.exit(1, f"gd-course: cannot copy the course into {folder}: {error}\n")
    print(f"Copied {len(copied)} files into {folder}")
    if kept:
        print(f"Kept {len(kept)} that were already there (rename one to get a fresh copy):")
        print("\n".join(f"  {name}" for name in kept))
    if not options.copy_only:
        port = [f"--port={options.port}"] if options.port else []
        _open_jupyterlab(folder, options.flags + port)


def _open_jupyterlab(folder: Path, flags: list[str]) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and --copy-only does not need it

    where = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    LabApp.launch_instance([*where, *flags])
