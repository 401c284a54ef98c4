"""Print the tables of docs/benchmark.md. Run it as `python -m tools.benchmark`."""

import argparse
import platform
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from tools.benchmark.contenders import compare_loops
from tools.benchmark.fits import compare_classifiers, compare_networks, compare_regressors
from tools.benchmark.lessons import time_lessons
from tools.benchmark.timing import fastest, header, row


def time_imports() -> None:
    header("import", "time")
    commands = {name: [sys.executable, "-c", f"import {name}"] for name in ["numpy", "helpers"]}
    ms = fastest({name: partial(subprocess.run, line) for name, line in commands.items()}, 9)
    for name, taken in ms.items():
        row([name, f"{taken:.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("--beside", type=Path, help="another checkout, whose lessons are timed too")
    parser.add_argument("--only", choices=["lessons", "code"], help="default: both")
    options = parser.parse_args()
    if options.beside and not (options.beside / "notebooks").is_dir():
        parser.error(f"{options.beside} is not a checkout of the course: it has no notebooks/.")
    packages = [f"{name} {version(name)}" for name in ["numpy", "scikit-learn", "mlxtend"]]
    print(platform.machine(), f"Python {platform.python_version()}", *packages, sep=", ")
    if options.only != "code":
        time_lessons(options.beside)
    if options.only != "lessons":
        with threadpool_limits(1):
            compare_classifiers()
            compare_regressors()
            compare_networks()
            compare_loops()
        time_imports()


if __name__ == "__main__":
    main()
