"""Lets a node of `autodiff.py` be written like an array, and refuses what it cannot follow.

There is no calculus here.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import getitem
from typing import Any, NoReturn

import numpy as np

from helpers._checks import Array
from helpers._course import _

OPERATIONS: dict[Callable, Callable] = {}  # NumPy's function -> ours; autodiff.py fills it in


class Constant:
    """A number or an array that is combined with a node."""

    def __init__(self, value: Any) -> None:
        self.value = floats(value)


class ArraySyntax(np.lib.mixins.NDArrayOperatorsMixin):
    """NumPy sends `a + b`, `np.exp(a)` and their like to `__array_ufunc__`."""

    value: Array

    def __array_ufunc__(self, function: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if function not in OPERATIONS or method != "__call__":
            raise TypeError(cannot_follow(function.__name__))
        if options and not self._is_running_total(options):
            raise TypeError(cannot_follow(_("an array that is changed in place; write a = a + b")))
        return OPERATIONS[function](*map(as_input, inputs))

    def _is_running_total(self, options: dict) -> bool:
        """Is this `total += x` for one number? In NumPy too, that makes a new number."""
        return self.ndim == 0 and options.keys() == {"out"} and options["out"][0] is self

    def __array_function__(self, function: Any, _types: Any, inputs: tuple, options: dict) -> Any:
        if function not in (np.sum, np.mean, np.max):
            raise TypeError(cannot_follow(f"np.{function.__name__}"))
        return OPERATIONS[function](*inputs, **options)

    # The commonest operators go straight to their operations, which is quicker than through NumPy.

    def __add__(self, other: Any) -> Any:
        return OPERATIONS[np.add](self, as_input(other))

    def __sub__(self, other: Any) -> Any:
        return OPERATIONS[np.subtract](self, as_input(other))

    def __mul__(self, other: Any) -> Any:
        return OPERATIONS[np.multiply](self, as_input(other))

    def __truediv__(self, other: Any) -> Any:
        return OPERATIONS[np.divide](self, as_input(other))

    def __pow__(self, other: Any) -> Any:
        return OPERATIONS[np.power](self, as_input(other))

    def __matmul__(self, other: Any) -> Any:
        return OPERATIONS[np.matmul](self, as_input(other))

    def __getitem__(self, index: Any) -> Any:
        return OPERATIONS[getitem](self, index)

    def reshape(self, *shape: Any) -> Any:
        return OPERATIONS[np.reshape](self, *shape)

    def sum(self, axis: Any = None, keepdims: bool = False) -> Any:
        return OPERATIONS[np.sum](self, axis, keepdims)

    def mean(self, axis: Any = None, keepdims: bool = False) -> Any:
        return OPERATIONS[np.mean](self, axis, keepdims)

    def max(self, axis: Any = None, keepdims: bool = False) -> Any:
        return OPERATIONS[np.max](self, axis, keepdims)

    @property
    def T(self) -> Any:
        return OPERATIONS[np.transpose](self)

    @property
    def shape(self) -> tuple:
        return self.value.shape

    @property
    def ndim(self) -> int:
        return self.value.ndim

    @property
    def size(self) -> int:
        return self.value.size

    def __len__(self) -> int:
        return len(self.value)

    def __iter__(self) -> Iterator:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return f"Node({self.value})"

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(cannot_follow(f".{name}"))

    def _refuse(self, *_arguments: Any, **_options: Any) -> NoReturn:
        what = _(
            "a value that is tested, overwritten, put in a list or an array, or made a plain "
            "number, as helpers.half_mse does"
        )
        raise TypeError(cannot_follow(what))

    __array__ = __float__ = __int__ = __bool__ = __setitem__ = _refuse


def as_input(x: Any) -> ArraySyntax | Constant:
    return x if isinstance(x, ArraySyntax) else Constant(x)


def floats(x: Any) -> Array:
    """A copy, which later changes to `x` cannot reach."""
    array = np.asarray(x)
    if array.dtype.kind not in "biuf":
        raise TypeError(_("grad needs real numbers, not {value}.").format(value=repr(x)[:80]))
    return array.astype(float)


def check_one_number(result: Any) -> None:
    value = result.value if isinstance(result, ArraySyntax) else floats(result)
    if value.size != 1:
        message = _("f must return one number of its own, but gave shape {shape}.")
        raise ValueError(message.format(shape=value.shape))


def check_one_source(nodes: Sequence[Any], parameters: ArraySyntax) -> None:
    """A graph has only one node with no inputs, unless two calls of `grad` have been mixed."""
    for node in nodes:
        if not node.inputs and node is not parameters:
            raise TypeError(cannot_follow(_("a value from another call of grad")))


def cannot_follow(what: str) -> str:
    return _(
        "grad cannot follow {what}. It knows + - * / @ **, indexing, .T, .reshape, .sum, .mean, "
        ".max, exp, log, tanh, relu and logsumexp."
    ).format(what=what)
