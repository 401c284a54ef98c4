"""Settings for every test, the notebooks included."""

import os

from nbval.kernel import RunningKernel

from gd_course.language.translation import LANGUAGES

# The tests run side by side, so each process, and each notebook's kernel, gets one thread.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")


def execute_as_jupyter_does(kernel, cell_input, allow_stdin=None):
    """nbval keeps no history, and without it a cell's closing semicolon hides nothing."""
    return kernel.kc.execute(cell_input, allow_stdin=allow_stdin, stop_on_error=False)


RunningKernel.execute_cell_input = execute_as_jupyter_does


def pytest_collection_modifyitems(items):
    if "zh" not in LANGUAGES:
        items[:] = [item for item in items if not item.get_closest_marker("chinese")]
