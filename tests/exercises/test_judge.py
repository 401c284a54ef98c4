import itertools
import sys
from pathlib import Path

import numpy as np
import pytest

from helpers import check, half_mse_gradient
from helpers.exercises import Exercise, Mistake


def stub(theta, X, y):
    """Write me."""


def raises(theta, X, y):
    raise NotImplementedError


def no_return(theta, X, y):
    half_mse_gradient(theta, X, y)


def changes_input(theta, X, y):
    y -= X @ theta
    return -X.T @ y / len(y)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (stub, "not attempted yet"),
        (raises, "not attempted yet"),
        (lambda theta, X, y: ..., "not attempted yet"),
        (no_return, "`return` missing"),
        (changes_input, "changed its input `y`"),
        (half_mse_gradient, "Write it yourself"),
        (lambda theta, X, y: half_mse_gradient(theta, X, y) * 1, "Write it yourself"),
        (lambda theta, X, y: itertools.count(), "had not finished"),
        (lambda theta, X, y: 1 / 0, "ZeroDivisionError"),
        (lambda theta, X, y: sys.exit(), "SystemExit"),
        (lambda theta: theta, "TypeError"),
        (lambda theta, X, y: theta[:, None], "shape (2, 1), but should have shape (2,)"),
        (lambda theta, X, y: (X @ theta - y) @ X * np.nan, "NaN"),
        (lambda theta, X, y: "0.5", "not numbers"),
        (lambda theta, X, y: (theta, X), "should have shape (2,)"),
        (lambda theta, X, y: X.T @ (X @ theta - y) / 20, "times `0.05 * len(X)`"),
        (lambda theta, X, y: X.T @ (X @ theta - y) / 3, "times `0.3333 * len(X)`"),
        (lambda theta, X, y: 3 * half_mse_gradient(theta, X, y), "always 3 times"),  # and 3 rows
        (np.zeros(2), "function itself"),
    ],
)
def test_each_kind_of_failure_has_its_message(function, message):
    result = check("half_mse_gradient", function)
    assert not result.passed
    assert message in result.message
    assert check("half_mse_gradient", lambda t, X, y: (X @ t - y) @ X / len(y)).passed


def test_an_unknown_mistake_shows_the_input_and_both_values():
    message = check("one_hot", lambda labels, k: np.full((len(labels), k), 7)).message
    assert all(
        part in message for part in ["labels = [1, 0, 1]", "expected = [[0, 1],", "[[7, 7],"]
    )


@pytest.mark.parametrize(
    "function",
    [
        lambda x: 1 / 0,
        lambda x: None if x.any() else 1,
        lambda x: "text",
        lambda x: x.sort() or x,
        lambda x: x,
        lambda x: -x,
        lambda x: 5,
    ],
)
def test_every_failure_shows_the_input_and_the_expected_value(function):
    cases, same = [{"x": np.array([3, 1])}], Mistake(lambda x: x, "unchanged.")
    whole = check(Exercise("whole", lambda x: 2 * x, cases, [same]), function)
    assert "x = [3, 1]\n  expected = [6, 2]" in whole.message and "6" not in whole.hint
    parts = check(Exercise("parts", lambda x: (x, 7), cases, parts=("x", "n")), function)
    assert "expected x = [3, 1]" in parts.message and "expected n = 7" in parts.message


def test_where_right_answers_differ_one_of_them_is_shown():
    message = check("minibatches", lambda m, size, rng: [np.arange(m)]).message
    assert "one right answer = [[" in message and "yours = [[0, 1, 2, 3, 4, 5, 6]]" in message
    assert "one right answer = [[" in check("minibatches", lambda m, size, rng: 1 / 0).message


def test_an_observer_may_make_its_own_arguments():
    def facts(function, n):
        return {"total": function(range(n))}

    message = check(Exercise("total", sum, [{"n": 4}], observe=facts), len).message
    assert "expected = {'total': 6}" in message and "yours = {'total': 4}" in message


def test_an_endless_batch_generator_is_cut_short():
    assert (
        "had not finished" in check("minibatches", lambda m, b, rng: itertools.repeat([0])).message
    )


def test_a_students_text_is_shown_only_as_text():
    from IPython.core.formatters import DisplayFormatter

    shown, _ = DisplayFormatter().format(check("softmax", lambda s: int("<b>{x}</b>")))
    assert list(shown) == ["text/plain"]
    assert "<b>{x}</b>" in shown["text/plain"]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'sofmax'.*half_mse.*softmax"):
        check("sofmax", print)


def test_a_failure_shows_its_line_and_briefly_what_was_printed(capsys):
    def chatty(logits):
        for _ in range(1000):
            print("shape", logits.shape)
        return logits + np.ones(9)

    message = check("softmax", chatty).message
    assert "return logits + np.ones(9)" in message and message.count("shape (2, 2)") == 8
    assert capsys.readouterr().out == ""


def test_a_teachers_own_exercise_with_braces_and_unequal_shapes():
    def split(values):
        return values[:1], values[1:] ** 2

    hint = r"Use x^{2}, \frac{a}{b}, {} and {values.shape[0]} values {"
    cases = [{"values": np.arange(n)} for n in (3, 5)]
    mine = Exercise(
        "split", split, cases, [Mistake(lambda v: (v[:1], v[1:]), hint)], ["head", "rest"]
    )
    assert check(mine, lambda v: [list(v[:1]), v[1:] * v[1:]]).passed
    assert (
        check(mine, lambda v: (v[:1], v[1:]))
        .message.splitlines()[0]
        .endswith(r"x^{2}, \frac{a}{b}, {} and 3 values {")
    )
    assert "your rest = [1, 8]" in check(mine, lambda v: (v[:1], v[1:] ** 3)).message
    assert "return 2 values" in check(mine, lambda v: v).message


def test_a_teachers_broken_solution_is_not_blamed_on_the_student():
    with pytest.raises(ValueError, match="solution of 'mine' itself fails"):
        check(Exercise("mine", lambda x: 1 / x, [{"x": 0}]), abs)


def sgd(shuffle=lambda rng, m: rng.permutation(m), end=lambda first, size: first + size):
    def loop(theta, X, y, rates, size, rng):
        for rate in rates:
            order = shuffle(rng, len(y))
            for first in range(0, len(y), size):
                rows = order[first : end(first, size)]
                theta = theta - rate * half_mse_gradient(theta, X[rows], y[rows])
        return theta

    return loop


def test_mistakes_in_the_stochastic_loop():
    assert check("sgd_loop", sgd()).passed
    assert check("sgd_loop", sgd(lambda rng, m: np.arange(m))).mistake == "did not shuffle"
    assert "where its slice ends" in check("sgd_loop", sgd(end=lambda first, size: size)).message


def test_advice_about_vectors_needs_a_vector():
    matrices = check("ridge_solution", lambda X, y, l2: X.T @ X + np.eye(len(y))).message
    assert "Which size should be the rows" in matrices and "vector" not in matrices
    assert "A vector" in check("ridge_solution", lambda X, y, l2: X * y).message


def test_at_most_is_not_less_than():
    def strictly(errors):
        means = errors.mean(axis=1)
        margin = errors[means.argmin()].std() / np.sqrt(errors.shape[1])
        return np.argmax(means < means.min() + margin)

    assert not check("simplest_good_model", strictly).passed


def prints_its_input(values):
    print(values)
    return 0.5


@pytest.mark.parametrize(
    "function",
    [
        prints_its_input,
        lambda values: values[:2],
        lambda values: str(values),
        lambda values: {}[values[0]],
        lambda values: values.max(),
    ],
)
def test_the_hint_gives_nothing_away(function):
    largest = Mistake(np.max, "is {values[1]} the answer?")
    secret = Exercise("secret", np.ptp, [{"values": np.array([7771, 7779, 7775])}], [largest])
    result = check(secret, function)
    assert "777" in result.message
    assert result.hint.startswith("secret: ")
    assert not any(digit in result.hint for digit in "782")


DOUBLE = Exercise("double", lambda x: 2 * x, [{"x": np.array([[1.0, -3, 5], [0, 2, 40]])}])


@pytest.mark.parametrize("shape", [(6,), (3, 2), (6, 1), (1, 2, 3), (2, 3, 1)])
def test_the_right_numbers_in_another_shape_fail(shape):
    assert not check(DOUBLE, lambda x: (2 * x).reshape(shape)).passed


def test_a_single_number_is_not_an_array_of_one():
    total = Exercise("total", np.sum, DOUBLE.cases)
    assert check(total, lambda x: float(x.sum())).passed
    assert not check(total, lambda x: [x.sum()]).passed


@pytest.mark.parametrize(
    ("relative", "absolute", "passes"),
    [(5e-6, 0, True), (2e-5, 0, False), (0, 5e-10, True), (0, 2e-9, False)],
)
def test_the_tolerance(relative, absolute, passes):
    assert check(DOUBLE, lambda x: 2 * x * (1 + relative) + absolute).passed == passes


@pytest.mark.parametrize("kind", [complex, object, np.float32, int])
def test_any_kind_of_real_number_will_do(kind):
    assert check(DOUBLE, lambda x: (2 * x).astype(kind)).passed


@pytest.mark.parametrize("spoil", [lambda a: a + 1j, lambda a: a.astype(str)])
def test_complex_numbers_and_text_will_not(spoil):
    assert "not numbers" in check(DOUBLE, lambda x: spoil(2 * x)).message


def test_every_case_and_every_part_counts():
    cases = [{"x": np.arange(n)} for n in (3, 4, 5)]
    ends = Exercise("ends", lambda x: (x[:1], x[1:]), cases, parts=("head", "rest"))
    assert not check(ends, lambda x: (x[:1], x[1:4])).passed
    assert not check(ends, lambda x: (x[:1], x[1:], x)).passed


def test_a_change_deep_inside_an_input_is_noticed():
    def overwrites(pairs):
        pairs[0][1][0] = 7
        return 1

    nested = Exercise("nested", len, [{"pairs": [(np.zeros(2), np.zeros(3))]}])
    assert check(nested, overwrites).mistake == "changed an input"
    assert nested.cases[0]["pairs"][0][1][0] == 0


def passes(x):
    pass


def dots(x):
    """A docstring."""
    ...


def computes(x):
    x * 2


@pytest.mark.parametrize(("function", "blank"), [(passes, True), (dots, True), (computes, False)])
def test_only_a_stub_is_blank(function, blank):
    assert check(DOUBLE, function).mistake == ("left it blank" if blank else "forgot to return")


def test_a_shuffle_that_misses_some_orders_fails():
    def one_cycle(m, size, rng):  # it mixes well, but no row can stay where it is
        order = rng.permutation(m)
        moved = np.empty(m, int)
        moved[order] = np.roll(order, 1)
        return np.split(moved, range(size, m, size))

    assert check("minibatches", one_cycle).mistake == "shuffled unfairly"


@pytest.mark.ci
def test_the_guide_shows_what_check_says():
    guide = (Path(__file__).parents[2] / "docs/exercises.md").read_text("utf-8")
    call, shown = guide.partition(">>> ")[2].partition("\n```")[0].split("\n", 1)
    assert repr(eval(call)) == shown
