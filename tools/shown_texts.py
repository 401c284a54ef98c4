"""Finding the strings that code prints or draws, as templates for gd_course/shown.py."""

import ast
import re
from collections.abc import Iterator
from itertools import count

from IPython.core.inputtransformer2 import TransformerManager

GAP = "\0"  # a part that varies


def in_notebook(notebook: dict) -> Iterator[str]:
    """The templates of a notebook's cells. Those tagged "messages" are translated when copied."""
    seen = words_shown(notebook)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and "messages" not in cell["metadata"].get("tags", []):
            yield from in_code(TransformerManager().transform_cell("".join(cell["source"])), seen)


def words_shown(notebook: dict) -> set[str]:
    """Every word of a notebook's saved outputs, which include an account of each figure."""
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    texts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
    return set(re.findall(r"[\w-]+", " ".join("".join(text) for text in texts)))


def in_code(source: str, seen: set[str]) -> Iterator[str]:
    """Each string that has a word and a space.

    A lone word may be a setting, as "black" is. It counts if it is among the words `seen` in saved
    outputs, or in `a if ... else b`, whose other side a changed number may show.
    """
    try:
        tree = ast.parse(source)
    except SyntaxError:  # a cell that is there to be mended
        return
    choices = [node for node in ast.walk(tree) if isinstance(node, ast.IfExp)]
    seen = seen | {_template(side) for node in choices for side in (node.body, node.orelse)}
    yield from _slider_names(tree)
    for text in _strings(tree):
        for line in text.split("\n"):
            line = re.sub(f"{GAP}( *{GAP})+", GAP, line).strip().rstrip(":,")
            has_word = re.search(r"(?<![\w.])(?:[A-Za-z][a-z]+)(?![\w=])", line)
            if has_word and (" " in line or line in seen):
                yield _numbered(line)


def _slider_names(tree: ast.AST) -> Iterator[str]:
    """`widgets.curves` names its sliders after its keyword arguments."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "widgets.curves":
            names = [keyword.arg for keyword in node.keywords]
            yield from (name.replace("_", " ") for name in names if name and name != "first")


def _numbered(line: str) -> str:
    numbers = count()
    return re.sub(GAP, lambda gap: f"{{{next(numbers)}}}", line)


def _strings(node: ast.AST) -> Iterator[str]:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Expr(ast.Constant()) | ast.Call(ast.Name("_" | "N_")):
            return  # a docstring, or a message that the other catalogues have
        case ast.keyword("loc" | "xycoords" | "textcoords" | "layout"):
            return
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr():
            yield _template(node)
            children = _varying(node)
        case ast.Call(ast.Name("print"), values):
            yield " ".join(map(_template, values))
            children = [child for value in values for child in _varying(value)]
    for child in children:
        yield from _strings(child)


def _template(node: ast.expr) -> str:
    if isinstance(node, ast.JoinedStr):
        return "".join(map(_template, node.values))
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else GAP


def _varying(node: ast.expr) -> list[ast.AST]:
    """The parts that `_template` leaves as gaps."""
    if isinstance(node, ast.JoinedStr):
        return [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
    return [] if isinstance(node, ast.Constant) else [node]
