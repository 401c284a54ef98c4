"""The first case can be worked by hand, and the others catch answers that are nearly right."""

import numpy as np
import pytest

from gd_course.bank import EXERCISES
from helpers import check

SOLUTION = {name: exercise.solution for name, exercise in EXERCISES.items()}
NEVER_WHOLE = {"rate", "beta", "keep", "share", "H", "p", "threshold"}  # usually between 0 and 1


def entries(value):
    if isinstance(value, list | tuple):
        return [number for item in value for number in entries(item)]
    return [] if isinstance(value, np.random.Generator) else list(np.ravel(value))


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_the_first_case_is_a_few_small_whole_numbers(exercise):
    numbers = entries([v for name, v in exercise.cases[0].items() if name not in NEVER_WHOLE])
    assert len(numbers) <= 20
    assert all(number % 1 == 0 and abs(number) <= 40 for number in numbers)


def bisection(upper, inside=lambda z, radius: np.abs(z).sum() <= radius):
    def onto_diamond(z, radius):
        if inside(z, radius):
            return z
        low, high = 0, upper(z, radius)
        for _ in range(60):
            t = (low + high) / 2
            w = z - np.clip(z, -t, t)
            low, high = (t, high) if np.abs(w).sum() > radius else (low, t)
        return w

    return onto_diamond


def test_a_bisection_must_start_high_enough():
    assert check("onto_diamond", bisection(lambda z, radius: np.abs(z).max())).passed
    for upper in (lambda z, radius: radius, lambda z, radius: z.max()):
        message = check("onto_diamond", bisection(upper)).message
        assert "z = [ 1, -4]\n  radius = 1\n  expected = [ 0, -1]" in message


def loss_shifted_by(shift):
    def loss(theta, X, Y, l2=0):
        s = X @ theta - shift(X @ theta)
        mean = np.mean(np.log(np.exp(s).sum(axis=1)) - (Y * s).sum(axis=1))
        return mean + l2 / 2 * np.sum(theta[1:] ** 2)

    return loss


def search_with_a_strict_test(theta, d, X, y, share):
    return SOLUTION["armijo_rate"](theta, d, X, y, share + 1e-9)


def one_more_than_the_floor(mu, L, norm, tol):
    return int(np.log(2 * mu * tol / norm**2) / np.log(1 - mu / L)) + 1


def relu_by_shape(X, layers):
    for W, b in layers:
        X = X @ W + b if np.array_equal(W, layers[-1][0]) else np.maximum(X @ W + b, 0)
    return X


def leaves_out_equal_targets(X, y):
    return np.mean([(x @ np.linalg.lstsq(X[y != v], y[y != v])[0] - v) ** 2 for x, v in zip(X, y)])


NEARLY_RIGHT = [
    ("onto_diamond", bisection(lambda z, radius: 1000)),
    ("onto_diamond", bisection(lambda z, radius: z @ z)),
    ("onto_diamond", bisection(lambda z, r: abs(z).max(), lambda z, radius: z @ z <= radius)),
    ("onto_diamond", bisection(lambda z, r: abs(z).max(), lambda z, radius: z.sum() <= radius)),
    ("soft_threshold", lambda z, t: z / abs(z) * np.maximum(abs(z) - t, 0)),
    ("soft_threshold", lambda z, t: np.sign(z) * np.clip(abs(z) - t, 0, 100)),
    ("cross_entropy", loss_shifted_by(lambda s: np.abs(s).max(axis=1, keepdims=True))),
    ("cross_entropy", loss_shifted_by(lambda s: s.max(axis=1, keepdims=True, initial=0))),
    ("clip_gradient", lambda g, most: g if abs(g).max() <= most else g * most / np.linalg.norm(g)),
    ("clip_gradient", lambda g, most: g * most / max(np.linalg.norm(g), most, 1)),
    ("standardize", lambda F, T: (F - T.mean(0)) / np.where(T.std(0) < 1e-3, 1, T.std(0))),
    ("stable_rate", lambda X: 2 / np.linalg.eigvalsh(X.T @ X / len(X)).clip(max=1000).max()),
    ("early_stop", lambda v, patience: SOLUTION["early_stop"]([x or np.inf for x in v], patience)),
    ("stop_with_margin", lambda v, p, m: SOLUTION["stop_with_margin"](np.abs(v), p, m)),
    ("hinge_features", lambda x, knots: SOLUTION["hinge_features"](x, np.unique(knots))),
    ("pick_pull", lambda x, rows, g: [g[x[rows] == value].sum() for value in x]),
    ("count_parameters", lambda s: sum((s[s.index(n) - 1] + 1) * n for n in s[1:])),
    ("deep_scores", relu_by_shape),
    ("leave_one_out", leaves_out_equal_targets),
    ("enough_updates", one_more_than_the_floor),
    ("armijo_rate", search_with_a_strict_test),
]


@pytest.mark.parametrize(("name", "function"), NEARLY_RIGHT)
def test_an_answer_that_fails_on_negative_zero_tied_or_large_values_fails(name, function):
    result = check(name, function)
    assert not result.passed and "raised" not in result.message
