"""Reading a student's code, and making a function from an edited copy of it."""

import ast
import inspect
import linecache
import re
import textwrap
import warnings
from collections.abc import Callable
from copy import deepcopy

import numpy as np

from gd_course.checking.sealed import Globals, Seal
from gd_course.checking.tracing import is_students

Lines = list[str]
INDENT = "    "
VARIABLE = r"(?<!\.)\b{}\b"  # and not an attribute of the same name


def source(function: Callable) -> tuple[Lines, Lines]:
    """The code of a function and of its neighbours that it calls. Empty if it cannot be found.

    It comes with one statement on each line, and then with each statement as it was typed.
    """
    lines, typed = _definition(function)
    for name in outside_names(lines):
        helper = function.__globals__.get(name)
        if inspect.isfunction(helper) and helper.__globals__ is function.__globals__:
            if helper is not function and helper.__name__ == name:
                more_lines, more_typed = _definition(helper)
                lines, typed = lines + more_lines, typed + more_typed
    return lines, typed


def rebuilt(function: Callable, lines: Lines, seal: Seal) -> Callable | None:
    """A sealed `function` with this code, or None if the code makes no sense."""
    try:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        enclosed = dict(zip(function.__code__.co_freevars, cells))
        namespace = Globals(seal, {"np": np} | function.__globals__ | enclosed)  # edits use np
        with warnings.catch_warnings(action="ignore"):
            exec(seal.checked(compile("\n".join(lines), "<edited>", "exec")), namespace)
    except Exception:
        return None
    return namespace[_name(function)]


def argument_names(lines: Lines) -> list[str]:
    return [node.arg for node in ast.walk(ast.parse(lines[0] + " pass")) if type(node) is ast.arg]


def mentions(lines: Lines, name: str) -> bool:
    return any(re.search(VARIABLE.format(name), line) for line in lines)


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


def _definition(function: Callable) -> tuple[Lines, Lines]:
    """A plain `def`, with no annotations on its arguments, and no docstring."""
    if not inspect.isfunction(function) or not is_students(function.__globals__):
        return [], []
    code = function.__code__
    text = linecache.getlines(code.co_filename, function.__globals__)
    found = [node for node in _functions("".join(text)) if _first_line(node) == code.co_firstlineno]
    if len(found) != 1:
        return [], []
    node = deepcopy(found[0])
    for argument in node.args.args:
        argument.annotation = None
    if isinstance(node, ast.Lambda):
        body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
    else:
        body = node.body[1:] if ast.get_docstring(node) and node.body[1:] else node.body
    lines = [f"def {_name(function)}({ast.unparse(node.args)}):"]
    lines += [INDENT + line for part in body for line in ast.unparse(part).splitlines() if line]
    typed = [text[node.lineno - 1].strip(), *[""] * len(lines[1:])]
    for new, old in zip(_statements(ast.parse("\n".join(lines)).body)[1:], _statements(body)):
        last = max(old.lineno, old.body[0].lineno - 1) if hasattr(old, "body") else old.end_lineno
        typed[new.lineno - 1] = textwrap.dedent("".join(text[old.lineno - 1 : last])).strip()
    return lines, typed


def _statements(body: list[ast.stmt]) -> list[ast.stmt]:
    """These statements and all those inside them, from the top down."""
    nodes = [node for part in body for node in ast.walk(part) if isinstance(node, ast.stmt)]
    return sorted(nodes, key=lambda node: (node.lineno, node.col_offset))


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
