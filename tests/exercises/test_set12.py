"""Problem set 12's solutions agree with independent calculations, and mistakes get hints."""

import numpy as np
import pytest
from sklearn.preprocessing import scale

from gd_course.bank import set12
from helpers import check, numerical_gradient


def deviation_by_integrating(shape, leak):
    z = np.linspace(-10, 10, 20_001)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    kept = np.trapezoid(np.maximum(z, leak * z) ** 2 * density, z)
    return (kept * shape[0]) ** -0.5


def block_by_finite_differences(Z, A, B, G):
    """The kink is moved just above 0, so that the slope at 0 is that on its left."""
    return numerical_gradient(lambda Z: np.sum((Z + np.maximum(Z @ A, 1e-4) @ B) * G), Z)


def norm_row_by_row(Z):
    return [(row - np.mean(row)) / np.hypot(np.std(row), 1e-5**0.5) for row in Z]


def clip_as_the_lesson_does(gradients, limit):
    whole = np.concatenate([g.ravel() for g in gradients])
    return [g * min(1, limit / (np.linalg.norm(whole) + 1e-6)) for g in gradients]


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("leaky_deviation", deviation_by_integrating),
        ("block_backward", block_by_finite_differences),
        ("block_backward", lambda Z, A, B, G: G + np.where(Z @ A > 0, G @ B.T, 0) @ A.T),
        ("layer_norm", norm_row_by_row),
        ("clip_together", clip_as_the_lesson_does),
    ],
)
def test_independent_right_answers_pass(name, function):
    result = check(name, function)
    assert result.passed, result.message


@pytest.mark.parametrize("leak", [0, 0.3, 1])
def test_the_deviation_keeps_the_mean_square(leak):
    rng = np.random.default_rng(0)
    H = rng.uniform(0, 3, 20)
    Z = H @ rng.normal(0, set12.leaky_deviation((20, 50_000), leak), (20, 50_000))
    assert np.mean(np.maximum(Z, leak * Z) ** 2) == pytest.approx(np.mean(H**2), rel=0.04)


@pytest.mark.parametrize("seed", range(5))
def test_the_solutions_hold_on_random_inputs(seed):
    rng = np.random.default_rng(seed)
    Z, A, B, G = (rng.normal(size=shape) for shape in [(4, 9), (9, 5), (5, 9), (4, 9)])
    assert np.allclose(set12.block_backward(Z, A, B, G), block_by_finite_differences(Z, A, B, G))
    assert np.allclose(set12.layer_norm(100 * Z), scale(Z, axis=1))
    before = np.append(A, G)
    after = np.append(*set12.clip_together([A, G], 2))
    assert np.allclose(after, 2 * before / np.linalg.norm(before))


def clip_by_summed_norms(gradients, limit):
    length = sum(np.linalg.norm(g) for g in gradients)
    return [g * min(1, limit / (length + 1e-6)) for g in gradients]


def clip_always(gradients, limit):
    length = np.linalg.norm(np.concatenate([g.ravel() for g in gradients])) + 1e-6
    return [g * limit / length for g in gradients]


@pytest.mark.parametrize(
    ("name", "function", "hint"),
    [
        ("leaky_deviation", lambda s, a: 2 / s[0] / (1 + a * a), "square root missing"),
        ("leaky_deviation", lambda s, a: (2 / s[1] / (1 + a * a)) ** 0.5, "outputs"),
        ("block_backward", lambda Z, A, B, G: np.where(Z @ A > 0, G @ B.T, 0) @ A.T, "directly"),
        ("block_backward", lambda Z, A, B, G: G + np.where(Z > 0, G @ B.T, 0) @ A.T, "`Z @ A`"),
        ("layer_norm", lambda Z: (Z - Z.mean(0)) / np.sqrt(Z.var(0) + 1e-5), "each column"),
        ("layer_norm", lambda Z: scale(Z, axis=1), "leave out"),
        ("clip_together", clip_by_summed_norms, "add the lengths"),
        ("clip_together", clip_always, "stretch"),
    ],
)
def test_a_mistake_is_recognised_in_other_words(name, function, hint):
    assert hint in check(name, function).message
