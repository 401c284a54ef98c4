import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import helpers


def test_importing_helpers_loads_numpy_alone():
    program = "import sys, numpy.random; before = set(sys.modules)\n"
    program += "import helpers; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names <= {"helpers", "numpy"}


@pytest.mark.ci
def test_two_files_of_helpers_reach_gd_course_and_no_imports_form_a_circle():
    root, imports = Path(helpers.__file__).parents[1], {}
    for path in [*root.glob("helpers/**/*.py"), *root.glob("gd_course/**/*.py")]:
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        imports[module] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(
                ("helpers.", "gd_course")
            ):
                for name in (f"{node.module}.{alias.name}" for alias in node.names):
                    is_module = (root / f"{name.replace('.', '/')}.py").exists()
                    imports[module].add(name if is_module else node.module)
    reaching = {name for name, used in imports.items() if "gd_course" in str(used)}
    doors = {name for name in reaching if name.startswith("helpers")}
    assert doors == {"helpers._course", "helpers.exercises"}
    assert list(TopologicalSorter(imports).static_order())


def test_every_public_name_loads_and_no_other():
    assert all(getattr(helpers, name) and name in dir(helpers) for name in helpers.__all__)
    assert helpers.tables.read_table
    with pytest.raises(AttributeError, match="sofmax"):
        _ = helpers.sofmax
