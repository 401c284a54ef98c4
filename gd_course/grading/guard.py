"""Keeping a notebook to its own folder, by an audit hook. It stops ordinary code, and no more."""

import os
import platform
import site
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from helpers._course import _

NOTHING, READ, WRITE = range(3)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
PROGRAMS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork"}
PROGRAMS |= {"os.forkpty", "os.startfile", "os.kill", "os.killpg", "_winapi.CreateProcess"}
LISTINGS = {"os.listdir", "os.scandir"}
ONE_PATH = ["open", "os.remove", "os.rmdir", "os.mkdir", "os.chdir", "os.chmod", "os.chown"]
ONE_PATH += ["os.utime", "os.truncate", "shutil.rmtree", "sqlite3.connect"]
TWO_PATHS = ["os.rename", "os.link", "os.symlink", "_winapi.CopyFile2", "_winapi.CreateJunction"]
CHANGES = dict.fromkeys(ONE_PATH, 1) | dict.fromkeys(TWO_PATHS, 2)
SYSTEM = ["/usr", "/etc", "/sys", "/dev", "/System", "/Library"]
SYSTEM += ["/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"]  # but no other process


def libraries() -> dict[str, int]:
    """What Python and its libraries must read. Loading the fonts makes their cache, if need be."""
    import matplotlib.font_manager

    paths = [*SYSTEM, *sys.path, *site.getsitepackages(), sys.prefix, sys.base_prefix]
    paths += [matplotlib.get_configdir(), matplotlib.get_cachedir()]
    paths += [font.fname for font in matplotlib.font_manager.fontManager.ttflist]
    root = Path(__file__).parents[2]
    course = {"helpers": READ, "gd_course": READ, "gd_course/notebooks/solutions": NOTHING}
    if (root / "pyproject.toml").exists():  # a clone, which may hold anything of the teacher's
        course["."] = NOTHING
    return dict.fromkeys(paths, READ) | {str(root / name): may for name, may in course.items()}


class Guard:
    """A path has the rights of the nearest folder above it that has any, and otherwise none."""

    def __init__(self, rights: dict[str, int], is_teacher: Callable[[], bool]) -> None:
        self.rights = {_real(path): may for path, may in (rights | {os.devnull: WRITE}).items()}
        self.is_teacher = is_teacher
        self.stopped = ""
        self.rule = _("Grading lets a notebook use only its own folder, and start no program")

    def install(self) -> None:
        platform.platform()  # NumPy asks too, and on Windows the first answer takes a program
        sys.addaudithook(self._audit)
        if os.name == "posix":  # multiprocessing starts Python by this, and raises no event
            import _posixsubprocess

            _posixsubprocess.fork_exec = lambda *_: self._stop("start a program")

    def _audit(self, event: str, arguments: tuple) -> None:
        if event in PROGRAMS:
            self._stop("start or stop a program")
        elif event == "open" and not arguments[2] & WRITING:
            self._require(READ, arguments[0])
        elif event in LISTINGS and not _is_import() and arguments[0] not in sys.path:
            self._require(READ, arguments[0] or ".")
        elif event in CHANGES and not _is_import():
            for path in arguments[: CHANGES[event]]:
                self._require(WRITE, path)

    def _require(self, right: int, path: int | str | bytes | os.PathLike) -> None:
        if isinstance(path, int):  # a file that is already open
            return
        real = _real(path)
        has = next((self.rights[p] for p in (real, *real.parents) if p in self.rights), NOTHING)
        if has < right and (right == WRITE or (os.path.exists(real) and not self.is_teacher())):
            self._stop(f"{'use' if right == WRITE else 'read'} {os.fsdecode(path)}")

    def _stop(self, attempt: str) -> NoReturn:
        self.stopped = self.stopped or attempt
        raise PermissionError(self.rule)


def _is_import() -> bool:
    """Did `import` raise this event? It lists folders, and saves what it has compiled."""
    return sys._getframe(2).f_code.co_filename.startswith("<frozen importlib")


def _real(path: str | bytes | os.PathLike) -> Path:
    return Path(os.path.realpath(os.fsdecode(path).removeprefix("file:")))  # as SQLite allows
