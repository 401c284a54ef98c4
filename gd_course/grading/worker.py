"""The process that runs one notebook. It reads steps from its input, and logs each as it ends.

The log is a file, so a step's result outlives whatever the next step does to Python.
"""

import __future__

import builtins
import faulthandler
import io
import json
import linecache
import os
import signal
import sys
import traceback
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import cache_from_source
from numbers import Real
from pathlib import Path
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from traitlets.config import Config

from gd_course.grading.guard import NOTHING, READ, WRITE, Guard, libraries

MOST_CHARACTERS, MOST_OUTPUTS, MOST_PICTURE_BYTES = 5000, 20, 2_000_000  # for each step


class Screen(io.StringIO):
    """Keeps the start of what is printed, since an endless loop may print without end."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        super().write(text[: MOST_CHARACTERS - self.tell()])
        return len(text)


class Displays(DisplayPublisher):
    """Keeps text and pictures, but no HTML, which could run in the teacher's browser."""

    shown: list[dict] = []
    checks: list[dict] = []

    def publish(self, data: dict, metadata: dict | None = None, *_: Any, **__: Any) -> None:
        if metadata and "mistake" in metadata:  # from `check`
            self.checks[:] = [metadata]
        kept = {"text/plain": str(data.get("text/plain", ""))[:MOST_CHARACTERS]}
        picture = data.get("image/png")
        if isinstance(picture, bytes):
            picture = b64encode(picture).decode()
        if isinstance(picture, str) and len(picture) < MOST_PICTURE_BYTES:
            kept["image/png"] = picture
        width = (metadata or {}).get("image/png", {}).get("width")
        size = {"image/png": {"width": width}} if isinstance(width, int) else {}
        if len(self.shown) < MOST_OUTPUTS:
            self.shown.append({"output_type": "display_data", "data": kept, "metadata": size})


class Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen, but `%matplotlib inline` must work."""

    def ask_exit(self) -> None:
        """`exit()` does not end the grading."""


class Uncached(SourceFileLoader):
    def set_data(self, *_: Any, **__: Any) -> None:
        """Leave no __pycache__ in the teacher's folder."""


class TeachersModules:
    """Imports from the solutions' folder. A student gets only what the handout imports."""

    def __init__(self, job: dict) -> None:
        self.folder, self.public, self.trusted = job["imports"], job["public"], job["trusted"]
        self.private, self.own_folder = set(job["private"]), str(Path.cwd().parent)
        self.refused: list[str] = []

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, [self.folder]) if path is None else None
        if spec and name not in self.public:
            if not self.teacher_is_asking():
                self.refused.append(name)
                return None
            self.private.add(name)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = Uncached(name, spec.loader.path)
        return spec

    def teacher_is_asking(self) -> bool:
        """Leaving libraries aside, is the code that is running now the teacher's?"""
        for frame, _ in traceback.walk_stack(sys._getframe()):
            file, module = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
            if file.startswith(("<", self.own_folder)) and not file.startswith("<frozen"):
                return self.trusted or file.startswith("<teacher")
            if Path(file).parent == Path(self.folder) or module.partition(".")[0] in self.private:
                return True
        return self.trusted

    def rights(self) -> dict[str, int]:
        """Of this folder, a student may read only what the handout imports."""
        sources = [os.path.join(self.folder, f"{name}.py") for name in self.public]
        paths = [*sources, *map(cache_from_source, sources), *(s[: -len(".py")] for s in sources)]
        return {self.folder: NOTHING} | dict.fromkeys(paths, READ)

    def forget(self) -> None:
        """Take the private modules out of `sys.modules`, where any code could find them."""
        for name in list(sys.modules) if self.private and not self.trusted else ():
            if name.partition(".")[0] in self.private:
                del sys.modules[name]


class Session:
    """One namespace, as in a kernel, and beside it the values that belong to the teacher."""

    def __init__(self, job: dict) -> None:
        config = Config(HistoryManager={"enabled": False})
        self.shell = Shell.instance(config=config, display_pub_class=Displays)
        self.names = self.shell.user_ns
        self.teachers = dict(vars(builtins))
        self.changing = set(job["changing"])
        self.modules = TeachersModules(job)
        sys.meta_path.append(self.modules)
        rights = libraries() | dict.fromkeys(job["secrets"], NOTHING) | self.modules.rights()
        self.guard = Guard(
            rights | dict.fromkeys(job["own"], WRITE), self.modules.teacher_is_asking
        )

    def run(self, step: dict) -> dict:
        """Run a step, and say what it showed and how it ended."""
        Displays.shown.clear()
        Displays.checks.clear()
        self.modules.refused.clear()
        self.number: float | None = None
        with redirect_stdout(screen := Screen()), redirect_stderr(screen):
            error = self._test(step) if step["kind"] == "test" else self._execute(step)
            if step["last"]:
                self.shell.events.trigger("post_execute")  # shows the figures
        if step["kind"] == "set-up":
            self.teachers |= self.names
        text = "" if screen.closed else screen.getvalue()
        printed = [{"output_type": "stream", "name": "stdout", "text": text}] if text else []
        stopped, self.guard.stopped = self.guard.stopped, ""  # a thread may try between steps
        return {
            "error": error,
            "outputs": printed + Displays.shown,
            "check": Displays.checks[0] if Displays.checks else None,
            "number": self.number,
            "refused": self.modules.refused,
            "stopped": stopped,
        }

    def _test(self, step: dict) -> dict:
        """A test has the teacher's `check`, `np` and data, and leaves the names as they were."""
        before = dict(self.names)
        wanted = set(step["reads"]) - self.changing
        self.names.update({name: self.teachers[name] for name in wanted & set(self.teachers)})
        error = self._execute(step)
        self.teachers |= {name: self.names[name] for name in step["binds"] if name in self.names}
        self.names.clear()
        self.names.update(before)
        return error

    def _execute(self, step: dict) -> dict:
        """Run the step's statements up to the first error, and describe that."""
        for index, (line, source) in enumerate(step["statements"]):
            owner = "cell" if step["kind"] == "student" else "teacher"
            file, text = f"<{owner} {step['cell']}, {line}>", "\n" * (line - 1) + source + "\n"
            linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
            try:
                self._evaluate(text, file, step["show"] and index == len(step["statements"]) - 1)
            except BaseException as error:
                return _describe(error) | {"statement": index}
            finally:
                self.modules.forget()
        return {}

    def _evaluate(self, text: str, file: str, show: bool) -> None:
        flags = __future__.annotations.compiler_flag  # a type that is unknown here is no mistake
        code = compile(text, file, "eval" if show else "exec", flags, optimize=0)
        value = eval(code, self.names)
        if value is not None:
            display(value)
        if self.modules.trusted and isinstance(value, Real) and not isinstance(value, bool):
            self.number = float(value)


def _describe(error: BaseException) -> dict:
    """The error, and the student's line that raised it."""
    frames = traceback.walk_tb(error.__traceback__)
    places: list = [(frame.f_code.co_filename, line) for frame, line in frames]
    message = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
        message = error.msg
    theirs = [place for place in places if place[0].startswith("<cell")]
    file, line = theirs[-1] if theirs else ("<cell 0,>", 0)
    return {
        "kind": type(error).__name__,
        "message": message.strip()[:MOST_CHARACTERS],
        "cell": int(file.removeprefix("<cell ").partition(",")[0]),
        "line": line,
        "code": linecache.getline(file, line).strip()[:MOST_CHARACTERS],
    }


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the teacher's Ctrl + C is not a student's error
    job = json.load(sys.stdin)
    session = Session(job)
    sys.path.insert(0, os.getcwd())
    with Path(job["log"]).open("w", buffering=1) as log, Path(job["alarm"]).open("w") as alarm:
        print("ready", file=log)
        set_up = sum(step["kind"] == "set-up" for step in job["steps"])
        for number, step in enumerate(job["steps"]):
            if number == set_up:  # until now, all the code was the teacher's
                session.guard.install()
            faulthandler.dump_traceback_later(step["seconds"], exit=True, file=alarm)
            print(json.dumps(session.run(step)), file=log)
    os._exit(0)  # without waiting for a student's threads


if __name__ == "__main__":
    main()
