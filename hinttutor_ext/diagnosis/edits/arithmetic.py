"""Another arithmetic operator, and operands that are surplus or grouped wrongly."""

import ast
from collections.abc import Iterator
from itertools import combinations

from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.code.phrases import SYMBOLS, integer
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Costing, Rows

COST = Rows("arithmetic")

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


def propose(context: EditContext) -> Iterator[Edit]:
    operator = context.patch.operator
    for node in context.find(ast.BinOp):
        for symbol, cost in _others(node.op):
            yield context.edit("wrong_operator", cost, node, operator(node.left, node.right, symbol))
        if integer(node.right) != 1 or not isinstance(node.op, ast.Add | ast.Sub):
            yield context.replace("extra_step", COST.last_term_dropped, node, context.text(node.left))
        yield context.replace("extra_step", COST.first_term_dropped, node, context.text(node.right))
        yield from _regrouped(context, node)
        yield from _rounded_up(context, node)
        for symbol in "-&|^" if context.types_of(node) == {set} else ():
            yield context.edit("wrong_operator", COST.of_sets, node, operator(node.left, node.right, symbol))
        if isinstance(node.left, ast.Name) and context.types_of(node.left) == {list}:
            each = f"item {SYMBOLS[type(node.op)]} ({context.text(node.right)})"
            yield context.replace(
                "type_mismatch", COST.on_each_item, node, f"[{each} for item in {node.left.id}]"
            )
    for update in context.find(ast.AugAssign):
        for symbol, cost in [*_others(update.op), ("", COST.plain_assignment)]:
            patch = operator(update.target, update.value, symbol + "=")
            yield context.edit("wrong_operator", cost, update, patch)
    for assignment in context.find(ast.Assign):
        yield from _signs_reversed(context, assignment)
    for comparison in context.flagged("assignment_vs_comparison", ast.Compare):
        patch = operator(comparison.left, comparison.comparators[0], "=")
        yield context.edit("assignment_vs_comparison", COST.comparison_to_assignment, comparison, patch)
    for note in context.find(ast.AnnAssign):
        if note.value is None:
            patch = operator(note.target, note.annotation, "=")
            yield context.edit("assignment_vs_comparison", COST.colon_to_assignment, note, patch)


def _others(operator: ast.operator) -> Iterator[tuple[str, Costing]]:
    symbol = SYMBOLS[type(operator)]
    near = _CONFUSED[symbol].split()
    yield from (
        (other, COST.confused_operator + COST.less_confused * rank) for rank, other in enumerate(near)
    )
    yield from ((other, COST.other_operator) for other in _COMMON if other != symbol and other not in near)


def _rounded_up(context: EditContext, node: ast.BinOp) -> Iterator[Edit]:
    """A division that drops what is left over, where that should count as one more."""
    if isinstance(node.op, ast.FloorDiv) and isinstance(
        context.listing.parent[node], ast.Return | ast.Assign
    ):
        left, right = (operand(context.text(side)) for side in (node.left, node.right))
        yield context.replace("wrong_operator", COST.rounded_up, node, f"-(-{left} // {right})")


def _signs_reversed(context: EditContext, assignment: ast.Assign) -> Iterator[Edit]:
    """`x =+ 1` where `x += 1` was meant."""
    target, value = assignment.targets[-1], assignment.value
    if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd | ast.USub):
        patch = context.patch.operator(
            target, value.operand, "+=" if isinstance(value.op, ast.UAdd) else "-="
        )
        yield context.edit("wrong_operator", COST.signs_reversed, assignment, patch)


def _regrouped(context: EditContext, node: ast.BinOp) -> Iterator[Edit]:
    """Parentheses round each run of terms, where an expression mixes operators."""
    if isinstance(context.listing.parent[node], ast.BinOp) and not _is_bracketed(context, node):
        return
    terms = _terms(context, node)
    if not 2 < len(terms) < 9:
        return
    runs = [(i, j) for i, j in combinations(range(len(terms)), 2) if j - i < len(terms) - 1]
    for first, last in runs:
        yield context.edit("precedence", COST.brackets, node, *_brackets(context, terms[first], terms[last]))
    for (a, b), (c, d) in combinations(runs, 2):
        if b < c:
            patches = _brackets(context, terms[a], terms[b]) + _brackets(context, terms[c], terms[d])
            yield context.edit("precedence", COST.two_brackets, node, *patches)


def _terms(context: EditContext, node: ast.BinOp) -> list[ast.expr]:
    terms: list[ast.expr] = []
    for side in (node.left, node.right):
        if isinstance(side, ast.BinOp) and not _is_bracketed(context, side):
            terms += _terms(context, side)
        else:
            terms.append(side)
    return terms


def _is_bracketed(context: EditContext, node: ast.expr) -> bool:
    start, end = context.listing.span(node)
    return context.listing.text[start - 1 : start] == "(" and context.listing.text[end : end + 1] == ")"


def _brackets(context: EditContext, first: ast.expr, last: ast.expr) -> list[Patch]:
    start, end = context.listing.span(first)[0], context.listing.span(last)[1]
    return [Patch(start, start, "("), Patch(end, end, ")")]
