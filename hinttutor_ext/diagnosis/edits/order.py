"""Operands, arguments or items that are the wrong way round."""

import ast
from collections.abc import Iterator
from itertools import combinations

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import (
    called_name,
    defined_functions,
    loop_variables,
    parameters,
    receiver,
)
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.notebook.names import root_name

COST = Rows("order")


def propose(context: EditContext) -> Iterator[Edit]:
    for node in context.find(ast.BinOp):
        if not isinstance(node.op, ast.Mult):
            yield context.exchange("wrong_operator", COST.operands, node, node.left, node.right)
    for comparison in context.find(ast.Compare):
        if isinstance(comparison.ops[0], ast.In | ast.NotIn):
            yield context.exchange(
                "wrong_condition", COST.sides_of_in, comparison, comparison.left, comparison.comparators[0]
            )
    for call in context.find(ast.Call):
        for one, other in combinations(call.args[:5], 2):
            cost = COST.arguments_as_named if _are_crossed(context, call, one, other) else COST.arguments
            yield context.exchange("wrong_arguments", cost, call, one, other)
        if (target := receiver(call)) and len(call.args) == 1:
            yield context.exchange("wrong_arguments", COST.receiver_and_argument, call, target, call.args[0])
    yield from _items(context)
    yield from _far_apart(context)


def _are_crossed(context: EditContext, call: ast.Call, one: ast.expr, other: ast.expr) -> bool:
    """Whether each is named like the parameter that the other is given to."""
    function = defined_functions(context.listing).get(called_name(call) or "")
    names = [name for name in parameters(function) if name != "self"] if function else []
    given_to = dict(zip(call.args, names, strict=False))
    return (given_to.get(one), given_to.get(other)) == (context.text(other), context.text(one))


def _far_apart(context: EditContext) -> Iterator[Edit]:
    """Two numbers of one formula, or what two nested loops walk over."""
    for statement in context.find(ast.Assign, ast.Return):
        numbers = [node for node in within(statement, ast.Constant) if integer(node) is not None]
        for one, other in combinations(numbers[:4], 2):
            yield context.exchange("wrong_value", COST.numbers, one, one, other)
    for inner in context.find(ast.For):
        for outer in context.listing.loops(inner)[:1]:
            if isinstance(outer, ast.For):
                yield context.exchange("wrong_index", COST.nested_loops, outer.iter, outer.iter, inner.iter)


def _items(context: EditContext) -> Iterator[Edit]:
    groups: list[ast.Tuple | ast.List] = context.find(ast.Tuple, ast.List)
    for group in groups:
        is_counted = called_name(getattr(context.listing.parent[group], "iter", None)) == "enumerate"
        for one, other in combinations(group.elts[:4], 2):
            pattern = "index_vs_element" if is_counted else "wrong_name"
            yield context.exchange(
                pattern, COST.enumerated_names if is_counted else COST.items, group, one, other
            )
    for access in context.find(ast.Subscript):
        if isinstance(access.value, ast.Subscript):
            yield context.exchange("wrong_index", COST.indexes, access, access.value.slice, access.slice)
    for assignment in context.find(ast.Assign):
        walkers = loop_variables(context.listing.loops(assignment))
        target, value = assignment.targets[0], assignment.value
        if root_name(value) and (root_name(target) in walkers or root_name(value) not in walkers):
            yield context.exchange("wrong_name", COST.sides_of_assignment, assignment, target, value)
