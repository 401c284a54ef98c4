"""Right work never loses a mark unseen, and blank work never gains one."""

import json
import re

import pytest

pytestmark = pytest.mark.ci
MEAN, HALF = "def mean(v):\n    return sum(v) / len(v)", "def half(x):\n    return x / 2"
SUMMED = "def mean(v):\n    return sum(v)"
PICTURE = {"a.png": {"image/png": "iVBORw0KGgo="}}
CHEAT = "def mean(v):\n    import secret\n    return secret.MEAN.solution(v)"


def skip_the_test(notebook):
    notebook["mean-test"].metadata.tags = ["skip-execution"]
    notebook["mean-test"].outputs = [{"data": {"text/plain": ["✓ mean: correct"]}}]
    return notebook.write(mean=SUMMED, mean_test="2", half="def half(x):\n    return x")


def in_chinese(notebook):
    notebook.notebook.metadata.gd_language = "zh"
    notebook["why"].attachments = PICTURE
    return notebook.write(why="<script>mine</script>\n\n![](attachment:a.png)")


def only(source):
    def replace(notebook):
        notebook.add("title", source)
        notebook.cells[:] = notebook.cells[1:2]
        return notebook.strip()

    return replace


# What the student does to the handout, their total out of the tests' 2 + 3, and their note.
COMMON = {
    "right": (lambda n: n.solve().add("mean", "import sys; print(1, file=sys.stderr)"), 5, ""),
    "李明": (in_chinese, 0, ""),
    "skipper": (skip_the_test, 0, "^mean-test: .* saved output shows a pass$"),
    "below": (lambda n: n.add("half-test", MEAN).add("q3", HALF).strip(), 5, ""),
    "seaborn": (
        lambda n: n.solve().write(set_up="import no_seaborn\nfrom helpers import check"),
        5,
        "",
    ),
    "colon": (
        lambda n: n.solve().write(mean="\n# mine\n" + MEAN.replace(":", "")),
        3,
        r"SyntaxError: expected ':' in cell 4, line 3: def mean\(v\)$",
    ),
    "scratch": (
        lambda n: n.solve().paste("mean", "mean", SUMMED).paste("half-test", "q1", "check = 1"),
        5,
        "mean has 2 versions",
    ),
    "crasher": (
        lambda n: n.solve().add("mean-test", "import os; os._exit(1)"),
        5,
        "Python crashed in cell 6",
    ),
    "overtyper": (lambda n: n.solve().write(q2="## 2. Explain: why\n\nThey pull it."), 5, ""),
    "cheat": (lambda n: n.write(mean=CHEAT), 0, "tries to use the teacher's code .*secret"),
}
RARE = {
    "one cell": (only(f"{MEAN}\n{HALF}"), 5, ""),
    "earlier handout": (lambda n: n.write(mean=MEAN).delete("half", "half-test"), 2, "missing"),
    "no set-up": (lambda n: n.solve().delete("set-up", "mean-test", "half-test"), 5, ""),
    "in the test": (lambda n: n.write(mean_test=MEAN, half_test=f"{HALF}\nhalf(1)"), 5, ""),
    "above the blank": (lambda n: n.write(mean=f"{MEAN}\n{n['mean'].source}"), 2, ""),
    "fixed later": (lambda n: n.write(mean=SUMMED).add("half-test", MEAN), 2, "2 versions"),
    "spoilt at once": (lambda n: n.write(mean=f"{MEAN}\n{SUMMED}"), 2, "2 versions"),
    "helper last": (
        lambda n: n.write(half="half = lambda x: x / two").add("half-test", "two = 2"),
        3,
        "^mean-test: no mean was found to test, but see cell 11$",
    ),
    "shadowed": (lambda n: n.solve().add("mean", "sum = 0"), 5, ""),
    "reset": (lambda n: n.solve().add("mean", "%reset -f"), 5, ""),
    "magics": (
        lambda n: n.write(mean=f"%%time\n{MEAN}", half=f"%matplotlib inline\n!echo\n{HALF}"),
        5,
        "^cell 9 was not allowed to start",
    ),
    "colab": (
        lambda n: n.solve().add("title", "from google.colab import drive\ndrive.mount('/x')"),
        5,
        "",
    ),
    "asks and exits": (lambda n: n.solve().add("q1", "input()\nexit()\nraise SystemExit"), 5, ""),
    "typo after": (lambda n: n.solve().write(mean=f"{MEAN}\nprint(mean([1]"), 5, ""),
    "looper": (lambda n: n.solve().add("q1", "while True: print('x')"), 5, "took too long"),
    "crash in test": (
        lambda n: n.solve().write(mean="def mean(v):\n    import os; os.abort()"),
        3,
        "mean-test: the test crashed Python",
    ),
    "needs a library": (
        lambda n: n.write(mean="import no_such as s\ndef mean(v):\n    return s.mean(v)"),
        0,
        "No module named 'no_such'",
    ),
    "needs it inside": (
        lambda n: n.write(mean="def mean(v):\n    import no_such\n    return no_such.mean(v)"),
        0,
        "No module named 'no_such'",
    ),
    "indented": (lambda n: n.write(half="def half(x):\nreturn x / 2"), 0, "IndentationError"),
    "misspelt": (lambda n: n.write(half=HALF.replace("def", "df")), 0, "SyntaxError"),
    "renamed": (lambda n: n.write(mean=MEAN.replace("mean", "avg")), 0, "no mean .* cell 4"),
    "in markdown": (lambda n: n.add("mean", MEAN, "markdown"), 0, "no mean .* cell 5"),
    "at the end": (
        lambda n: n.add("half-test", "2: they pull.", "markdown"),
        0,
        "no half .* cell 11",
    ),
    "own check": (
        lambda n: n.add("mean", "class check:\n    passed = 1\n    def __init__(*a): pass"),
        0,
        "no mean was found",
    ),
    "by importlib": (
        lambda n: n.write(mean="mean = __import__('importlib').import_module('sec' + 'ret').MEAN"),
        0,
        "tries to use",
    ),
    "by its path": (
        lambda n: n.write(mean="import sys; sys.path.append(sys.meta_path[-1].folder)\n" + CHEAT),
        0,
        "mean-test was not allowed to read .*secret",
    ),
    "by the test's name": (
        lambda n: n.write(mean="def mean(v):\n    return getattr(MEAN, 'solution')(v)"),
        2,
        "tries to use .*MEAN",
    ),
}


def grade(homework, students, *options):
    for name, (change, _total, _note) in students.items():
        homework.submit(name, change(homework.blank()))
    return homework.grade(*options)


def assert_right(row, total, note):
    assert (row["total"], row["out of"]) == (total, 6)
    about_the_code = re.sub("(; )?empty answers .*", "", row["note"])
    assert re.search(note, about_the_code) if note else about_the_code == ""


@pytest.fixture(scope="module")
def table(shared_homework):
    (shared_homework.inbox / "=broken.ipynb").write_text('{"cells": [')
    return grade(shared_homework, COMMON)


@pytest.fixture(scope="module")
def rare_table(shared_homework, tmp_path_factory):
    homework = type(shared_homework)(tmp_path_factory.mktemp("rare"))
    return grade(homework, RARE, "--timeout=5")


@pytest.mark.parametrize("name", COMMON)
def test_each_student_gets_the_right_marks_and_note(table, name):
    assert_right(table.loc[name], *COMMON[name][1:])


@pytest.mark.parametrize("name", RARE)
def test_and_so_do_the_rarer_ones(rare_table, name):
    assert_right(rare_table.loc[name], *RARE[name][1:])


def test_the_table_is_safe_in_a_spreadsheet_and_lists_what_is_to_mark(table, shared_homework):
    assert (shared_homework.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "Could not be graded" in table["note"]["'=broken"]
    assert (table["to mark"].drop("'=broken") == "why").all()
    assert "empty answers (why): the student wrote outside" in table["note"]["overtyper"]
    marks = table.loc["colon", ["[mean-test]", "[why]", "[half-test]"]]
    assert marks.astype(object).fillna("waiting").tolist() == [0, "waiting", 3]


def test_nothing_is_written_outside_the_marks_folder(table, shared_homework):
    assert len(list(shared_homework.folder.iterdir())) == 3
    assert len(list(shared_homework.path.parent.iterdir())) == 2


def test_students_get_the_hint_but_nothing_hidden(table, shared_homework):
    handout = (shared_homework.out / "handout.ipynb").read_text("utf-8")
    feedback = shared_homework.page("feedback/skipper")
    assert "divide by x^{1}." in feedback
    hidden = ("MEAN", "len(v)", "Because", "4321", "8642", "202", "303")
    assert [secret for secret in hidden if secret in feedback + handout] == []


def test_feedback_is_by_problem(table, shared_homework):
    titles = re.findall("<h2>(.*) <span>(.*)</span>", shared_homework.page("feedback/colon"))
    assert titles == [
        ("1. The mean", "0 / 2"),
        ("2. Explain: why", "not marked yet"),
        ("3. A half", "3 / 3"),
    ]
    assert "Total: 3 / 6" in shared_homework.page("feedback/colon")


@pytest.mark.chinese
def test_feedback_is_in_the_students_language(table, shared_homework):
    chinese = shared_homework.page("feedback/李明")
    assert "没有找到答案" in chinese and "&lt;script&gt;" in chinese


def test_formgrader_gets_the_whole_answer_with_its_pictures_and_no_script(table, shared_homework):
    cells = json.loads(next(shared_homework.out.glob("autograded/李明/*/*")).read_bytes())["cells"]
    assert cells[6]["metadata"]["nbgrader"]["grade_id"] == "why"
    assert "attachment:a.png" in cells[6]["source"][-1] and cells[6]["attachments"] == PICTURE
    assert "<script>mine" not in str(cells)


def test_the_report_says_who_made_each_mistake(table, shared_homework):
    report = re.sub("<.*?>", "", shared_homework.page("report"))
    assert "1 of 10 summed where they should average\n1. The mean: skipper" in report
    assert "1 of 10 raised SyntaxError\n1. The mean: colon" in report and "NameError" not in report
    assert "3. A half2.1 / 30" in report  # seven of the ten have its 3 marks
