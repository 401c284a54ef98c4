"""What lesson 04 says must hold for other settings too."""

import numpy as np
import pytest

pytestmark = pytest.mark.ci
MODEL = "load_iris()", "np.split(", "def one_hot", "softmax(logits", "def cross_entropy"


def edited(lesson, old, new):
    softmax = lesson("04")
    cell = softmax.cell(old)
    cell.source = cell.source.replace(old, new)
    return softmax


@pytest.mark.parametrize("seed", [1000, 1, 2, 3])
def test_the_chosen_learning_rate_is_the_highest_smooth_one_on_other_splits(lesson, seed):
    softmax = edited(lesson, "RandomState(1000)", f"RandomState({seed})")
    names = softmax.run(*MODEL, "rates = [", "learning_rate = ", "predicted = ")
    ends = {}
    for rate in names["rates"]:
        losses = names["descend"](*names["problem"], learning_rate=rate, max_epochs=60).losses
        assert losses[0] == pytest.approx(np.log(3))
        if np.all(np.diff(losses) < 0):
            ends[rate] = losses[-1]
    assert min(ends, key=ends.get) == max(ends) == names["learning_rate"] < max(names["rates"])
    wrong = ~names["correct"]
    assert {*names["labels"][wrong], *names["predicted"][wrong]} == {1, 2}  # never setosa


def test_other_features_keep_their_own_names_and_pass_the_gradient_check(lesson, capsys):
    names = edited(lesson, "columns = [2, 3]", "columns = [0, 1]").run(*MODEL, "X_all = ")
    assert names["names"] == ["sepal length (cm)", "sepal width (cm)"]
    assert capsys.readouterr().out.count("True") == 3


@pytest.mark.parametrize("strength", [0.03, 1])
def test_scikit_learn_agrees_at_other_strengths(lesson, strength):
    softmax = edited(lesson, "strength, flower = 0.1", f"strength, flower = {strength}")
    names = softmax.run(*MODEL, "rates = [", "learning_rate = ", "strength, flower =")
    ours = names["softmax"](names["X"] @ names["ours"].theta)
    assert np.allclose(ours, names["theirs"].predict_proba(names["petals"]), atol=2e-3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[90, 120]", "[150, 150]", "both need some flowers"),
        ("strength, flower = 0.1", "strength, flower = 0", "strength above 0"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_in_words(lesson, old, new, message):
    with pytest.raises(RuntimeError, match=message):
        edited(lesson, old, new).run(*MODEL, "strength, flower =")
