"""Another arithmetic operator, and operands that are swapped, surplus or grouped wrongly."""

import ast
from collections.abc import Iterator
from itertools import combinations

from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.code.phrases import SYMBOLS, integer
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene

_CONFUSED = {
    "+": "- *",
    "-": "+",
    "*": "** + /",
    "/": "// * %",
    "//": "/ %",
    "%": "// /",
    "**": "*",
    "^": "**",
}
_CONFUSED |= {"&": "|", "|": "&", "@": "*", "<<": ">>", ">>": "<<"}
_COMMON = ("+", "-", "*", "/", "//", "%")


def propose(scene: Scene) -> Iterator[Edit]:
    for node in scene.find(ast.BinOp):
        for symbol, cost in _others(node.op):
            yield scene.edit(
                "wrong_operator", cost, node, scene.patch.operator(node.left, node.right, symbol)
            )
        if integer(node.right) != 1 or not isinstance(node.op, ast.Add | ast.Sub):
            yield scene.replace("extra_step", 3.9, node, scene.text(node.left))
        yield scene.replace("extra_step", 4.1, node, scene.text(node.right))
        yield from _regrouped(scene, node)
    for update in scene.find(ast.AugAssign):
        for symbol, cost in _others(update.op):
            yield scene.edit(
                "wrong_operator",
                cost,
                update,
                scene.patch.operator(update.target, update.value, symbol + "="),
            )
        yield scene.edit(
            "wrong_operator", 3.4, update, scene.patch.operator(update.target, update.value, "=")
        )
    for assignment in scene.find(ast.Assign):
        yield from _signs_reversed(scene, assignment)
    for comparison in scene.flagged("assignment_vs_comparison", ast.Compare):
        patch = scene.patch.operator(comparison.left, comparison.comparators[0], "=")
        yield scene.edit("assignment_vs_comparison", EVIDENT, comparison, patch)
    for note in scene.find(ast.AnnAssign):
        if note.value is None:
            patch = scene.patch.operator(note.target, note.annotation, "=")
            yield scene.edit("assignment_vs_comparison", EVIDENT, note, patch)


def _others(operator: ast.operator) -> Iterator[tuple[str, float]]:
    symbol = SYMBOLS[type(operator)]
    near = _CONFUSED[symbol].split()
    yield from ((other, 2.8 + 0.2 * rank) for rank, other in enumerate(near))
    yield from ((other, 4.1) for other in _COMMON if other != symbol and other not in near)


def _signs_reversed(scene: Scene, assignment: ast.Assign) -> Iterator[Edit]:
    """`x =+ 1`."""
    target, value = assignment.targets[-1], assignment.value
    if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd | ast.USub):
        symbol = "+=" if isinstance(value.op, ast.UAdd) else "-="
        yield scene.edit(
            "wrong_operator", 2.2, assignment, scene.patch.operator(target, value.operand, symbol)
        )


def _regrouped(scene: Scene, node: ast.BinOp) -> Iterator[Edit]:
    """Parentheses round each run of terms, where an expression mixes operators."""
    if isinstance(scene.listing.parent[node], ast.BinOp) and not _is_bracketed(scene, node):
        return
    terms = _terms(scene, node)
    if not 2 < len(terms) < 9:
        return
    runs = [(i, j) for i, j in combinations(range(len(terms)), 2) if j - i < len(terms) - 1]
    for first, last in runs:
        yield scene.edit("precedence", 2.9, node, *_brackets(scene, terms[first], terms[last]))
    for (a, b), (c, d) in combinations(runs, 2):
        if b < c:
            patches = _brackets(scene, terms[a], terms[b]) + _brackets(scene, terms[c], terms[d])
            yield scene.edit("precedence", 3.8, node, *patches)


def _terms(scene: Scene, node: ast.BinOp) -> list[ast.expr]:
    terms: list[ast.expr] = []
    for side in (node.left, node.right):
        terms += (
            _terms(scene, side) if isinstance(side, ast.BinOp) and not _is_bracketed(scene, side) else [side]
        )
    return terms


def _is_bracketed(scene: Scene, node: ast.expr) -> bool:
    start, end = scene.listing.span(node)
    return scene.listing.text[start - 1 : start] == "(" and scene.listing.text[end : end + 1] == ")"


def _brackets(scene: Scene, first: ast.expr, last: ast.expr) -> list[Patch]:
    start, end = scene.listing.span(first)[0], scene.listing.span(last)[1]
    return [Patch(start, start, "("), Patch(end, end, ")")]
