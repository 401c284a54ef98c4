"""What a feedback page and the class report say, and what they must not."""

import re
from html.parser import HTMLParser

import pytest

from gd_course.grading.pages import quotation

LONG = " ".join(["This sentence goes on for a while."] * 12)
UNTRUSTED = [
    "<script>alert(1)</script>",
    "a <img src=x.png onerror=alert(1)> b",
    "[click](javascript:alert(1)) [see](notes.html) <https://example.invalid>",
    "![a <b>picture</b>](x.png)",
    "# <iframe>\n\n| <svg> |\n|---|\n| `<object>` |\n\n```<video>\n<embed>\n```",
    r"$\text{<script>alert(1)</script>}$ $\text{&lt;img src=x&gt;}$",
    r"$\href{javascript:alert(1)}{x}$ $\style{background:url(x.png)}{x}$",
    r"$\frac{<img src=x>$ $$\left( <a>$$",
]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= set(dict(attributes))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("markdown", UNTRUSTED)
def test_nothing_that_is_written_can_run_or_fetch(markdown):
    page = Tags(quotation(markdown))
    plain = {"p", "br", "strong", "code", "pre", "table", "thead", "tbody", "tr", "th", "td"}
    plain.add("blockquote")
    assert page.tags <= plain | {"math", "mrow", "mi", "mo", "mtext", "mfrac"} and page.text.strip()
    assert page.attributes <= {"xmlns", "display", "class"}


def test_formulas_and_markdown_are_shown_as_such():
    html = quotation(r"**If** $a<b$ and $x_1 * x_2 * \eta$, see [this](a.html): $$\frac{1}{L}$$")
    assert Tags(html).text.strip() == "If a<b and x1*x2*η, see this (a.html): 1L"
    assert Tags(html).tags >= {"strong", "msub", "mfrac"}


@pytest.fixture(scope="module")
def marked(shared_homework):
    homework = shared_homework
    telling = {name: f"def {name}(x):\n    raise KeyError(x)" for name in ("mean", "half")}
    homework.submit("Ana", homework.blank().solve().write(why="By $L$, *up*."))
    homework.submit("Bo", homework.blank().write(**telling).add("q1", f"raise OSError({LONG!r})"))
    homework.submit("Cy", homework.blank().solve().write(why="Up."))
    homework.grade()
    homework.mark("Ana", "why", 1, "Use $L^2$, **always**.")
    homework.mark("Ana", "mean-test", 2)
    homework.mark("Bo", "half-test", 1.5)
    homework.grade()
    return homework


@pytest.mark.ci
def test_feedback_names_its_set_and_renders_answers_and_comments(marked):
    page = marked.page("feedback/Ana")
    assert "<h1>Week 1</h1>\n<p>Ana</p>" in page and "$" not in page
    assert all(part in page for part in ("<mi>L</mi>", "<em>up", "<msup>", "<strong>always"))


@pytest.mark.ci
def test_feedback_says_when_a_mark_was_overruled(marked):
    assert "changed the automatic mark from 0 to 1.5." in marked.page("feedback/Bo")
    assert "changed" not in marked.page("feedback/Ana")


@pytest.mark.ci
def test_an_error_is_shown_whole(marked):
    assert f"OSError: {LONG}\n" in marked.page("feedback/Bo")


@pytest.mark.ci
def test_an_error_in_a_hidden_test_shows_its_type_and_not_its_text(marked):
    page, teachers = marked.page("feedback/Bo"), marked.table()["note"]["Bo"]
    assert "KeyError\nIn cell 10, line 2: raise KeyError(x)" in page
    assert "8642" in teachers and "606" in teachers
    assert not re.search("8642|4321|101|202|606|303", page)


@pytest.mark.ci
def test_the_report_gives_the_mean_of_the_whole_class_so_far(marked):
    rows = re.findall("<td>(.*?)</td><td>(.*?)</td><td>(.*?)</td>", marked.page("report"))
    assert rows[0] == ("All problems", "4.2 / 6", "2")  # of 6, 1.5 and 5
    assert rows[2] == ("2. Explain: why", "0.3 / 1", "2")
