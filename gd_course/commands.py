"""What the commands share: their output, and running notebooks side by side."""

import argparse
import io
import os
import sys

from gd_course.language.translation import LANGUAGES

WORKERS = min(os.cpu_count() or 1, 4)  # notebooks that run at once
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}  # for each


def allow_any_name() -> None:
    """The output's encoding may lack a name's characters. Print escapes for those."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def add_language_option(parser: argparse.ArgumentParser, help: str) -> None:
    """A course with one language does not mention the option."""
    shown = help if len(LANGUAGES) > 1 else argparse.SUPPRESS
    parser.add_argument("--language", choices=LANGUAGES, help=shown)
