"""The course's name for a NumPy array, and the checks that many functions share."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]

# Pairs of a gradient and its formula without the checks on its input. `descend` calls the first
# once, and the second for every update.
UNCHECKED: list[tuple[Callable, Callable]] = []


def require_count(name: str, value: object, least: int = 1) -> None:
    """Raise unless `value` is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def finite(name: str, values: ArrayLike) -> Array:
    """`values` as floats, or an error that says where the first NaN or infinity is."""
    array = np.asarray(values, dtype=float)
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name}{where} is {array[tuple(where)]}; every value must be finite.")
    return array
