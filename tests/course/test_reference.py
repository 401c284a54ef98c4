"""Calls that are written from the reference must work."""

import inspect
import re
from pathlib import Path

import pytest

import helpers

pytestmark = pytest.mark.ci
TEXT = (Path(__file__).parents[2] / "docs/reference.md").read_text("utf-8")


@pytest.mark.parametrize("call", re.findall(r"`((?:plots|widgets)\.\w+\(.*?\))`", TEXT))
def test_a_call_names_the_functions_own_parameters_in_order(call):
    module, name, *arguments = re.findall(r"\w+", re.sub(r"=\w+", "", call))
    parameters = inspect.signature(getattr(getattr(helpers, module), name)).parameters
    assert list(parameters)[: len(arguments)] == arguments


@pytest.mark.parametrize("example", re.findall(r"(?s)```python\n(.*?)```", TEXT))
def test_an_example_runs_and_prints_what_its_comments_say(example, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"(?m)^print.*  # (.*)", example)
