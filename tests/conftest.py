import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

matplotlib.use("agg")


@pytest.fixture(params=range(8))
def rng(request):
    """A test that takes `rng` is a property test: it runs once for each seed."""
    return np.random.default_rng(request.param)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")
