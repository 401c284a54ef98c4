import matplotlib.pyplot as plt
import pytest

from helpers import plots


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def words():
    """Where each text of the current figure stands."""
    return {text.get_text(): text.xy for text in plt.gca().texts if text.get_text()}


def arrows():
    """The start, the end and the bend of each arrow."""
    drawn = [text for text in plt.gca().texts if text.arrow_patch]
    return [(a.xyann, a.xy, a.arrow_patch.get_connectionstyle().rad) for a in drawn]


def test_each_node_has_its_own_value_and_derivative_and_an_arrow_from_each_input():
    plots.graph({"p = w × x": ["w", "x"]}, {"w": 2, "x": 3, "p": 6}, {"w": 3, "x": 2, "p": 1})
    at = words()
    assert at["w"] == at["2"] == at["← 3"] != at["x"] == at["3"] == at["← 2"]
    assert arrows() == [(at["w"], at["p = w × x"], 0), (at["x"], at["p = w × x"], 0)]


def test_a_value_that_is_used_twice_has_one_box_and_arrows_that_can_all_be_seen():
    plots.graph({"s = w × w": ["w", "w"], "L = s + w": ["s", "w"]}, {"w": 2, "s": 4, "L": 6})
    at = words()
    from_w = [arrow for arrow in arrows() if arrow[0] == at["w"]]
    assert len(set(from_w)) == 3 and all(bend != 0 for _start, _end, bend in from_w)


def test_no_two_nodes_share_a_place_and_all_are_in_view():
    steps = {"p = a + b + c": ["a", "b", "c"], "q = p d e f": ["p", "d", "e", "f"]}
    plots.graph(steps, dict.fromkeys("abcdefpq", 1))
    places = [words()[name] for name in [*"abcdef", *steps]]
    low, high = plt.gca().get_ylim()
    assert len(set(places)) == 8 and all(low < height < high for _column, height in places)


def test_a_name_is_not_read_as_mathematics():
    plots.graph({"p = $a_ + $b": ["$a_", "$b"]}, {"$a_": 1, "$b": 2, "p": 3})
    plt.gcf().canvas.draw()
    assert r"p = \$a_ + \$b" in words()


def test_shapes_draws_a_square_for_each_entry_from_left_to_right():
    plots.shapes(("A", "m", "n"), "@", ("B", "n", "k"), sizes={"m": 4, "n": 3, "k": 2})
    at = words()
    assert len({square.get_xy() for square in plt.gca().patches}) == 4 * 3 + 3 * 2
    assert at["4 m"][0] < at["A"][0] < at["@"][0] < at["B"][0] == at["2 k"][0]


@pytest.mark.parametrize(("sizes", "weights"), [((2, 8, 2), [16, 16]), ((3, 40, 5), [120, 200])])
def test_a_network_shows_every_unit_and_every_weight(sizes, weights):
    plots.network(sizes)
    first, second, *layers = plt.gca().collections
    assert [len(first.get_segments()), len(second.get_segments())] == weights
    assert tuple(len(layer.get_offsets()) for layer in layers) == sizes
    assert f"W1: {sizes[0]} × {sizes[1]}" in words()


def test_a_huge_network_is_refused():
    with pytest.raises(ValueError, match="too many to draw"):
        plots.network([784, 1000, 10])
