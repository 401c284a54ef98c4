"""A teacher changes a clone of a small course, and runs the update."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from gd_course.folder.contents import copy_course_files

pytest.importorskip("nbgrader", reason="the update needs nbgrader")
pytestmark = pytest.mark.ci  # these follow the guide, which a teacher may rewrite

ROOT = Path(__file__).parents[1]
RECIPE = (ROOT / "docs/teaching.md").read_text("utf-8").partition("### A new practice set")[2]
DECLARING = (ROOT / "docs/exercises.md").read_text("utf-8").partition("## Declaring an exercise")[2]
DECLARATION = DECLARING.partition("```python\n")[2].partition("```")[0]
SOLUTION, SET = "notebooks/solutions/errors.ipynb", "notebooks/exercises/errors.ipynb"
SECRET = "The exam asks about zebras"


class Clone:
    def __init__(self, root):
        self.root = root
        for name in ("gd_course", "helpers", "tools", "docs/site"):
            copy_course_files(ROOT / name, root / name)
        for name in (".gitignore", "pyproject.toml", "LICENSE"):
            shutil.copy(ROOT / name, root)
        self.write("README.md", "# A course\n\n[Start](notebooks/01_lesson.ipynb)\n")
        self.write("notebooks/01_lesson.ipynb", lesson("# A lesson", "print(1)"))
        self.git("init", "-q")
        self.git("add", "-A")

    def write(self, name, content):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else nbformat.writes(content)
        (self.root / name).write_text(text, "utf-8")

    def git(self, *words):
        return subprocess.check_output(["git", *words], cwd=self.root, text=True)

    def python(self, *words, fails=False):
        """The package that is installed is another copy, not this clone."""
        command, settings = [sys.executable, *words], os.environ | {"PYTHONUTF8": "1"}
        done = subprocess.run(
            command, cwd=self.root, env=settings, capture_output=True, encoding="utf-8"
        )
        said = done.stdout + done.stderr
        assert done.returncode == fails and "Traceback" not in said, said
        return said

    def update(self, *words, fails=False):
        return self.python("-m", "tools.update", *words, fails=fails)

    def holding(self, words, folder="."):
        files = [p for p in (self.root / folder).rglob("*") if p.is_file() and p.suffix != ".pyc"]
        found = [path for path in files if words.encode() in path.read_bytes()]
        return {path.relative_to(self.root).as_posix() for path in found}


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "fork")


def lesson(words, code):
    slide = {"metadata": {"slideshow": {"slide_type": "slide"}}}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [new_markdown_cell(words, **slide), new_code_cell(code, **slide)]
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def recipe():
    """The guide's file for the bank, and its notebook with the types that its table gives."""
    blocks = re.findall(r"(?s)```(python|markdown)\n(.*?)\n *```", RECIPE.partition("\n## ")[0])
    new_cell = {"python": new_code_cell, "markdown": new_markdown_cell}
    cells = [new_cell[kind](dedent(text)) for kind, text in blocks]
    for number, kind, name, points in re.findall(r"\| (\d) \| (.+) \| `(.+)` \| ?(\d*)", RECIPE):
        is_test = kind == "Autograded tests"
        marks = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
        marks |= {"grade_id": name, "schema_version": 3} | ({"points": 2} if points else {})
        cells[int(number) - 1].metadata.nbgrader = marks
    return DECLARATION, new_notebook(cells=cells, metadata=lesson("", "").metadata)


def add_practice_set(clone):
    declaration, notebook = recipe()
    clone.write("gd_course/bank/errors.py", declaration)
    clone.write(SOLUTION, notebook)
    for command in re.findall(r"(?m)^ +(git add [^#\n]*|python -m uv .* tools.update .*)", RECIPE):
        if command.startswith("git"):
            clone.git(*command.split()[1:])
        else:
            clone.update(command.split()[-1])


def test_the_guides_practice_set_reaches_a_student_without_its_answer(clone):
    add_practice_set(clone)
    assert clone.git("ls-files", "--others", "--exclude-standard") == ""
    clone.python("-m", "gd_course", "--copy-only")
    assert (clone.root / "my-course/exercises/errors.ipynb").exists()
    assert not clone.holding("abs(", "my-course")
    cells = nbformat.read(clone.root / "my-course/exercises/errors.ipynb", 4).cells
    *code, check = [cell.source for cell in cells if cell.cell_type == "code"]
    program = "\n".join([*code, f"print({check})"])
    answers = {"pass": "not attempted", "return abs(np.mean(predicted - y))": "cancelling"}
    for answer, verdict in (answers | {"return abs(y - predicted).mean()": "✓"}).items():
        assert verdict in clone.python("-c", program.replace("pass", answer))


def test_each_faulty_set_is_refused_with_its_cell_and_what_to_do(clone):
    declaration = recipe()[0]

    def forget_both_marks(cells):
        cells.append(
            new_code_cell("def other(predicted, y):\n    return np.mean(abs(y - predicted))")
        )
        cells.append(new_code_cell('check("mean_error", other)'))

    faults = {
        "cell 4.*'Autograded answer'": lambda cells: cells[3].metadata.clear(),
        "cell 5.*'Autograded tests'": lambda cells: cells[4].metadata.clear(),
        "cell 5.*ID of its own": lambda c: c[4].metadata.nbgrader.update(grade_id="mean-error"),
        "cell 5.*points": lambda cells: cells[4].metadata.nbgrader.pop("points"),
        "cell 4.*END line": lambda c: c[3].update(source=c[3].source.replace("END", "")),
        "cell 2.*gd_course/bank/": lambda cells: cells[1].update(source=declaration),
        "cell 6.*TypeError.*only `check`": lambda c: c.append(
            new_code_cell("mean_error(1, 2) + 1")
        ),
        "cell 7.*still hold its answer": forget_both_marks,
        "no cell is an answer": lambda cells: [cells.pop(), cells.pop()],
    }
    for number, spoil in enumerate(faults.values()):
        notebook = recipe()[1]
        spoil(notebook.cells)
        clone.write(f"notebooks/solutions/{number}.ipynb", notebook)
    clone.write(SOLUTION, recipe()[1])
    clone.write("gd_course/bank/errors.py", declaration)
    clone.git("add", "-A")
    said = clone.update("--no-run", fails=True)
    for number, words in enumerate(faults):
        assert re.search(f"notebooks/solutions/{number}.ipynb: {words}", said), said
    assert [*clone.root.glob("notebooks/exercises/*")] == [clone.root / SET]


def test_a_copied_bank_file_and_a_broken_notebook_are_named(clone):
    clone.write("gd_course/bank/mine.py", recipe()[0].replace('"mean_error"', '"half_mse"'))
    clone.write("notebooks/01_lesson.ipynb", "<<<<<<< HEAD\n{}")
    said = clone.update(fails=True)
    assert "mine.py and gd_course/bank/set01.py each declare 'half_mse'" in said
    assert "notebooks/01_lesson.ipynb: it is not a valid notebook" in said


def test_what_a_removal_leaves_behind_is_listed_and_kept(clone):
    add_practice_set(clone)
    links = "# Next\n\nSee [the first](01_lesson.ipynb#Recap), `f[0](x)` and [this](https://a.b)."
    clone.write("notebooks/02_next.ipynb", lesson(links, "1"))
    clone.git("add", "-A")
    clone.git("rm", "-qf", SOLUTION, "notebooks/01_lesson.ipynb")
    said = clone.update("--no-run")
    assert f"{SET}: `git rm` it" in said and (clone.root / SET).exists()
    assert said.partition("lead nowhere")[2].splitlines()[1:4] == [
        "  notebooks/02_next.ipynb, cell 1: 01_lesson.ipynb",
        f"  {SET}, cell 7: ../solutions/errors.ipynb",
        "  README.md, line 3: notebooks/01_lesson.ipynb",
    ]


def write_private_files(clone):
    solved = recipe()[1]
    solved.cells[2].source = SECRET
    private = {
        "notebooks/02_exam.ipynb": lesson(f"# {SECRET}", "1"),
        "notebooks/solutions/exam.ipynb": solved,
        "notebooks/exercises/own.ipynb": lesson(f"# {SECRET}", "1"),
        "notebooks/marks.csv": SECRET,
        "notebooks/images/exam.png": SECRET,
        "gd_course/bank/exam.py": recipe()[0].replace("positive", SECRET),
        "gd_course/web/static/explorer.txt": SECRET,
        "tools/mine.py": f'_("{SECRET}")',
        "docs/exam.md": f"# {SECRET}",
        "docs/site/static/exam.txt": SECRET,
    }
    for name, content in private.items():
        clone.write(name, content)
    return set(private)


@pytest.mark.chinese
def test_no_private_file_reaches_a_catalogue_or_a_problem_set(clone):
    private = write_private_files(clone)
    clone.write(".git/info/exclude", "02_exam.ipynb")
    clone.write("gd_course/locales/zh_CN/02_exam.po", f'msgid "{SECRET}"\nmsgstr ""\n')
    clone.write("gd_course/locales/zh_CN/mine.po", 'msgid "# One"\nmsgstr "我的斑马"\n')
    clone.write("notebooks/01_lesson.ipynb", lesson("# One", 'print(open("marks.csv").read())'))
    said = clone.update(fails=True)
    assert re.search("01_lesson.ipynb: cell 2.*marks.csv.*`git add`", said)
    assert clone.holding(SECRET) == private and SECRET not in said
    assert all(name in said for name in private if name.startswith(("notebooks", "gd_course")))
    assert clone.holding("我的斑马") == {"gd_course/locales/zh_CN/mine.po"}


def test_an_english_fork_publishes_neither_chinese_nor_private_files(clone):
    pytest.importorskip("myst_nb", reason="the site needs the extra `site`")
    write_private_files(clone)
    clone.git("rm", "-rqf", "gd_course/locales")
    clone.write(left_over := "gd_course/locales/zh_CN/mine.po", "")
    clone.write("CHANGELOG.md", "# Changes")
    clone.write("docs/site/index.md", "```{include} README.md\n```")
    said = clone.update() + clone.python("-m", "gd_course", "--help")
    said += clone.python("-m", "gd_course", "slides", "--help")
    assert not re.search("zh|translat|language", said.replace(left_over, ""))
    assert [*clone.root.rglob("*.po")] == [clone.root / left_over]

    clone.python("tools/build_site.py")
    assert clone.holding("A lesson", "build/site/slides") and not clone.holding(SECRET, "build")
    assert (
        not clone.holding("简体中文", "build/site") and not (clone.root / "build/site/zh").exists()
    )

    clone.write("notebooks/01_lesson.ipynb", lesson("# One\n\n![](images/exam.png)", "1"))
    assert "exam.png is missing" in clone.python("-m", "gd_course", "slides", fails=True)


def test_git_ignores_what_the_guides_tell_a_teacher_to_make(clone):
    made = [
        "submissions.zip",
        "marks1/grades.csv",
        "term.csv",
        "homework/secret.py",
        "wheels/a.whl",
    ]
    made += ["course-env/pyvenv.cfg", "my-course/a.ipynb", "slides/a.html", "ML-Week 1-41.zip"]
    for name in [*made, "notebooks/gradebook.db", "notebooks/predictions.csv"]:
        clone.write(name, "private")
    assert clone.git("ls-files", "--others", "--exclude-standard") == ""
    listing = ["git", "ls-files", "--cached", "--ignored", "--exclude-standard"]
    assert not (ROOT / ".git").exists() or subprocess.check_output(listing, cwd=ROOT) == b""
