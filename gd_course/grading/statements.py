"""A cell's code as separate statements, so that one bad line does not take the others with it."""

import ast
import re
import warnings
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
WRAPPER = re.compile(r"\A(\s*)%%(time|timeit|capture|prun)\b.*")  # the cell under it is Python
JUDGING = re.compile(r"(\w+\.)*(check|allclose|isclose|array_equal)\(")
FIRST_NAME = re.compile(r"\A(?:def |class )?\s*(\w+)")
BLOCK_START = re.compile(r"(?m)^(?=[^\W\d]|@)(?!(?:else|elif|except|finally)\b)")


class Statement:
    """One statement at the top level of a cell. If it does not parse, it has no `tree`."""

    def __init__(self, source: str, line: int, tree: ast.stmt | None) -> None:
        self.source, self.line, self.tree = source, line, tree
        self.key = ast.unparse(tree) if tree else source.strip()
        """The same for two statements that differ only in comments and layout."""
        nodes = list(ast.walk(tree)) if tree else []
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self.reads = {name.id for name in names if not isinstance(name.ctx, ast.Store)}
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        self.globals_read = self.reads - local - {n.arg for n in nodes if isinstance(n, ast.arg)}
        self.binds = set(_bound(tree) if tree else FIRST_NAME.findall(source))
        self.defines = set() if isinstance(tree, ast.Import | ast.ImportFrom) else self.binds
        modules = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
        modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
        self.imports = {module.partition(".")[0] for module in modules}
        self.is_definition = isinstance(tree, DEFINITIONS)

    @property
    def is_unused_verdict(self) -> bool:
        """Is this a comparison or a `check` whose result goes nowhere?"""
        if not isinstance(self.tree, ast.Expr):
            return False
        return isinstance(self.tree.value, ast.Compare) or bool(JUDGING.match(self.key))

    @property
    def is_stub(self) -> bool:
        """Is this `pass`, or a function that has not been filled in?"""
        if isinstance(self.tree, ast.FunctionDef):
            return all(map(_does_nothing, self.tree.body))
        return isinstance(self.tree, ast.Pass)

    @property
    def fixed_message(self) -> str:
        """The message of an `assert`, if no value goes into it."""
        if isinstance(self.tree, ast.Assert) and isinstance(self.tree.msg, ast.Constant):
            return str(self.tree.msg.value)
        return ""


def split(cell: str) -> list[Statement]:
    """The cell's statements. In a cell that does not parse, each unindented line starts one."""
    cell = WRAPPER.sub(r"\1", cell)
    first_line = 1 + cell[: len(cell) - len(cell.lstrip())].count("\n")  # IPython drops blank lines
    try:
        code = TransformerManager().transform_cell(cell)
    except (*UNREADABLE, RuntimeError):
        code, first_line = cell, 1
    try:
        return _parse(code, first_line)
    except UNREADABLE:
        pass
    statements = []
    for block in BLOCK_START.split(code):
        try:
            statements += _parse(block, first_line)
        except UNREADABLE:
            statements.append(Statement(block, first_line, None))
        first_line += block.count("\n")
    return statements


def _parse(code: str, first_line: int) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        trees = ast.parse(code).body
    statements, lines = [], code.split("\n")
    for tree in trees:
        line, source = tree.lineno, _source(tree, lines)
        if isinstance(tree, DEFINITIONS) and tree.decorator_list:
            line = tree.decorator_list[0].lineno
            source = "\n".join(lines[line - 1 : tree.end_lineno])
        statements.append(Statement(source, first_line + line - 1, tree))
    return statements


def _source(tree: ast.stmt, lines: list[str]) -> str:
    """A statement may share its lines with others. Its columns are counted in bytes."""
    own = [line.encode() for line in lines[tree.lineno - 1 : tree.end_lineno]]
    own[-1] = own[-1][: tree.end_col_offset]
    own[0] = own[0][tree.col_offset :]
    return b"\n".join(own).decode()


def _bound(node: ast.AST) -> Iterator[str]:
    """The global names that running this gives a value to."""
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


def _does_nothing(tree: ast.stmt) -> bool:
    if isinstance(tree, ast.Expr):
        return isinstance(tree.value, ast.Constant)
    if isinstance(tree, ast.Raise):
        return "NotImplementedError" in ast.unparse(tree)
    return isinstance(tree, ast.Pass)
