"""The tests run side by side, so each process, and each notebook's kernel, gets one thread."""

import os

for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")
