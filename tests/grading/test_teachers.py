"""What a teacher does between two runs, and homework that cannot be graded as it stands."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.ci
COMMAND = [sys.executable, "-c", "from gd_course.grading.grade import main; main()"]


@pytest.fixture(scope="module")
def marked(shared_homework):
    homework = shared_homework
    homework.submit("Ana", homework.blank().solve().write(why="They pull."))
    homework.submit("Bo", homework.blank().solve().write(why="Up."))
    homework.grade()
    homework.mark("Ana", "why", 0.5, "Say more.\nWhich way?")
    homework.mark("Ana", "half", comment="Neat.")
    homework.mark("Bo", "why", 1)
    return homework


@pytest.fixture
def again(marked, tmp_path):
    return marked.copy(tmp_path)


def refusal(homework, capsys, *options):
    with pytest.raises(SystemExit) as stop:
        homework.grade(*options)
    assert stop.value.code == 1
    return capsys.readouterr().err


def test_a_second_run_takes_in_marks_and_comments_and_runs_nothing(again, capsys):
    with (again.out / "grades.csv").open("a") as file:
        file.write("mine")
    table = again.grade()
    assert table["total"].to_dict() == {"Ana": 5.5, "Bo": 6} and table["unmarked"].sum() == 0
    assert capsys.readouterr().out.count("unchanged") == 2
    assert next(again.out.glob("grades-edited*")).read_text("utf-8").endswith("mine")
    parts = again.page("feedback/Ana").split("<h2>")
    assert "Say more.<br />\nWhich way?" in parts[2] and "Neat." in parts[3]


def test_a_mark_stays_and_is_listed_again_only_if_its_answer_changed(again):
    again.submit("Ana", again.blank().write(why="They pull."))
    again.submit("Bo", again.blank().solve().write(why="Down."))
    table = again.grade()
    assert table["total"].to_dict() == {"Ana": 0.5, "Bo": 6}
    assert table["to mark"].to_dict() == {"Ana": "", "Bo": "why"}
    assert "changed after you marked it" in table["note"]["Bo"]
    again.submit("Bo", again.blank().write(why="Down."))
    assert again.grade()["to mark"]["Bo"] == "why"  # until the teacher has looked at it


def test_a_second_run_is_refused_while_the_first_is_at_work(again, monkeypatch):
    from gd_course.grading import reports

    def interrupted(*arguments, write_all=reports.write_all):
        second = [*COMMAND, again.path, again.inbox, "--out", again.out, "--remove", "Ana"]
        ended = subprocess.run(second, capture_output=True)
        assert ended.returncode == 1 and b"Another gd-grade is running" in ended.stderr
        return write_all(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(reports, "write_all", interrupted)
        again.grade()
    assert again.grade()["total"].to_dict() == {"Ana": 5.5, "Bo": 6}


@pytest.mark.parametrize("name", ["grades.csv", "feedback/Ana.html", "handout.ipynb"])
def test_a_file_that_is_held_open_is_named_and_nothing_is_lost(again, capsys, monkeypatch, name):
    held, replace = again.out / name, Path.replace

    def as_on_windows(source, target):
        if target == held:
            raise PermissionError(13, "Access is denied", str(source), None, str(target))
        return replace(source, target)

    before = held.read_bytes()
    with held.open("rb"), monkeypatch.context() as patch:
        if os.name != "nt":
            patch.setattr(Path, "replace", as_on_windows)
        message = refusal(again, capsys)
    assert f"{held}:" in message and "close it" in message and held.read_bytes() == before
    assert again.grade()["total"].to_dict() == {"Ana": 5.5, "Bo": 6}
    assert not list(again.out.glob("grades-edited*")) + list(again.out.rglob("*.part"))


def test_extra_credit_counts(again):
    with again.gradebook() as book:
        book.find_grade("why", "answers", "homework", "Bo").extra_credit = 2
        book.db.commit()
    assert again.grade().loc["Bo", ["total", "out of", "[why]"]].tolist() == [8, 6, 3]


def test_the_marks_of_another_homework_are_left_alone(again, capsys):
    again.path = again.path.rename(again.path.with_name("week2.ipynb"))
    assert "holds the marks for week1" in refusal(again, capsys)


def test_new_points_reach_everyone_even_if_their_file_is_gone(again):
    (again.inbox / "Bo.ipynb").unlink()
    with again.editing() as solutions:
        solutions["half-test"].metadata.nbgrader.points = 10
        solutions["why"].metadata.nbgrader.points = 4
    table = again.grade()
    assert table["[half-test]"].tolist() == [10, 10] and table["out of"].tolist() == [16, 16]
    assert table["[why]"].tolist() == [0.5, 1] and table["to mark"].tolist() == ["why", "why"]


def test_a_changed_test_or_module_or_data_file_changes_the_stamp(homework):
    from gd_course.grading.classroom import _stamp
    from gd_course.grading.problem_set import ProblemSet
    from gd_course.grading.running import Runner

    data = homework.folder / "data.txt"
    data.write_text("1")

    def stamp():
        return _stamp(ProblemSet(homework.path), Runner([data], 30))

    stamps = [stamp(), stamp()]
    with homework.editing() as solutions:
        solutions["half-test"].source += "\nassert half(0) == 0"
    stamps.append(stamp())
    for path in (data, homework.path.with_name("secret.py")):
        path.write_text("2")
        stamps.append(stamp())
    assert stamps[0] == stamps[1] and len(set(stamps)) == 4


def test_a_changed_test_is_applied_with_its_data_and_a_new_problem_can_be_added(again):
    (again.folder / "data.txt").write_text("7")
    again.submit("Bo", again.blank().solve().write(half="half = lambda x: x // 2", why="Up."))
    with again.editing() as solutions:
        solutions["half-test"].source += "\nassert half(int(open('data.txt').read())) == 3.5"
        solutions.add_graded("more", "Yes.", True, 1, "markdown")
    table = again.grade("--files", again.folder / "data.txt")
    assert table["total"].to_dict() == {"Ana": 5.5, "Bo": 3}
    assert table["out of"].tolist() == [7, 7] and table["to mark"].tolist() == ["more", "more"]


def test_a_row_is_removed_for_good_and_comes_back_with_its_marks(again, capsys):
    assert again.grade("--remove", "ana").index.tolist() == ["Bo"]
    assert again.grade().index.tolist() == ["Bo"]
    assert not list(again.out.glob("feedback/Ana*")) + list(again.out.glob("autograded/Ana/*/*"))
    assert again.grade("--restore", "Ana")["total"]["Ana"] == 5.5
    assert "No row has" in refusal(again, capsys, "--remove", "Cy")


def test_a_forgotten_assert_is_refused_and_changes_nothing(again, capsys):
    before = (again.out / "gradebook.db").read_bytes()
    with again.editing() as solutions:
        solutions["mean-test"].source = solutions["mean-test"].source.replace("assert ", "")
        solutions["mean-test"].metadata.nbgrader.points = 9
    assert "the blank handout passes the test mean-test" in refusal(again, capsys)
    assert (again.out / "gradebook.db").read_bytes() == before


def test_a_folder_of_other_things_and_broken_solutions_are_refused(homework, capsys):
    homework.out.mkdir()
    (homework.out / "grades.csv").write_text("mine")
    assert "holds other files" in refusal(homework, capsys)
    (homework.out / "grades.csv").unlink()
    homework.path.with_name("secret.py").unlink()
    assert "fail their own test mean-test: ModuleNotFound" in refusal(homework, capsys)
    homework.path.write_text("[]")
    assert "cannot use" in refusal(homework, capsys)


@pytest.mark.parametrize(
    "language, title",
    [("en", "(solutions)"), pytest.param("zh", "（参考解答）", marks=pytest.mark.chinese)],
)
def test_the_handout_promises_feedback_from_check_only_if_it_shows_it(homework, language, title):
    with homework.editing() as solutions:
        solutions.write(title=f"# Week 1 {title}").notebook.metadata.gd_language = language
        solutions.write(half_test="assert check('half', half)")
    instructions = homework.blank()["instructions"].source
    assert "check" not in instructions and "Shift + Enter" in instructions
    with homework.editing() as solutions:
        solutions.write(mean_test="assert check('mean', mean)")
    assert "`check`" in homework.blank()["instructions"].source


def test_a_zero_for_an_empty_answer_waits_again_if_the_student_writes_anywhere(again):
    again.submit("Cy", again.blank().solve())
    again.grade()
    again.mark("Cy", "why", 0)
    again.submit("Cy", again.blank().solve().add("half-test", "2. They pull.", "markdown"))
    assert again.grade()["to mark"]["Cy"] == "why"


def test_marks_are_never_started_afresh_in_silence(again, capsys):
    (again.out / "gradebook.db").unlink()
    assert "gradebook.db is missing" in refusal(again, capsys)


def test_a_problem_can_be_dropped_unless_it_has_been_marked(again, capsys):
    with again.editing() as solutions:
        solutions.delete("mean", "mean-test")
    assert again.grade()["total"].to_dict() == {"Ana": 3.5, "Bo": 4}
    with again.editing() as solutions:
        solutions.delete("why")
    assert "no longer have why" in refusal(again, capsys)


def test_one_answer_does_not_earn_the_marks_of_another_of_the_same_name(homework):
    with homework.editing() as solutions:
        for name in "ab":
            solutions.add(solutions.cells[-1].id, f"## 4{name}. A number", "markdown")
            solutions.add_graded(name, "### BEGIN SOLUTION\nn = 1\n### END SOLUTION", True)
            solutions.add_graded(f"{name}-test", "assert n > 0", False, 1)
    homework.submit("first", homework.blank().write(a="n = 5"))
    homework.submit("second", homework.blank().write(b="n = 5"))
    assert homework.grade()[["[a-test]", "[b-test]"]].to_numpy().tolist() == [[1, 0], [0, 1]]


def test_a_module_that_the_handout_imports_is_the_students_to_use(homework):
    homework.path.with_name("shared.py").write_text("TWO = 2")
    with homework.editing() as solutions:
        solutions["set-up"].source += "\nimport shared"
    homework.submit("Ana", homework.blank().write(half="half = lambda x: x / shared.TWO", why="Up"))
    assert homework.grade().loc["Ana", ["total", "note"]].tolist() == [3, ""]


def test_the_command_needs_nothing_on_the_path_and_an_empty_folder_gets_the_handout(homework):
    arguments = [homework.path, homework.inbox, "--out", homework.out]
    subprocess.run([*COMMAND, *arguments], env=os.environ | {"PATH": ""}, check=True)
    assert "YOUR CODE HERE" in (homework.out / "handout.ipynb").read_text("utf-8")


def test_a_chinese_name_does_not_stop_output_in_a_windows_code_page(again, monkeypatch):
    (again.inbox / "王芳.pdf").write_bytes(b"%PDF")
    again.out = again.out.rename(again.folder / "成绩")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert again.grade().index.tolist() == ["Ana", "Bo", "王芳.pdf"]


def test_a_forgotten_assert_is_refused_even_if_the_blank_fails_another(homework, capsys):
    with homework.editing() as solutions:
        test = solutions["mean-test"]
        test.source = test.source.replace("assert ", "") + "\nassert mean([1]) == 1"
    assert "needs `assert` before `check(MEAN, mean).passed`" in refusal(homework, capsys)


def test_a_test_has_its_data_even_if_the_student_deleted_that_cell(homework):
    with homework.editing() as solutions:
        solutions.add("q3", "seven = 7")["half-test"].source += "\nassert half(seven) == 3.5"
    notebook = homework.blank().solve()
    notebook.cells[:] = [notebook["half"]]
    homework.submit("Ana", notebook.strip())
    assert homework.grade()["[half-test]"]["Ana"] == 3


def test_installing_a_library_that_a_student_needs_is_enough(homework, monkeypatch):
    homework.submit("Ana", homework.blank().write(half="from rare_library import half"))
    assert "No module named 'rare_library'" in homework.grade()["note"]["Ana"]
    homework.mark("Ana", "half-test", 1)
    (homework.folder / "rare_library.py").write_text(homework.right["half"])
    monkeypatch.setenv("PYTHONPATH", str(homework.folder), prepend=os.pathsep)
    assert "half-test" in homework.grade()["to mark"]["Ana"]  # the mark of 1 is out of date
    assert "Your code passed the test" in homework.page("feedback/Ana")


@pytest.mark.parametrize(
    "test",
    [
        "score = 0\nif half(2) == 1:\n    score += 1\nscore",
        "import numpy\nnumpy.sum([half(2) == 1, half(4) == 2]) * 1.5",
        "assert half(0) == 0\n### BEGIN HIDDEN TESTS\nint(half(2) == 1)\n### END HIDDEN TESTS",
    ],
)
def test_a_test_that_relies_on_partial_credit_is_refused(homework, capsys, test):
    with homework.editing() as solutions:
        solutions.write(half_test=test)
    assert "half-test ends with a number" in refusal(homework, capsys)


def test_feedback_does_not_say_that_a_raised_mark_was_lowered(again):
    again.submit("Cy", again.blank().write(mean="def mean(v):\n    return sum(v)"))
    again.grade()
    again.mark("Cy", "mean-test", 1)
    again.submit("Cy", again.blank().solve())
    assert "mean-test" in again.grade()["to mark"]["Cy"]
    page = again.page("feedback/Cy")
    assert "from 2 to 1" not in page and "before your work was graded again" in page
    again.mark("Cy", "mean-test", 1)  # the teacher has looked, and keeps it
    again.grade()
    assert "from 2 to 1" in again.page("feedback/Cy")


def test_only_the_graders_own_time_limit_applies(homework):
    with homework.editing() as solutions:  # so that this test need not wait for 10 seconds
        solutions["set-up"].source += "\nfrom gd_course.checking import watchdog"
        solutions["set-up"].source += "\nassert watchdog.TIME_LIMIT\nwatchdog.TIME_LIMIT = 0.1"
    for name, seconds in {"slow": 0.5, "too slow": 60}.items():
        mean = homework.right["mean"].replace("return", f"time.sleep({seconds})\n    return")
        homework.submit(name, homework.blank().write(mean=f"import time\n{mean}"))
    table = homework.grade("--timeout=4")
    assert table["total"].tolist() == [2, 0] and "ran out of time" in table["note"]["too slow"]
