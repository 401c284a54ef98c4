import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets
from sklearn.preprocessing import StandardScaler

from helpers import add_bias, data, one_hot, original_units, split_rows, standardize
from helpers.data import noisy_line, sorted_points


@pytest.mark.parametrize(
    ("points", "line"), [(sorted_points, (-2.347368, 1.533083)), (noisy_line, (5.846371, 1.855957))]
)
def test_the_tutorials_points_give_the_known_lines(points, line):
    x, y = points()
    assert np.linalg.lstsq(add_bias(x), y)[0] == pytest.approx(line, abs=1e-6)


def test_the_data_sets_are_those_of_scikit_learn():
    iris, wine, digits = datasets.load_iris(), datasets.load_wine(), datasets.load_digits()
    diabetes = datasets.load_diabetes(scaled=False)
    for ours, theirs in [
        (data.iris_flowers(), (iris.data, iris.target)),
        (data.iris_petals(), (iris.data[:, 2:], iris.target)),
        (data.wine_samples(), (wine.data, wine.target)),
        (data.digit_images(), (digits.data / 16, digits.target)),
        (data.diabetes_patients(), (diabetes.data, diabetes.target)),
    ]:
        np.testing.assert_array_equal(ours[0], theirs[0], strict=True)
        np.testing.assert_array_equal(ours[1], theirs[1], strict=True)
    assert list(data.IRIS_FEATURES) == iris.feature_names
    assert list(data.SPECIES) == iris.target_names.tolist()
    assert list(data.DIABETES_FEATURES) == diabetes.feature_names


@pytest.mark.parametrize(("m", "noise", "seed"), [(1400, 0.15, 0), (7, 0.0, 3)])
def test_the_moons_are_those_of_scikit_learn(m, noise, seed):
    points, labels = datasets.make_moons(m, noise=noise, random_state=seed)
    assert data.two_moons(m, noise, seed)[0] == pytest.approx(points, abs=1e-15)
    assert data.two_moons(m, noise, seed)[1].tolist() == labels.tolist()


def test_loading_data_does_not_wait_for_scikit_learn():
    code = "import sys, helpers; helpers.data.iris_petals(); print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize("stratified", [False, True])
@pytest.mark.parametrize("shares", [(0.2, 0.2), (0, 0.29), (0.3, 0), (0, 0)])
def test_parts_have_their_sizes_and_never_overlap(rng, shares, stratified):
    parts = split_rows(100, rng, *shares, stratify=rng.integers(0, 4, 100) if stratified else None)
    assert [len(part) for part in parts[1:]] == [round(100 * share) for share in shares]
    assert sorted(np.concatenate(parts)) == list(range(100))


@pytest.mark.parametrize(("m", "sizes"), [(9, [5, 2, 2]), (11, [7, 2, 2]), (14, [8, 3, 3])])
def test_a_share_is_rounded_to_the_nearest_row(m, sizes):
    assert [len(part) for part in split_rows(m, np.random.default_rng(0))] == sizes


def test_stratifying_keeps_each_class_share(rng):
    labels = rng.permutation(["a"] * 70 + ["b"] * 20 + ["c"] * 10)
    parts = split_rows(100, rng, stratify=labels)
    counts = [np.unique(labels[part], return_counts=True)[1].tolist() for part in parts]
    assert counts == [[42, 12, 6], [14, 4, 2], [14, 4, 2]]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"test": -0.1}, "test=-0.1"),
        ({"test": 0.5, "validation": 0.5}, "none of the 10 rows"),
        ({"stratify": [0, 1]}, r"\(2,\)"),
    ],
)
def test_impossible_splits_are_explained(settings, cause):
    with pytest.raises(ValueError, match=cause):
        split_rows(10, np.random.default_rng(0), **settings)


def test_many_small_classes_do_not_crowd_out_a_large_one(rng):
    labels = np.array([0] * 70 + [*range(1, 11)] * 3)
    for part in split_rows(100, rng, 0.1, 0.1, stratify=labels)[1:]:
        assert 6 <= np.sum(labels[part] == 0) <= 8


def test_a_class_of_one_row_goes_to_training(rng):
    assert 0 in split_rows(20, rng, stratify=["rare"] + ["common"] * 19)[0]


def test_one_hot_has_a_column_for_an_absent_class():
    assert one_hot([0, 1], 3).tolist() == [[1, 0, 0], [0, 1, 0]]
    assert one_hot([], 3).shape == (0, 3)


@pytest.mark.parametrize("label", [-1, 3, 1.5, np.nan, "setosa"])
def test_one_hot_names_a_stray_label(label):
    with pytest.raises(ValueError, match=f"label '?{label}"):
        one_hot([label], 3)


def test_standardize_matches_scikit_learn(rng):
    training, new = rng.normal(5, 3, (20, 3)), rng.normal(size=(4, 3))
    assert standardize(new, training) == pytest.approx(
        StandardScaler().fit(training).transform(new)
    )


@pytest.mark.parametrize("column", [[0.1] * 7, [1e30 / 3] * 7, [0.3, 0.1 + 0.2], [0.3, 90.3 - 90]])
def test_a_constant_column_becomes_zero(column):
    assert standardize(column, column) == pytest.approx(0, abs=1e-13)


@pytest.mark.parametrize("shape", [(4,), (4, 3), (4, 5)])
def test_original_units_make_the_same_predictions(rng, shape):
    features, theta = rng.normal(50, 9, (10, 3)), rng.normal(size=shape)
    expected = add_bias(standardize(features, features)) @ theta
    assert add_bias(features) @ original_units(theta, features) == pytest.approx(expected)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_units_are_not_taken_for_constant(unit):
    assert standardize([unit, 3 * unit], [unit, 3 * unit]) == pytest.approx([-1, 1])


def test_a_column_and_a_flat_array_are_not_broadcast():
    with pytest.raises(ValueError, match=r"\(3,\).*\(3, 1\)"):
        standardize(np.ones(3), np.ones((3, 1)))


def test_a_small_change_on_a_huge_offset_is_not_taken_for_rounding():
    ticks = [1.7e12, 1.7e12 + 4]
    assert standardize(ticks, ticks) == pytest.approx([-1, 1])


def test_a_stack_of_images_is_standardised_pixel_by_pixel(rng):
    images = rng.normal(size=(5, 3, 4))
    assert standardize(images, images) == pytest.approx((images - images.mean(0)) / images.std(0))
