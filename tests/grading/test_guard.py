"""A notebook keeps to its own folder, and can still do all that a notebook ordinarily does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gd_course.grading import running
from gd_course.grading.problem_set import ProblemSet
from gd_course.grading.submission import Submission

pytestmark = pytest.mark.ci
ROOT = Path(__file__).parents[2]
IMPORTS = """import glob, inspect, multiprocessing, os, pathlib, shutil, sqlite3, subprocess, sys
import tempfile, threading
import numpy as np
import pandas as pd
open("own.csv", "w").close()"""
STOPPED = [
    "open(NEW, 'w')",
    "open(KEPT, 'a')",
    "open('../beside.txt', 'w')",
    "os.open(KEPT, os.O_RDWR)",
    "pathlib.Path(KEPT).write_text('gone')",
    "pathlib.Path(KEPT).unlink()",
    "pathlib.Path(NEW).touch()",
    "os.makedirs(NEW + '/a')",
    "os.truncate(KEPT, 0)",
    "os.chmod(KEPT, 0)",
    "os.rename(KEPT, 'mine')",
    "os.replace('own.csv', KEPT)",
    "os.link(KEPT, 'link')",
    "shutil.copy('own.csv', NEW)",
    "shutil.copy2(KEPT, 'mine')",
    "shutil.move(KEPT, 'mine')",
    "shutil.rmtree(HOME)",
    "np.save(NEW, [1])",
    "np.ones(1).tofile(NEW)",
    "pd.DataFrame([1]).to_csv(KEPT)",
    "%%writefile {NEW}\nhello",
    "%cd {HOME}",
    "sqlite3.connect(NEW)",
    "pd.read_csv(KEPT)",
    "np.loadtxt(KEPT)",
    "open(TEACHER + '/week1.ipynb')",
    "open(TEACHER + '/secret.py')",
    "open(INBOX + '/Bo.ipynb')",
    "os.listdir(INBOX)",
    "glob.glob(HOME + '/*')",
    "list(os.walk('..'))",
    "t = threading.Thread(target=os.remove, args=[KEPT]); t.start(); t.join()",
    "!ls",
    "found = !ls",
    "%pip --version",
    "os.system('echo')",
    "os.popen('echo')",
    "subprocess.run([sys.executable, '-V'])",
    "multiprocessing.Process(target=print).start()",
    "multiprocessing.get_context('spawn').Process(target=print).start()",
    "sys.path.append(TEACHER); import secret; inspect.getsource(secret)",
    *(["os.symlink(KEPT, 'link')"] if os.name == "posix" else []),
]
ALLOWED = [
    "os.makedirs('a/b'); np.save('a/b/x', [1]); np.load('a/b/x.npy'); shutil.rmtree('a')",
    "pd.DataFrame([1]).to_excel('x.xlsx'); pd.read_excel('x.xlsx'); os.rename('x.xlsx', 'y')",
    "%%writefile mine.py\nTWO = 2",
    "import mine; assert 'mine.py' in os.listdir()",
    "os.mkdir('in')\n%cd in\n%cd ..",
    "with tempfile.TemporaryDirectory() as name: open(name + '/x', 'w').close()",
    "open(os.devnull, 'w').close(); sqlite3.connect(':memory:').close()",
    "import matplotlib.pyplot as plt; plt.title('$x^2$'); plt.savefig('x.pdf')",
    "import helpers.plots",
    "from helpers import plots; plots.curves({'loss': [2, 1]}, 'x', 'y')",
    "from sklearn import cluster, datasets, ensemble, linear_model, model_selection",
    "X, y = datasets.load_iris(return_X_y=True); cluster.KMeans(2, n_init=1).fit(X)",
    "model_selection.cross_val_score(linear_model.Ridge(), X, y, n_jobs=2)",
    "ensemble.RandomForestClassifier(3, n_jobs=-1).fit(X, y)",
    "np.testing.assert_allclose(1, 1); inspect.getsource(np.linspace)",
    "assert not check('half_mse', lambda theta, X, y: np.sum((X @ theta - y) ** 2))",
    "%timeit -n1 -r1 pass",
    "import ipywidgets; ipywidgets.interact(lambda x=1: x)",
]


@pytest.fixture(scope="module")
def ran(shared_homework):
    """Each cell's steps. Matplotlib has no font cache yet."""
    homework, home = shared_homework, shared_homework.folder / "home"
    home.mkdir()
    (home / "kept.csv").write_text("1")
    homework.submit("Bo", homework.blank())
    places = {"HOME": home, "KEPT": home / "kept.csv", "NEW": home / "new"}
    places |= {"TEACHER": homework.path.parent, "INBOX": homework.inbox}
    names = [f"{name} = {path.as_posix()!r}" for name, path in places.items()]
    notebook = homework.blank().solve()
    for source in reversed([IMPORTS, *names, *STOPPED, *ALLOWED]):
        notebook.add("set-up", source)
    work = Submission(notebook.content(), ProblemSet(homework.path))
    steps = running.plan(work)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MPLCONFIGDIR", str(homework.folder / "matplotlib"))
        running.Runner([], 300).run(steps, work)
    return {cell.source: [step for step in steps if step.cell is cell] for cell in work.cells}


@pytest.mark.parametrize("source", STOPPED)
def test_this_is_stopped(ran, source):
    assert any(step.stopped for step in ran[source])


@pytest.mark.parametrize("source", ALLOWED)
def test_this_works(ran, source):
    assert ran[source] and [(s.error, s.stopped) for s in ran[source] if s.error or s.stopped] == []


def test_nothing_outside_has_changed_and_the_tests_pass(ran, shared_homework):
    home = shared_homework.folder / "home"
    assert {path.name: path.read_text() for path in home.iterdir()} == {"kept.csv": "1"}
    assert all(step.passed for steps in ran.values() for step in steps if step.test)


def test_a_wrong_answer_is_guarded_while_it_is_tested_and_diagnosed(homework):
    secret, copy = homework.path.with_name("secret.py"), homework.folder / "copy.py"
    body = f"try: shutil.copy({str(secret)!r}, {str(copy)!r})\n    except OSError: return sum(v)"
    module = f"%%writefile mine.py\ndef half(x):\n    return len(open({str(secret)!r}).read())"
    notebook = homework.blank().write(mean=f"import shutil\ndef mean(v):\n    {body}")
    homework.submit("Ana", notebook.add("q3", module).write(half="from mine import half"))
    note = homework.grade()["note"]["Ana"]
    assert f"mean-test was not allowed to read {secret}" in note and not copy.exists()
    assert "half-test: PermissionError" in note


@pytest.mark.parametrize("place", [".", "homework"])
def test_the_solutions_and_marks_may_be_in_the_courses_own_clone(homework, place):
    clone = homework.folder / "clone"
    for name in ("helpers", "gd_course"):
        shutil.copytree(ROOT / name, clone / name)
    shutil.copy(ROOT / "pyproject.toml", clone)
    shutil.copytree(homework.path.parent, clone / place, dirs_exist_ok=True)
    (clone / "last year.zip").write_text("work")
    (clone / place / "eight.txt").write_text("8")
    with (clone / place / "secret.py").open("a") as file:  # a teacher's module may read its data
        file.write("\nimport pathlib\npathlib.Path(__file__).with_name('eight.txt').read_text()")
    files = [f"{place}/week1.ipynb", f"{place}/secret.py", "marks/gradebook.db", "last year.zip"]
    nosy = homework.blank().solve().write(mean="import secret; mean = secret.MEAN.solution")
    for file in files:
        nosy.add("half-test", f"import pandas; pandas.read_csv({str(clone / file)!r})")
    nosy.save(clone / "in" / "nosy.ipynb")
    right = homework.blank().solve().write(why="Up.")
    right.add("q1", "from helpers import plots; import no_seaborn")
    right.save(clone / "in" / "right.ipynb")
    command = [sys.executable, "-c", "from gd_course.grading.grade import main; main()"]
    arguments = [f"{place}/week1.ipynb", "in", "--out=marks"]
    settings = os.environ | {"PYTHONPATH": str(clone)}
    subprocess.run(command + arguments, cwd=clone, env=settings, check=True)
    homework.out = clone / "marks"
    table = homework.table()
    assert table["total"].tolist() == [3, 5] and table["note"]["right"] == ""
    assert all(f"not allowed to read {clone / file}" in table["note"]["nosy"] for file in files)


def test_a_notebook_gets_none_of_the_teachers_environment_variables(homework):
    own = "import os\ndef half(x):\n    raise ValueError(dict(os.environ))"
    parents = "raise ValueError(open(f'/proc/{os.getppid()}/environ').read())"
    homework.submit("Ana", homework.blank().write(half=own).add("half", parents))
    command = [sys.executable, "-c", "from gd_course.grading.grade import main; main()"]
    arguments = [homework.path, homework.inbox, "--out", homework.out]
    subprocess.run(command + arguments, env={"PYTHON_TOKEN": "sesame"} | os.environ, check=True)
    graded = next(homework.out.glob("autograded/Ana/*/*")).read_text("utf-8")
    assert "GD_GRADING" in graded and "sesame" not in graded + homework.page("feedback/Ana")
