"""Small edits to a function's code. Each gives the line that it touches, and the new lines.

The code has been through `ast.unparse`, so it has one statement on each line, and even spacing.
"""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import permutations

from gd_course.checking.source import (
    INDENT,
    VARIABLE,
    Lines,
    argument_names,
    mentions,
    outside_names,
    own_names,
)

Edits = Iterator[tuple[int, Lines]]
Edit = Callable[[Lines], Edits]
LOOP = r" *(for|while) "
ASSIGNMENT = r" *\w+(, \w+)* = "


def replacing(pattern: str, *replacements: str) -> Edit:
    """Replace one match of a regular expression, or all of them."""

    def edits(lines: Lines) -> Edits:
        found = [(i, match) for i, line in enumerate(lines) for match in re.finditer(pattern, line)]
        for new in replacements:
            for i, match in found:
                before, after = lines[i][: match.start()], lines[i][match.end() :]
                yield i, _with(lines, i, before + match.expand(new) + after)
            if len(found) > 1:
                yield found[0][0], [re.sub(pattern, new, line) for line in lines]

    return edits


def exchanging(*words: str) -> list[Edit]:
    """Put one of these words, or operators, in place of another."""
    return [
        replacing(rf"\b{old}\b" if old.isidentifier() else re.escape(old), new)
        for old, new in permutations(words, 2)
    ]


def wrapping(*templates: str) -> Edit:
    """Do one more thing to an expression, `{}`. Any `{name}` stands for each variable in turn."""

    def rewrite(node: ast.expr, names: list[str]) -> list[str]:
        if isinstance(node, ast.Constant):
            return []
        code = f"({ast.unparse(node)})"
        found = [template.format(code, name=name) for template in templates for name in names]
        return list(dict.fromkeys(found))

    return _rewriting(rewrite)


def _rewriting(rewrite: Callable[[ast.expr, list[str]], list[str]]) -> Edit:
    """`rewrite` is given each expression and the variables' names, and suggests new code.

    Where several lines could be mended, the innermost is the likeliest, so it comes first.
    """

    def edits(lines: Lines) -> Edits:
        nodes = list(ast.walk(ast.parse("\n".join(lines))))
        names = own_names(lines)
        callees = [node.func for node in nodes if isinstance(node, ast.Call)]
        values = [node for node in nodes if isinstance(node, ast.expr) and node not in callees]
        for node in sorted(values, key=lambda node: -_depth(lines[node.lineno - 1])):
            if ast.unparse(node) == "np":
                continue
            i, line = node.lineno - 1, lines[node.lineno - 1].encode()  # offsets count bytes
            before, after = line[: node.col_offset].decode(), line[node.end_col_offset :].decode()
            for code in rewrite(node, names):
                yield i, _with(lines, i, f"{before}({code}){after}")

    return edits


@_rewriting
def other_variable(node: ast.expr, names: list[str]) -> list[str]:
    """Use one variable in place of another."""
    return [name for name in names if name != node.id] if isinstance(node, ast.Name) else []


@_rewriting
def variable_for_number(node: ast.expr, names: list[str]) -> list[str]:
    """Use a variable in place of a number."""
    return names if isinstance(node, ast.Constant) else []


@_rewriting
def other_number(node: ast.expr, _names: list[str]) -> list[str]:
    """Change a whole number by 1, or move a decimal point."""
    match node:
        case ast.Constant(int(whole)):
            return [repr(whole + 1), repr(whole - 1)]
        case ast.Constant(float(number)) if number:
            return [repr(number * 10), repr(number / 10), repr(1 / number)]
    return []


def another_term(lines: Lines) -> Edits:
    """Multiply by a variable that a line does not use, divide by it, add it or subtract it."""
    for name in own_names(lines):
        for i, edited in wrapping(*[f"{{}} {operator} {name}" for operator in "*/+-"])(lines):
            if not mentions(lines[i].split(" = ")[-1:], name):
                yield i, edited


@_rewriting
def fewer_operations(node: ast.expr, _names: list[str]) -> list[str]:
    """Leave out an operator, a call or an option."""
    match node:
        case ast.BinOp(left, _, right):
            return [ast.unparse(left), ast.unparse(right)]
        case ast.Call(function, arguments, [*others, _]):
            return [ast.unparse(ast.Call(function, arguments, others))]
        case ast.Call(ast.Attribute(inner), []) | ast.Call(_, [inner, *_]):
            return [ast.unparse(inner)]
    return []


@_rewriting
def other_order(node: ast.expr, _names: list[str]) -> list[str]:
    """Turn `a / b` into `b / a`, or `f(a, b)` into `f(b, a)`."""
    match node:
        case ast.BinOp(left, operator, right):
            return [ast.unparse(ast.BinOp(right, operator, left))]
        case ast.Call(function, [first, second, *rest], keywords):
            return [ast.unparse(ast.Call(function, [second, first, *rest], keywords))]
    return []


@_rewriting
def other_brackets(node: ast.expr, _names: list[str]) -> list[str]:
    """Turn `a - b / c` into `(a - b) / c`, or the other way."""
    found = []
    if isinstance(node, ast.BinOp) and isinstance(inner := node.right, ast.BinOp):
        found.append(ast.BinOp(ast.BinOp(node.left, node.op, inner.left), inner.op, inner.right))
    if isinstance(node, ast.BinOp) and isinstance(inner := node.left, ast.BinOp):
        found.append(ast.BinOp(inner.left, inner.op, ast.BinOp(inner.right, node.op, node.right)))
    return [ast.unparse(tree) for tree in found]


def argument_for_outside_name(lines: Lines) -> Edits:
    """Use an argument wherever the code uses some name from outside."""
    for name in outside_names(lines):
        first = next((i for i, line in enumerate(lines) if mentions([line], name)), 0)
        for argument in argument_names(lines):
            yield first, _renamed(lines, name, argument)


def keeping_the_name(lines: Lines) -> Edits:
    """Where `new = old - step`, and its block never uses `new`, write `old` for it throughout."""
    for i, line in enumerate(lines):
        match = re.fullmatch(r" *(\w+) = (.+)", line)
        if not match or mentions(lines[i + 1 : _end(lines, i, _depth(line))], match[1]):
            continue
        for old in own_names(lines):
            if mentions([match[2]], old):
                yield i, _renamed(lines, match[1], old)


def dedenting(start: str) -> Edit:
    """Move a statement that begins with `start`, and the rest of its block, out of that block."""

    def edits(lines: Lines) -> Edits:
        for i, line in enumerate(lines):
            if _depth(line) > 1 and re.match(start, line.lstrip()):
                end = _end(lines, i, _depth(line))
                moved = [line.removeprefix(INDENT) for line in lines[i:end]]
                yield i, lines[:i] + moved + lines[end:]

    return edits


def indenting(lines: Lines) -> Edits:
    """Move the statements that follow a block into it."""
    for i in range(1, len(lines)):
        if 0 < _depth(lines[i]) < _depth(lines[i - 1]):
            for end in range(i + 1, _end(lines, i, _depth(lines[i])) + 1):
                yield i, lines[:i] + [INDENT + line for line in lines[i:end]] + lines[end:]


def before_the_loop(lines: Lines) -> Edits:
    """Move an assignment from inside a loop to just before it."""
    for loop, end in _loops(lines):
        for i in range(loop + 1, end):
            if re.match(ASSIGNMENT, lines[i]):
                moved = INDENT * _depth(lines[loop]) + lines[i].lstrip()
                yield i, [*lines[:loop], moved, *lines[loop:i], *lines[i + 1 :]]


def again_in_the_loop(lines: Lines) -> Edits:
    """Repeat an assignment from before a loop somewhere inside it."""
    for i, line in enumerate(lines):
        if re.match(ASSIGNMENT, line):
            yield from ((i, edited) for edited in _inserted(lines, line.lstrip(), after=i))


def counting(lines: Lines) -> Edits:
    """Add 1, somewhere in a loop, to a variable that starts at 0 or 1."""
    for i, line in enumerate(lines):
        if match := re.fullmatch(r" *(\w+) = [01]", line):
            yield from ((i, edited) for edited in _inserted(lines, f"{match[1]} += 1", after=i))


def breaking(lines: Lines) -> Edits:
    """End an `if` with `break`."""
    for i, line in enumerate(lines):
        if line.lstrip().startswith("if "):
            end = _end(lines, i, _depth(line) + 1)
            yield i, [*lines[:end], INDENT * (_depth(line) + 1) + "break", *lines[end:]]


def reordering(lines: Lines) -> Edits:
    """Move a statement down, past others in its block."""
    for i, line in enumerate(lines):
        depth = _depth(line)
        middle = end = _end(lines, i, depth + 1)
        while depth and end < _end(lines, i, depth):
            end = _end(lines, end, depth + 1)
            yield i, lines[:i] + lines[middle:end] + lines[i:middle] + lines[end:]


def _inserted(lines: Lines, statement: str, after: int) -> Iterator[Lines]:
    """The code, with a statement at each place inside the loops that follow line `after`."""
    inside = {i for loop, end in _loops(lines) if loop > after for i in range(loop, end)}
    for i in sorted(inside):
        deepest = _depth(lines[i]) + 1 if lines[i].endswith(":") else _depth(lines[i])
        shallowest = _depth(lines[i + 1]) if i + 1 < len(lines) else 1
        for depth in range(shallowest, deepest + 1):
            edited = [*lines[: i + 1], INDENT * depth + statement, *lines[i + 1 :]]
            if any(after < loop <= i < end - 1 for loop, end in _loops(edited)):
                yield edited


def _renamed(lines: Lines, old: str, new: str) -> Lines:
    return [re.sub(VARIABLE.format(old), new, line) for line in lines]


def _loops(lines: Lines) -> list[tuple[int, int]]:
    """Where each loop starts and ends."""
    starts = [i for i, line in enumerate(lines) if re.match(LOOP, line)]
    return [(i, _end(lines, i, _depth(lines[i]) + 1)) for i in starts]


def _end(lines: Lines, i: int, depth: int) -> int:
    """The first line after line `i` that is indented less than `depth`."""
    return next((j for j in range(i + 1, len(lines)) if _depth(lines[j]) < depth), len(lines))


def _depth(line: str) -> int:
    return (len(line) - len(line.lstrip())) // len(INDENT)


def _with(lines: Lines, i: int, line: str) -> Lines:
    return [*lines[:i], line, *lines[i + 1 :]]
