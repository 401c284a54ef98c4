import ast
import json
import re

import pytest

from gd_course import translation
from gd_course.launch import main
from helpers import check
from tools.translations import faults, to_do


def test_every_text_has_a_faithful_translation():
    assert to_do("zh") == [], "run tools/translations.py"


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
    return [(c["cell_type"], "".join(c["source"])) for c in json.loads(path.read_bytes())["cells"]]


def test_both_editions_run_the_same_code(editions):
    english, chinese = editions
    for path in english.rglob("*.ipynb"):
        for (kind, ours), (_, theirs) in zip(
            cells(path), cells(chinese / path.relative_to(english)), strict=True
        ):
            if kind == "markdown":
                assert re.search("[一-鿿]|YOUR ANSWER HERE", theirs)
            elif "Everything is ready" in ours:
                assert "Everything" not in theirs and ast.parse(theirs)
            else:
                trees = [
                    ast.dump(ast.parse(re.sub("(?m)^%", "#", code))) for code in (ours, theirs)
                ]
                assert trees[0] == trees[1]


def test_the_folder_remembers_its_language_and_check_speaks_it(editions, monkeypatch, capsys):
    monkeypatch.chdir(editions[1] / "exercises")
    before = cells(editions[1] / "01_fitting_a_line.ipynb")
    main(["--copy-only"])
    assert cells(editions[1] / "01_fitting_a_line.ipynb") == before
    monkeypatch.setattr(translation, "_language_here", translation._language_here.__wrapped__)
    result = check("half_mse_gradient", lambda t, X, y: X.T @ (X @ t - y))
    assert re.search("3.*[一-鿿]", result.message) and result.mistake.startswith("summed")
