"""Conditions on whole columns: `&` and `|`, their brackets, `~`, and a mask where its rows were meant."""

import ast
import re
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.diagnosis.data_context import DataContext

COST = Rows("masks")

_FLIPPED = {ast.BitAnd: "|", ast.BitOr: "&"}


def propose_for_data(context: DataContext) -> Iterator[Edit]:
    for node in context.ran(ast.BoolOp):
        if _is_on_data(context, node):
            joined = (" & " if isinstance(node.op, ast.And) else " | ").join(
                f"({context.text(v)})" for v in node.values
            )
            yield context.replace("row_filter", COST.elementwise, node, joined)
    for comparison in context.ran(ast.Compare):
        if _is_on_data(context, comparison):
            yield from _comparisons(context, comparison)
    for operation in context.ran(ast.BinOp):
        if type(operation.op) in _FLIPPED and _is_mask(context, operation):
            patch = context.patch.operator(operation.left, operation.right, _FLIPPED[type(operation.op)])
            yield context.edit("row_filter", COST.and_or, operation, patch)
    for negation in context.ran(ast.UnaryOp):
        if _is_mask(context, negation.operand):
            yield context.replace("row_filter", COST.not_negated, negation, context.text(negation.operand))
            yield context.replace(
                "row_filter", COST.elementwise, negation, f"~({context.text(negation.operand)})"
            )
    for mask in context.ran(ast.Compare, ast.Call, ast.BinOp, ast.Name):
        if _is_mask(context, mask):
            yield from _uses(context, mask)


def _is_on_data(context: DataContext, node: ast.expr) -> bool:
    return any(context.sketch(inner).is_data for inner in within(node, ast.expr))


def _is_mask(context: DataContext, node: ast.AST) -> bool:
    return context.sketch(node).contents == ("truth values",)


def _comparisons(context: DataContext, node: ast.Compare) -> Iterator[Edit]:
    left, right, operator = context.text(node.left), context.text(node.comparators[0]), node.ops[0]
    if any(isinstance(side, ast.BinOp) and type(side.op) in _FLIPPED for side in node.comparators):
        parts = re.split(r"([&|])", context.text(node))
        yield context.replace(
            "row_filter", COST.brackets, node, "".join(p if p in "&|" else f"({p})" for p in parts)
        )
    elif len(node.ops) == 2:
        first, second = context.text(node).split(right, 1)
        yield context.replace("row_filter", COST.brackets, node, f"({first}{right}) & ({right}{second})")
    if context.sketch(node.comparators[0]).type in ("list", "tuple", "set"):
        negation = "~" if isinstance(operator, ast.NotEq | ast.NotIn) else ""
        yield context.replace("row_filter", COST.is_in, node, f"{negation}{left}.isin({right})")
    if any(slip.node is node and slip.pattern == "missing_values" for slip in context.slips):
        is_missing = f"({left} != {left})" if context.sketch(node).kind == "array" else f"{left}.isna()"
        yield context.replace(
            "missing_values", COST.test_for_missing, node, "~" * isinstance(operator, ast.NotEq) + is_missing
        )


def _uses(context: DataContext, mask: ast.expr) -> Iterator[Edit]:
    parent = context.listing.parent[mask]
    if isinstance(parent, ast.Subscript | ast.Tuple) and not isinstance(mask, ast.Compare):
        yield context.wrap("row_filter", COST.negated, mask, "~{}")
    if isinstance(parent, ast.Call) and context.text(parent.func) == "len":
        yield context.replace("wrong_aggregate", COST.counted, parent, f"({context.text(mask)}).sum()")
    if isinstance(parent, ast.Assign | ast.Return | ast.Attribute):
        sources = (node for node in within(mask, ast.Name, ast.Subscript) if context.sketch(node).is_data)
        for source in dict.fromkeys(map(context.text, sources)):
            yield context.replace("row_filter", COST.rows_for_mask, mask, f"{source}[{context.text(mask)}]")
