"""The handout holds nothing of the answers. No notebook is run here."""

import pytest

from gd_course.grading.problem_set import ProblemSet

TEST = "{}\nassert half(8642) == 4321\n{}"


def handout(homework):
    return str(ProblemSet(homework.path).handout)


def test_a_picture_or_a_widget_of_the_model_answer_is_not_handed_out(homework):
    pictures = {"my graph.png": {"image/png": "QUESTION"}, "b.png": {"image/png": "SECRET"}}
    with homework.editing() as solutions:
        answer = "### BEGIN SOLUTION\n![](attachment:b.png)\n### END SOLUTION"
        solutions.write(why=f"![](attachment:my%20graph.png)\n{answer}")
        solutions.add_graded("more", "![](attachment:b.png)", True, 1, "markdown")
        for name in ("why", "more", "q2"):  # Jupyter may keep a picture whose link was deleted
            solutions[name].attachments = pictures
        solutions.notebook.metadata.widgets = {"state": {"outputs": "SECRET"}}
    assert handout(homework).count("QUESTION") == 1 and "SECRET" not in handout(homework)


def test_what_an_editor_saved_about_the_model_answer_is_not_handed_out(homework):
    with homework.editing() as solutions:
        solutions["why"].metadata.user_expressions = [{"result": "SECRET"}]  # jupyterlab-myst
        solutions["mean"].metadata.tags = ["kept"]
        solutions.notebook.metadata.history = [{"code": "SECRET"}]
    assert "SECRET" not in handout(homework) and "kept" in handout(homework)


def test_a_homework_with_no_marker_is_told_what_to_add(homework):
    with homework.editing() as solutions:
        solutions.delete("mean", "mean-test", "half", "half-test")
    with pytest.raises(ValueError, match="### BEGIN SOLUTION"):
        handout(homework)
    with homework.editing() as solutions:
        solutions.write(why="### BEGIN SOLUTION\nSECRET\n### END SOLUTION")
    assert "SECRET" not in handout(homework)


@pytest.mark.parametrize(
    "begin, end",
    [
        ("### BEGIN HIDDEN TEST", "### END HIDDEN TEST"),
        ("### BEGIN HIDDEN TEST", "### END HIDDEN TESTS"),
        ("### BEGIN HIDDEN TESTS", "### END HIDDEN TEST"),
        ("### BEGIN HIDDEN TESTS", "### END SOLUTION"),
        ("", "### END HIDDEN TESTS"),
        ("### Begin hidden tests", "### End hidden tests"),
        ("###BEGIN  HIDDEN TESTS", "###END  HIDDEN TESTS"),
        ("### BEGIN_HIDDEN_TESTS", "### END_HIDDEN_TESTS"),
        ("# BEGIN TESTS", "# END TESTS"),
        ("### START HIDDEN TESTS", ""),
        ("### HIDDEN TESTS", ""),
        ("### BEGIN", "### END"),
        ("### BEGIN SOLUTON", "### END SOLUTON"),
        ("=== BEGIN MARKING SCHEME ===", "=== END MARKING SCHEME ==="),
        ("###\tBEGIN TEST", "###\u3000END TEST"),
        ("# --- BEGIN HIDDEN TEST ---", "# --- END HIDDEN TEST ---"),
        ('"""BEGIN HIDDEN TEST"""', '"""END HIDDEN TEST"""'),
        ("### Begin hiden tests", "### End hiden tests"),
        ("### begin tests", "### end tests"),
        ("### Start hidden tests", ""),
        ("### Hidden tests", ""),
        ("### BEIGN HIDDEN TESTS", ""),
        ("# HIDDEN TESTS", ""),
        ("### Solution", ""),
        ("### autotest half(2)", ""),
        ("### AUTO TEST half(2)", ""),
        ("### AUTOTEST half(2)", ""),
        ("# HASHED AUTOTEST half(2)", ""),
        ("### BEGIN HIDDEN TESTS\n### AUTOTEST half(2)", "### END HIDDEN TESTS"),
    ],
)
def test_a_marker_that_is_unknown_or_unmatched_is_refused(homework, begin, end):
    with homework.editing() as solutions:
        solutions.write(half_test=TEST.format(begin, end))
    with pytest.raises(ValueError, match="cell 10 has .*(BEGIN|END|TEST|hidden)"):
        handout(homework)


def test_ordinary_comments_and_headings_are_not_markers(homework):
    comments = "# Begin with zeros\n# end of the loop\n# hidden layer\nend_mark = END_TIME = 1"
    with homework.editing() as solutions:
        solutions.write(half_test=TEST.format("# BEGIN HIDDEN TESTS", "###END HIDDEN TESTS ###"))
        solutions.add("q3", comments).add("q3", "### Start here\n### End of week 1", "markdown")
        solutions.add("q3", "### Solution\n### Hidden tests\nThere are some.", "markdown")
        solutions.add("q3", "# THIS CELL HAS HIDDEN TESTS")
        solutions.add("q3", "### Step 1\n### Hidden layer\n### Start with zeros\n# hidden tests")
    assert "8642" not in handout(homework) and "hidden layer" in handout(homework)
