"""What a function's code refers to: its arguments, the notebook's variables, other functions."""

import dis
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any


def is_students(module: str | None) -> bool:
    """Is this the name of the notebook, or of a student's own file, and not of a library?"""
    package = str(module).partition(".")[0]
    if package == "__main__":
        return True
    installed = "-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
    return not installed and package not in {"helpers", "gd_course", *sys.stdlib_module_names}


def unused_arguments(function: Callable) -> dict[int, str]:
    """The position and the name of each argument that the code never mentions."""
    if not inspect.isfunction(function):
        return {}
    code = function.__code__
    mentioned = {name for step in _instructions(code) for name in step.argrepr.split(", ")}
    arguments = code.co_varnames[: code.co_argcount]
    return {position: name for position, name in enumerate(arguments) if name not in mentioned}


def global_variables(function: Callable) -> dict[str, Any]:
    """The names and values that the code takes from its notebook or file."""
    if not inspect.isfunction(function):
        return {}
    steps = _instructions(function.__code__)
    names = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def forbidden_name(value: Any, forbidden: Sequence[Callable], seen: set[int]) -> str:
    """The ready-made function, as the student knows it, through which `value` uses one of these.

    The search follows the student's own code and `helpers`, but goes into no other library.
    """
    if id(value) in seen:
        return ""
    seen.add(id(value))
    name = str(getattr(value, "__qualname__", type(value).__name__)).partition(".")[0]
    if any(value is function for function in forbidden):
        return name
    module = str(getattr(value, "__module__", "builtins"))
    in_helpers = module.partition(".")[0] == "helpers"
    if in_helpers or is_students(module) or isinstance(value, partial):
        for part in _parts(value):
            if found := forbidden_name(part, forbidden, seen):
                return name if in_helpers else found
    return ""


def _parts(value: Any) -> list[Any]:
    """What a call of `value` may call in turn."""
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if inspect.ismethod(value):
        return [type(value.__self__), value.__func__]
    if inspect.isclass(value):
        return [*value.__bases__, *vars(value).values()]
    if inspect.isfunction(value):
        return _values_named_in(value)
    return [type(value), getattr(value, "__wrapped__", None)]


def _values_named_in(function: FunctionType) -> list[Any]:
    known = global_variables(function)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # the variable has no value yet
            known[name] = cell.cell_contents
    values, imported = [*known.values(), *(function.__defaults__ or ())], []
    for before, step in pairwise(_instructions(function.__code__)):
        if step.opname == "IMPORT_NAME":
            imported.append(sys.modules.get(step.argval))
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):  # as in `helpers.softmax`
            for module in filter(inspect.ismodule, [known.get(before.argval), *imported]):
                known[step.argval] = getattr(module, step.argval, None)
                values.append(known[step.argval])
    return values


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of a function, and of the functions and comprehensions inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
