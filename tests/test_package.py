import subprocess
import sys

import pytest

import helpers


def test_importing_helpers_loads_numpy_alone():
    program = "import sys, numpy.random; before = set(sys.modules)\n"
    program += "import helpers; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names <= {"helpers", "numpy"}


def test_every_public_name_loads_and_no_other():
    assert all(getattr(helpers, name) and name in dir(helpers) for name in helpers.__all__)
    assert helpers.tables.read_table
    with pytest.raises(AttributeError, match="sofmax"):
        _ = helpers.sofmax
