"""What the commands share: their output, and running notebooks side by side."""

import io
import os
import sys

WORKERS = min(os.cpu_count() or 1, 4)  # notebooks that run at once
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}  # for each


def allow_any_name() -> None:
    """The output's encoding may lack a name's characters. Print escapes for those."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
