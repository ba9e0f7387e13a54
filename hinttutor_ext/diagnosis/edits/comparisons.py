"""Another comparison operator, a tolerance for floats, and a wider test of type."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.code.phrases import SYMBOLS
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import Costing, Rows

COST = Rows("comparisons")

_BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITE = {"<": ">", "<=": ">=", "==": "!=", "in": "not in", "is": "is not"}
_OPPOSITE |= {other: one for one, other in _OPPOSITE.items()}
_EQUALITY = {"is": "==", "is not": "!="}
_ORDERINGS = ("==", "!=", "<", "<=", ">", ">=")

_SIBLINGS = {"int": "float", "float": "int", "list": "tuple", "tuple": "list"}


def propose(context: EditContext) -> Iterator[Edit]:
    alike: dict[tuple[ast.AST, str], list[tuple[ast.Compare, Patch]]] = defaultdict(list)
    for node in context.find(ast.Compare):
        for (left, right), operator in zip(pairwise([node.left, *node.comparators]), node.ops, strict=True):
            symbol = SYMBOLS[type(operator)]
            for new, pattern, cost in _others(context, node, symbol):
                yield context.edit(pattern, cost, node, context.patch.operator(left, right, new))
            for pattern, table in (("boundary", _BOUNDARY), ("wrong_condition", _OPPOSITE)):
                if symbol in table:
                    patch = context.patch.operator(left, right, table[symbol])
                    alike[context.listing.scope(node), pattern].append((node, patch))
        yield from _tolerance(context, node)
    for (_, pattern), group in alike.items():
        for (node, one), (_, other) in combinations(group[:6], 2):
            yield context.edit(pattern, COST.two_at_once, node, one, other)
    yield from _sibling_types(context)
    yield from _lower_bounds(context)


def _lower_bounds(context: EditContext) -> Iterator[Edit]:
    """A position that is held below a length, but may be negative."""
    for branch in context.find(ast.If):
        tests = [one for one in within(branch.test, ast.Compare) if context.text(one).count(" < len(") == 1]
        patches = [
            context.patch.replace(one, f"0 <= {context.text(one)}") for one in tests if len(one.ops) == 1
        ]
        if patches:
            yield context.edit("missing_case", COST.lower_bound, branch.test, *patches)


def _others(context: EditContext, node: ast.Compare, symbol: str) -> Iterator[tuple[str, str, Costing]]:
    if symbol in _BOUNDARY:
        is_a_count = isinstance(context.listing.statement(node), ast.While) and not within(
            node, ast.Subscript
        )
        yield _BOUNDARY[symbol], "off_by_one" if is_a_count else "boundary", COST.boundary
    if symbol in _EQUALITY:
        yield _EQUALITY[symbol], "identity_vs_equality", COST.is_to_equals
    yield _OPPOSITE[symbol], "wrong_condition", COST.opposite
    if symbol in _ORDERINGS:
        for other in _ORDERINGS:
            if other not in (symbol, _BOUNDARY.get(symbol), _OPPOSITE[symbol]):
                yield other, "wrong_condition", COST.other_ordering
    if symbol in ("==", "!=") and context.may_be(node.comparators[0], *SEQUENCES, set, dict):
        yield "in" if symbol == "==" else "not in", "wrong_condition", COST.equals_or_in
    if symbol in ("in", "not in"):
        yield "==" if symbol == "in" else "!=", "wrong_condition", COST.equals_or_in


def _tolerance(context: EditContext, node: ast.Compare) -> Iterator[Edit]:
    sides = [node.left, node.comparators[0]]
    has_floats = context.holding(node, float) or any(float in context.types_of(side) for side in sides)
    if has_floats and len(node.ops) == 1 and isinstance(node.ops[0], ast.Eq | ast.NotEq):
        gap = f"abs({context.text(sides[0])} - {operand(context.text(sides[1]))})"
        symbol = "<" if isinstance(node.ops[0], ast.Eq) else ">"
        yield context.replace("float_equality", COST.tolerance, node, f"{gap} {symbol} 1e-9")


def _sibling_types(context: EditContext) -> Iterator[Edit]:
    """A test for one kind of number or sequence that forgets its sibling."""
    for kind in context.find(ast.Name):
        if kind.id not in _SIBLINGS:
            continue
        both = f"({kind.id}, {_SIBLINGS[kind.id]})"
        match test := context.listing.parent[kind]:
            case ast.Call(func=ast.Name(id="isinstance"), args=[_, last]) if last is kind:
                yield context.replace("missing_case", COST.sibling_type, kind, both)
            case ast.Compare(left=ast.Call(func=ast.Name(id="type")), ops=[operator]):
                word = "not in" if isinstance(operator, ast.NotEq | ast.IsNot) else "in"
                yield context.replace(
                    "missing_case", COST.sibling_type, test, f"{context.text(test.left)} {word} {both}"
                )
