import re
import tomllib
from pathlib import Path

import pytest
import yaml

from tools.links import dead_links

ROOT = Path(__file__).parents[2]
LANGUAGE_PACK = "jupyterlab-language-pack-zh-CN>=4.2"  # pip installs it


def test_conda_and_pip_install_the_same_course():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    testing = [
        n for n in project["optional-dependencies"]["test"] if n.startswith(("pytest", "nbval"))
    ]
    everywhere = [name for name in project["dependencies"] if "sys_platform" not in name]
    expected = {"python=3.12", "pip", *everywhere, *testing}
    assert {name.replace("matplotlib-base", "matplotlib") for name in conda} == expected - {
        LANGUAGE_PACK
    }
    assert pip == {"pip": ["-e ."]}


@pytest.mark.ci
def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(
        r"^python -m pip .* pytest$", (ROOT / "README.md").read_text("utf-8"), re.M
    )
    assert command in (ROOT / ".ci/run").read_text()


@pytest.mark.ci
@pytest.mark.parametrize(
    "page", [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_the_docs_link_to_files_that_exist(page):
    assert list(dead_links(page)) == [], "fix these links"
