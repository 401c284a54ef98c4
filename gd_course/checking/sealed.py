"""A copy of a student's function that can compute, and can do nothing else.

Code has an effect only through something that it can reach. The copy reaches its own copies of
the notebook's data and functions, and the libraries of mathematics. All else is refused it.
"""

import builtins
import random
import sys
from copy import deepcopy
from functools import cache, partial
from inspect import unwrap
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NoReturn

import numpy as np

MATHEMATICS = """numpy numpy.linalg scipy.special scipy.linalg math statistics fractions itertools
    functools operator collections copy helpers.models helpers.updates helpers.data
    helpers.descent helpers.autodiff""".split()
# What those libraries hold that uses a file, a setting or the global generator.
EFFECTS = """save savez savez_compressed savetxt memmap load loadtxt genfromtxt fromfile fromregex
    seterr seterrcall setbufsize set_printoptions printoptions test NormalDist""".split()
BUILT_IN = """abs all any bool callable complex dict divmod enumerate filter float format frozenset
    hasattr int isinstance iter len list map max min next pow range repr reversed round set slice
    sorted str sum tuple type zip""".split()
CONSTANTS = (type(None), bool, int, float, complex, str, bytes, range, np.bool_)
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
HARMLESS = set(map(id, [*map(vars(builtins).get, BUILT_IN), np.random.default_rng, *GENERATORS]))


class Seal:
    """Makes copies, and notes whether any of them has asked for something that it may not have."""

    def __init__(self) -> None:
        self.refused = False
        self.copies: dict[int, tuple[Any, Any]] = {}  # two names for one list stay so

    def copy(self, value: Any) -> Any:
        """What a sealed function gets in place of `value`."""
        if id(value) not in self.copies:
            self.copies[id(value)] = value, self._new_copy(value)
        return self.copies[id(value)][1]

    def _new_copy(self, value: Any) -> Any:
        kind = type(value)
        if kind in CONSTANTS or issubclass(kind, np.number):
            return value
        if kind in (list, tuple, set):
            return kind(map(self.copy, value))
        if kind is dict:
            return {self.copy(key): self.copy(entry) for key, entry in value.items()}
        if kind in GENERATORS or (kind is np.ndarray and not value.dtype.hasobject):
            return deepcopy(value)
        if issubclass(kind, ModuleType):
            return _Module(self, value)
        return self._tool(value)

    def _tool(self, value: Any) -> Any:
        kind = type(value)
        if value is print or (kind is FunctionType and unwrap(value) is print):  # see shown.py
            return lambda *values, **options: None
        if _only_computes(value):
            return value
        if kind is FunctionType:
            return self._function(value)
        if kind is partial:
            return partial(*self.copy([value.func, *value.args]), **self.copy(value.keywords))
        if kind in (MethodType, BuiltinMethodType) and type(value.__self__) in GENERATORS:
            return getattr(self.copy(value.__self__), value.__name__)  # such as np.random.shuffle
        self.refuse()

    def _function(self, function: FunctionType) -> FunctionType:
        code = self.checked(function.__code__)
        if id(function.__globals__) not in self.copies:
            variables = function.__globals__
            self.copies[id(variables)] = variables, Globals(self, variables)
        cells = tuple(CellType() for _ in function.__closure__ or ())
        copy = FunctionType(code, self.copy(function.__globals__), closure=cells)
        self.copies[id(function)] = function, copy  # it may refer to itself
        for cell, original in zip(cells, function.__closure__ or ()):
            cell.cell_contents = self.copy(original.cell_contents)
        for name in ("__defaults__", "__kwdefaults__", "__dict__"):
            setattr(copy, name, self.copy(getattr(function, name)))
        return copy

    def checked(self, code: CodeType) -> CodeType:
        """Any array can reach a file, as in `a.tofile(path)`, so that is refused by its name."""
        if "tofile" in code.co_names or "dump" in code.co_names:
            self.refuse()
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self.checked(constant)
        return code

    def module(self, name: str, _globals: Any, _locals: Any, names: Any, level: int) -> Any:
        """What `import` gives. Nothing new is loaded."""
        if level or name not in sys.modules:
            self.refuse()
        return self.copy(sys.modules[name if names else name.partition(".")[0]])

    def refuse(self) -> NoReturn:
        self.refused = True
        raise PermissionError


class Globals(dict):
    """A sealed function's global variables. Each is copied when it is first used."""

    def __init__(self, seal: Seal, variables: dict[str, Any]) -> None:
        super().__init__({name: variables.get(name) for name in ("__name__", "__file__")})
        self["__builtins__"] = {"__import__": seal.module}
        self.seal, self.variables = seal, variables

    def __missing__(self, name: str) -> Any:
        home = self.variables if name in self.variables else vars(builtins)
        self[name] = self.seal.copy(home[name])
        return self[name]


class _Module:
    """Stands for a module. Each of its members is copied when it is first used."""

    def __init__(self, seal: Seal, module: ModuleType) -> None:
        self._seal, self._members = seal, vars(module)

    def __getattr__(self, name: str) -> Any:
        if name not in self._members:
            self._seal.refuse()
        setattr(self, name, self._seal.copy(self._members[name]))
        return getattr(self, name)


def _only_computes(value: Any) -> bool:
    if type(value) is type and value.__module__ == "builtins" and issubclass(value, Exception):
        return True
    for name in sys.modules.keys() & MATHEMATICS:
        if id(value) in _members(name):
            return True
    return id(value) in HARMLESS


@cache
def _members(module: str) -> dict[int, Any]:
    members = vars(sys.modules[module]).items()
    return {id(value): value for name, value in members if name[0] != "_" and name not in EFFECTS}
