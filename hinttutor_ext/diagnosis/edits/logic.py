"""And, or, not, and truth values."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.code.phrases import SYMBOLS, conditions, is_starting_value
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows

COST = Rows("logic")


def propose(context: EditContext) -> Iterator[Edit]:
    for chain in context.find(ast.BoolOp):
        yield from _rejoined(context, chain)
    for chain in context.flagged("boolean_logic", ast.BoolOp):
        yield from _distributed(context, chain)
    for test in filter(context.is_involved, conditions(context.listing)):
        if not isinstance(test, ast.Compare | ast.UnaryOp):
            yield context.replace("wrong_condition", COST.negated, test, f"not {operand(context.text(test))}")
    for node in context.find(ast.UnaryOp):
        pattern = "wrong_condition" if isinstance(node.op, ast.Not) else "wrong_operator"
        yield context.replace(pattern, COST.not_negated, node, context.text(node.operand))
    yield from _truth_values(context)


def _rejoined(context: EditContext, chain: ast.BoolOp) -> Iterator[Edit]:
    word = SYMBOLS[type(chain.op)]
    other = "or" if word == "and" else "and"
    swaps = [context.patch.operator(left, right, other) for left, right in pairwise(chain.values)]
    is_flagged = chain in context.flagged("boolean_logic", ast.BoolOp)
    yield context.edit("boolean_logic", COST.flagged_and_or if is_flagged else COST.and_or, chain, *swaps)
    if len(swaps) > 1:
        yield from (context.edit("boolean_logic", COST.one_and_or, chain, swap) for swap in swaps)
    parts = [
        f"({context.text(v)})" if isinstance(v, ast.BoolOp | ast.IfExp) else context.text(v)
        for v in chain.values
    ]
    yield context.replace("boolean_logic", COST.order_of_conditions, chain, f" {word} ".join(reversed(parts)))
    for dropped in range(len(parts)):
        kept = parts[:dropped] + parts[dropped + 1 :]
        yield context.replace("wrong_condition", COST.condition_dropped, chain, f" {word} ".join(kept))
    if isinstance(chain.op, ast.Or) and len(parts) == 2:
        yield from _regrouped(context, chain)
    if isinstance(first := chain.values[0], ast.UnaryOp) and isinstance(first.op, ast.Not):
        negated = f" {word} ".join([context.text(first.operand), *parts[1:]])
        yield context.replace("precedence", COST.brackets, chain, f"not ({negated})")
    are_sets = all(context.types_of(value) == {set} for value in chain.values)
    if are_sets or any(within(value, ast.Compare) for value in chain.values):
        elementwise = (" & " if word == "and" else " | ").join(map(operand, parts))
        yield context.replace(
            "boolean_logic", COST.of_sets if are_sets else COST.elementwise, chain, elementwise
        )


def _regrouped(context: EditContext, chain: ast.BoolOp) -> Iterator[Edit]:
    text = context.text
    match chain.values:
        case [a, ast.BoolOp(values=[b, c])]:
            yield context.replace(
                "precedence", COST.brackets, chain, f"({text(a)} or {text(b)}) and {text(c)}"
            )
        case [ast.BoolOp(values=[a, b]), c]:
            yield context.replace(
                "precedence", COST.brackets, chain, f"{text(a)} and ({text(b)} or {text(c)})"
            )


def _distributed(context: EditContext, chain: ast.BoolOp) -> Iterator[Edit]:
    """`x == 1 or 2` becomes `x == 1 or x == 2`, and `1 or 2 == x` likewise."""
    whole = next(value for value in chain.values if isinstance(value, ast.Compare))
    left, right = context.text(whole.left), context.text(whole.comparators[0])
    symbol = SYMBOLS[type(whole.ops[0])]
    before, after = (f"{left} {symbol} ", "") if whole is chain.values[0] else ("", f" {symbol} {right}")
    bare = [value for value in chain.values if not isinstance(value, ast.Compare)]
    patches = [context.patch.replace(value, before + context.text(value) + after) for value in bare]
    yield context.edit("boolean_logic", COST.distributed, chain, *patches)


def _truth_values(context: EditContext) -> Iterator[Edit]:
    returned: dict[ast.AST, list[ast.Constant]] = defaultdict(list)
    for node in context.find(ast.Constant):
        if isinstance(node.value, bool):
            pattern = "initial_value" if is_starting_value(context.listing, node) else "wrong_value"
            yield context.replace(pattern, COST.truth_value, node, str(not node.value))
            returned[context.listing.scope(node)].append(node)
    for nodes in returned.values():
        for group in [nodes, *combinations(nodes[:5], 2)] if len(nodes) > 1 else []:
            flips = [context.patch.replace(node, str(not node.value)) for node in group]
            yield context.edit("wrong_value", COST.several_truth_values, group[0], *flips)
