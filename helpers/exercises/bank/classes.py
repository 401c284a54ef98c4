"""Exercises on softmax regression."""

import numpy as np

from helpers._checks import Array
from helpers.data import add_bias, one_hot
from helpers.exercises.bank.lines import BY_COLUMNS, FLIPPED, SUMMED
from helpers.exercises.declaration import Case, Exercise, Mistake, short_numbers
from helpers.models import (
    cross_entropy,
    cross_entropy_gradient,
    l2_penalty,
    l2_penalty_gradient,
    softmax,
)

numbers = short_numbers(seed=1)


def class_case(m: int, n: int, k: int) -> Case:
    Y = one_hot(numbers(m, k).argmax(axis=1), k)
    return {"theta": numbers(n, k) / 4, "X": add_bias(numbers(m, n - 1)), "Y": Y}


def normalised(powers: Array, axis: int | None = 1) -> Array:
    return powers / powers.sum(axis=axis, keepdims=True)


PLAIN = [class_case(*shape) for shape in [(4, 2, 3), (1, 3, 2), (7, 3, 4), (137, 6, 5)]]
PENALISED = [case | {"l2": l2} for case, l2 in zip(PLAIN, [0.5, 0.3, 2.0, 0.1])]
EXTREME = {
    "theta": np.array([[0.0, 0.0], [0.0, 1.0]]),
    "X": add_bias([1000, -2000, 1]),
    "Y": one_hot([0, 0, 1], 2),
}
OVERFLOW = "right, until the scores are large and exp overflows. What can you subtract from a row?"
NO_PENALTY = "right without a penalty, but `l2` changes nothing. What should it add?"
BIAS = "you penalise the biases too. Which row of theta should be spared?"
SPARED_COLUMN = "you spare theta's first column, which is a class. Where are the biases?"
AVERAGED = "you divide the penalty by the number of rows. It is added after the mean is taken."
REWARD = "your penalty rewards large weights. Check its sign."

SOFTMAX = Exercise(
    "softmax",
    softmax,
    [{"logits": numbers(*shape)} for shape in [(2, 2), (1, 3), (3, 2), (4, 7), (137, 5)]]
    + [{"logits": np.array([[1000.0, 1001, 999], [0, 1, 2], [-1000, -1001, -1000], [0, 0, 2000]])}],
    [
        Mistake(
            lambda s: softmax(s.T).T,
            "your columns add up to 1, where each row should. Which axis runs over the classes?",
        ),
        Mistake(
            lambda s: normalised(np.exp(s - s.max()), None),
            "your whole table adds up to 1, where each row should. Does a sum lack its axis?",
        ),
        Mistake(
            lambda s: np.exp(s) / np.exp(s).sum(axis=1),
            "each column is being divided by a row's total. Look up `keepdims`.",
        ),
        Mistake(normalised, "you divide the raw scores by their total. What makes them positive?"),
        Mistake(lambda s: normalised(np.exp(s)), OVERFLOW),
        Mistake(
            lambda s: normalised(np.exp(s - s.max())),
            "you subtract the largest score in the whole table, so a row far below it becomes "
            "0/0. Which maximum does each row need?",
        ),
        Mistake(
            lambda s: normalised(np.exp(s - s.max(axis=0))),
            "you subtract each column's maximum, which changes the leads within a row.",
        ),
        Mistake(
            lambda s: normalised(np.exp(s - s.max(axis=1))),
            "the row maxima are flat, so they line up with the columns. Look up `keepdims`.",
        ),
        Mistake(
            lambda s: np.exp(shifted := s - s.max(axis=1, keepdims=True)) / np.exp(shifted).sum(),
            "your rows do not add up to 1. Each needs dividing by its own total: check the `axis` "
            "and the `keepdims` of your sum.",
            sign=lambda got, _: np.isfinite(got).all() and not np.allclose(got.sum(axis=1), 1),
        ),
    ],
)

ONE_HOT = Exercise(
    "one_hot",
    one_hot,
    [
        {"labels": np.array(labels), "n_classes": k}
        for labels, k in [([1, 0, 1], 2), ([2, 0], 3), ([0, 1], 3), ([4, 1, 4, 2], 6), ([0], 2)]
    ]
    + [{"labels": np.arange(137) * 7 % 11, "n_classes": 11}],
    [
        Mistake(
            lambda c, k: one_hot(c, c.max() + 1),
            "the labels {labels} need {n_classes} columns. Do you take the width from the largest "
            "label, when a class may be absent?",
        ),
        Mistake(
            lambda c, k: c[:, None] == np.unique(c),
            "you make a column only for the classes that appear. What is `n_classes` for?",
        ),
        Mistake(
            lambda c, k: one_hot(c, k).T,
            "your table is on its side. Should a label get a row or a column?",
        ),
        Mistake(
            lambda c, k: np.eye(k)[c - 1],
            "each 1 is a column too far left. The classes are numbered from 0.",
        ),
        Mistake(
            lambda c, k: np.tile(one_hot(c, k).max(axis=0), (len(c), 1)),
            "you fill whole columns with 1. An index of `[:, labels]` means every row: how can "
            "you pair each row with its own label?",
        ),
    ],
)

CROSS_ENTROPY = Exercise(
    "cross_entropy",
    cross_entropy,
    [*PLAIN, *PENALISED, EXTREME],
    [
        Mistake(
            lambda t, X, Y, l2=0: len(X) * cross_entropy(t, X, Y) + l2_penalty(t, l2),
            SUMMED.format(what="loss"),
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy(t, X, Y) / Y.shape[1] + l2_penalty(t, l2),
            "your loss is {Y.shape[1]} times too small, and there are {Y.shape[1]} classes: do "
            "you average over the whole table, and not just its rows?",
        ),
        Mistake(
            lambda t, X, Y, l2=0: l2_penalty(t, l2) - cross_entropy(t, X, Y),
            "your loss is negative. What sign has the log of a probability?",
        ),
        Mistake(lambda t, X, Y, l2=0: cross_entropy(t, X, Y), NO_PENALTY),
        Mistake(lambda t, X, Y, l2=0: cross_entropy(t, X, Y) + l2 / 2 * np.sum(t**2), BIAS),
        Mistake(lambda t, X, Y, l2=0: cross_entropy(t, X, Y) + l2_penalty(t.T, l2), SPARED_COLUMN),
        Mistake(lambda t, X, Y, l2=0: cross_entropy(t, X, Y) - l2_penalty(t, l2), REWARD),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy(t, X, Y, 2 * l2),
            "your penalty is twice too large. Look for the half in its formula.",
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy(t, X, Y, l2 / len(X)),
            AVERAGED,
        ),
        Mistake(
            lambda t, X, Y, l2=0: l2_penalty(t, l2) - np.sum(Y * np.log(softmax(X @ t))) / len(X),
            "right, until the scores are so far apart that you get NaN or infinity. Shift each "
            "row, and take the log of softmax on paper, not in the computer.",
            sign=lambda got, want: want > 100 and not np.isfinite(got),
        ),
        Mistake(
            lambda t, X, Y, l2=0: (
                l2_penalty(t, l2) - np.sum(Y * np.log(softmax(X @ t) + 1e-7)) / len(X)
            ),
            "a very wrong answer costs too little. Does a small number added to p, or a clip, "
            "put a ceiling on your loss? Take the log of softmax on paper.",
            sign=lambda got, want: want > 100 and got < 0.9 * want,
        ),
    ],
)

CROSS_ENTROPY_GRADIENT = Exercise(
    "cross_entropy_gradient",
    cross_entropy_gradient,
    [*PLAIN, *PENALISED, EXTREME],
    [
        Mistake(
            lambda t, X, Y, l2=0: X.T @ (softmax(X @ t) - Y) + l2_penalty_gradient(t, l2),
            SUMMED.format(what="gradient"),
        ),
        Mistake(
            lambda t, X, Y, l2=0: l2_penalty_gradient(t, l2) - cross_entropy_gradient(t, X, Y),
            FLIPPED,
        ),
        Mistake(
            lambda t, X, Y, l2=0: X.T @ (X @ t - Y) / len(X) + l2_penalty_gradient(t, l2),
            "you compare Y with the raw scores. What should the scores go through first?",
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y, l2).T,
            "your gradient is on its side. It must have theta's shape, {theta.shape}.",
        ),
        Mistake(lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y), NO_PENALTY),
        Mistake(lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y) + l2 * t, BIAS),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y) + l2_penalty_gradient(t.T, l2).T,
            SPARED_COLUMN,
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y) - l2_penalty_gradient(t, l2),
            REWARD,
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y, l2 / 2),
            "your penalty pulls half as hard as it should. Differentiate the square again.",
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y, 2 * l2),
            "your penalty pulls twice too hard. What does its half do to the 2 from the square?",
        ),
        Mistake(
            lambda t, X, Y, l2=0: cross_entropy_gradient(t, X, Y, l2 / len(X)),
            AVERAGED,
        ),
        Mistake(
            lambda t, X, Y, l2=0: (
                X.T @ (normalised(np.exp(X @ t)) - Y) / len(X) + l2_penalty_gradient(t, l2)
            ),
            OVERFLOW,
        ),
    ],
)


def weighted_gradient(theta: Array, X: Array, Y: Array, class_weights: Array) -> Array:
    return X.T @ ((Y @ class_weights)[:, None] * (softmax(X @ theta) - Y)) / len(X)


WEIGHTED_GRADIENT = Exercise(
    "weighted_gradient",
    weighted_gradient,
    [case | {"class_weights": np.abs(numbers(case["Y"].shape[1])) + 0.5} for case in PLAIN],
    [
        Mistake(
            lambda t, X, Y, w: len(X) * weighted_gradient(t, X, Y, w),
            SUMMED.format(what="gradient"),
        ),
        Mistake(lambda t, X, Y, w: -weighted_gradient(t, X, Y, w), FLIPPED),
        Mistake(lambda t, X, Y, w: weighted_gradient(t, X, Y, w) * len(X) / len(t), BY_COLUMNS),
        Mistake(
            lambda t, X, Y, w: cross_entropy_gradient(t, X, Y) * w,
            "you weight each column of P - Y. A row's true class decides the weight of that "
            "whole row.",
        ),
        Mistake(
            lambda t, X, Y, w: X.T @ (softmax(X @ t) - Y * w) / len(X),
            "you weight Y but not P. The weight multiplies the row's whole loss.",
        ),
        Mistake(
            lambda t, X, Y, w: weighted_gradient(t, X, Y, w) / np.mean(Y @ w),
            "you divide by the total weight. That is reasonable, but this loss divides by m.",
        ),
    ],
)
