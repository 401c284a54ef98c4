"""Reading a student's code, and making a function from an edited copy of it."""

import ast
import inspect
import linecache
import warnings
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache

import numpy as np

from gd_course.checking.calling import is_students

Lines = list[str]
INDENT = "    "


def source(function: Callable) -> Lines:
    """The code of a function and of its neighbours that it calls. Empty if it cannot be found."""
    lines = _definition(function)
    for name in outside_names(lines):
        helper = function.__globals__.get(name)
        if inspect.isfunction(helper) and helper.__globals__ is function.__globals__:
            if helper is not function and helper.__name__ == name:
                lines = lines + _definition(helper)
    return lines


def rebuilt(function: Callable, lines: Lines) -> Callable | None:
    """`function` as it would be with this code, or None if the code makes no sense."""
    try:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        namespace = function.__globals__ | dict(zip(function.__code__.co_freevars, cells))
        namespace.setdefault("np", np)  # some edits use it
        with warnings.catch_warnings(action="ignore"):
            exec("\n".join(lines), namespace)
    except Exception:
        return None
    return namespace[_name(function)]


def own_names(lines: Lines) -> list[str]:
    """The names of the arguments, and of the variables that the code sets."""
    nodes = list(ast.walk(ast.parse("\n".join(lines))))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return list(dict.fromkeys(names))


def outside_names(lines: Lines) -> list[str]:
    """The names that the code uses but does not set."""
    names = {
        node.id for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.Name)
    }
    return sorted(names - set(own_names(lines)))


def _definition(function: Callable) -> Lines:
    """A plain `def`, with one statement on each line, and no annotations or docstring."""
    if not inspect.isfunction(function) or not is_students(function.__globals__):
        return []
    code = function.__code__
    nodes = _functions("".join(linecache.getlines(code.co_filename, function.__globals__)))
    found = [node for node in nodes if _first_line(node) == code.co_firstlineno]
    if len(found) != 1:
        return []
    node = deepcopy(found[0])
    for argument in node.args.args:
        argument.annotation = None
    if isinstance(node, ast.Lambda):
        body = [f"return {ast.unparse(node.body)}"]
    else:
        statements = node.body[1:] if ast.get_docstring(node) else node.body
        body = "\n".join(map(ast.unparse, statements)).splitlines()
    header = f"def {_name(function)}({ast.unparse(node.args)}):"
    return [header, *(INDENT + line for line in body if line)] if body else []


@lru_cache(maxsize=8)
def _functions(text: str) -> list[ast.FunctionDef | ast.Lambda]:
    try:
        nodes = ast.walk(ast.parse(text))
    except SyntaxError:
        return []
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]


def _first_line(node: ast.FunctionDef | ast.Lambda) -> int:
    """Python counts a function from its first decorator."""
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _name(function: Callable) -> str:
    return function.__code__.co_name.replace("<lambda>", "_answer")
