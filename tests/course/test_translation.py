import ast
import json
import re

import pytest

from gd_course.language import translation
from gd_course.language.editions import replace_texts
from gd_course.launch import main
from helpers import check
from tools.translations import faults, to_do

pytestmark = pytest.mark.chinese


@pytest.mark.ci
def test_every_text_has_a_faithful_translation():
    assert to_do("zh") == [], "run python -m tools.update, and translate what it lists"


@pytest.mark.parametrize(
    ("chinese", "fault"),
    [
        ("", "missing"),
        ("**用** $x^3$、`a`、np.any 和 0.5 [看](b.md)", "formula"),
        ("**用** $x^2$、`b`、np.any 和 0.5 [看](b.md)", "code"),
        ("**用** $x^2$、`a`、np.all 和 0.5 [看](b.md)", "np.any"),
        ("**用** $x^2$、`a`、np.any 和 0.6 [看](b.md)", "number"),
        ("**用** $x^2$、`a`、np.any 和 0.5 [看](c.md)", "link"),
        ("**用。**把 $x^2$、`a`、np.any 和 0.5 [看](b.md)", "bold"),
    ],
)
def test_each_kind_of_slip_is_noticed(chinese, fault):
    assert fault in " ".join(faults("**Use** $x^2$, `a`, np.any and 0.5. [See](b.md)", chinese))


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    root = tmp_path_factory.mktemp("editions")
    for language in ("en", "zh"):
        main([str(root / language), "--copy-only", "--solutions", f"--language={language}"])
    return root / "en", root / "zh"


def cells(path):
    return json.loads(path.read_bytes())["cells"]


def skeleton(cell):
    """The cell's code, without its words, and without the line that sets up the font."""
    tree = ast.parse(re.sub("(?m)^(%|import helpers.plots)", "#", "".join(cell["source"])))
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    for node in reversed(list(ast.walk(tree))):
        if isinstance(node, ast.JoinedStr):
            fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
            node.values = sorted(fields, key=ast.unparse)
    return ast.dump(tree)


@pytest.mark.ci
def test_both_editions_run_the_same_code(editions):
    english, chinese = editions
    for path in english.rglob("*.ipynb"):
        translated = cells(chinese / path.relative_to(english))
        for ours, theirs in zip(cells(path), translated, strict=True):
            source = "".join(theirs["source"])
            if ours["cell_type"] == "markdown":
                has_no_words = re.fullmatch(r"(?s)YOUR ANSWER HERE|```.*|\$\$[^$]+\$\$", source)
                assert has_no_words or re.search("[一-鿿]", source), f"translate {path.name}"
            else:
                assert skeleton(ours) == skeleton(theirs)
                assert "Everything is ready" not in source


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("print(f\"{n:.0%} of {d['a']} rows\")  # a note", ["{n:.0%} of {d['a']} rows", "a note"]),
        ('print("é", "It is done.", f"all {n} rows")', ["It is done.", "all {n} rows"]),
        ('f"{name!s:9} {value}", "max_epochs", "bank.csv", ".3f", "", rf"a {b} cd"', []),
        ("scores = {'test': 1}; f\"{scores['test']}\"", ["test", "test"]),
        ('x = "# no comment"  # it\'s "one"', ["# no comment", 'it\'s "one"']),
        ('"""Say "so"."""\n\'\\\'\'  # the end', ['Say "so".', "the end"]),
    ],
)
def test_comments_and_strings_are_found_in_code(code, texts):
    cell = {"cell_type": "code", "source": code, "metadata": {}}
    replace_texts({"cells": [cell]}, "<{}>".format, "<{}>".format)
    assert re.findall("<(.*?)>", "".join(cell["source"])) == texts
    assert re.sub("[<>]", "", "".join(cell["source"])) == code


def test_the_folder_remembers_its_language_and_check_speaks_it(editions, monkeypatch, capsys):
    monkeypatch.chdir(editions[1] / "exercises")
    lesson = min(editions[1].glob("*.ipynb"))
    before = cells(lesson)
    main(["--copy-only"])
    assert cells(lesson) == before
    monkeypatch.setattr(translation, "_language_here", translation._language_here.__wrapped__)
    result = check("half_mse_gradient", lambda t, X, y: X.T @ (X @ t - y))
    assert re.search("3.*[一-鿿]", result.message) and result.mistake.startswith("summed")
