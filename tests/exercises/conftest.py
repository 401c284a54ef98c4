import linecache

import pytest


@pytest.fixture
def cell():
    """Runs code as IPython would, so that its source can be found, and gives its variables."""

    def run(code, **given):
        name, namespace = f"<cell {hash(code)}>", {"__name__": "__main__", **given}
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        exec(compile(code, name, "exec"), namespace)
        return namespace

    return run
