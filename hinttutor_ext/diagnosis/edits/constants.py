"""Other numbers and starting values."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from hinttutor_ext.diagnosis.code.listing import Located, own
from hinttutor_ext.diagnosis.code.names import assigns, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.code.phrases import (
    integer,
    is_position,
    is_read,
    is_starting_value,
    literal_pattern,
)
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext

_STARTS = ("0", "1", "-1", "[]", "''", "None", "float('inf')", "float('-inf')", "{}", "()", "set()")
_NEUTRAL: dict[type[ast.operator], int] = {ast.Add: 0, ast.Mult: 1}


def propose(context: EditContext) -> Iterator[Edit]:
    for edit in _other_literals(context):
        yield edit._replace(cost=edit.cost + _doubt(context, edit))


def _doubt(context: EditContext, edit: Edit) -> float:
    """The cost to add where an edit may only make up for a bug: to a sum's start, or to a table of data."""
    holder = context.listing.parent[edit.node]
    if isinstance(holder, ast.List | ast.Tuple) and len(holder.elts) > 3:
        return 2
    neutral = _neutral_start(context, edit.node)
    if neutral is not None and edit.patches[0].text in context.variables(edit.node):
        return 2.5
    return 1.5 if neutral is not None and integer(edit.node) == neutral else 0


def _neutral_start(context: EditContext, node: Located) -> int | None:
    """The usual start for what the number begins: 0 for a sum, and 1 for a product."""
    if integer(node) is None or not isinstance(statement := context.listing.parent[node], ast.Assign):
        return None
    target = context.text(statement.targets[0])
    updates = [u for u in context.listing.find(ast.AugAssign) if context.text(u.target) == target]
    is_index = any(target in reads(access.slice) for access in context.find(ast.Subscript))
    is_tested = any(target in reads(loop.test) for loop in context.find(ast.While))
    neutrals = (_NEUTRAL.get(type(update.op)) for update in updates)
    return None if is_index or is_tested else next(neutrals, None)


def _other_literals(context: EditContext) -> Iterator[Edit]:
    literals: list[ast.expr] = [*context.find(ast.Constant), *context.find(ast.UnaryOp)]
    for node in literals:
        value = integer(node) if integer(node) is not None else getattr(node, "value", None)
        if integer(context.listing.parent[node]) is not None or isinstance(value, bool | None):
            continue
        if isinstance(value, int | float):
            yield from _numbers(context, node, value)
    for assignment in context.find(ast.Assign):
        if is_starting_value(context.listing, assignment.value):
            yield from _starting_values(context, assignment.value)
    collections: list[ast.List | ast.Tuple | ast.Set] = context.find(ast.List, ast.Tuple, ast.Set)
    for collection in collections:
        if 1 < len(collection.elts) < 16 and is_read(collection):
            yield from _without_one(context, collection.elts, collection)


def _numbers(context: EditContext, node: ast.expr, value: float) -> Iterator[Edit]:
    pattern, parent = literal_pattern(context.listing, node), context.listing.parent[node]
    is_count = value == 1 and isinstance(parent, ast.AugAssign)
    if not is_position(context.listing, node):
        kind = "boundary" if isinstance(parent, ast.Compare) and value else pattern
        for near in (value + 1, value - 1):
            if not _does_nothing(parent, near):
                yield context.replace(kind, 4.2 if is_count else 2.9, node, repr(near))
    others = [0, 1, -1, 2, -value, value + 2, value - 2, 10, value * 10]
    others += [1 / value] if 0 < value < 1 else []
    others += [value // 10] if value >= 10 else []
    for other in dict.fromkeys(others):
        if other != value and not _does_nothing(parent, other):
            cost = 3.7 if other in (0, 1, -1, 2) and not is_count else 4.6
            yield context.replace(pattern, cost, node, repr(other))
    for name in context.holding(node, int, float):
        cost = 3 if name in context.unread(node) else 4
        yield context.replace(pattern.replace("wrong_index", "wrong_value"), cost, node, name)
    for name in context.holding(node, *SEQUENCES):
        yield context.replace(pattern, 4.6, node, f"len({name})")


def _does_nothing(operation: ast.AST, value: float) -> bool:
    """Whether it makes a step idle, as in `x -= 0`. Another family deletes steps more plainly."""
    operator = getattr(operation, "op", None)
    if isinstance(operator, ast.Add | ast.Sub):
        return value == 0
    return value == 1 and isinstance(operator, ast.Mult)


def _starting_values(context: EditContext, value: ast.expr) -> Iterator[Edit]:
    doubt = 1 if reads(value) else 0
    names = set(assigns(context.listing.statement(value)))
    is_record = any(names & set(reads(test)) for test in own(context.listing.scope(value), ast.Compare))
    is_collection = isinstance(value, ast.Tuple | ast.List | ast.Dict)
    for start in _STARTS:
        pattern = (
            "type_mismatch" if is_collection and start in ("[]", "()", "{}", "set()") else "initial_value"
        )
        yield context.replace(pattern, (2.8 if start in ("0", "1") else 3.2) + doubt, value, start)
    for name in context.holding(value, *SEQUENCES):
        yield context.replace("initial_value", (2.3 if is_record else 3) + doubt, value, f"{name}[0]")
        yield context.replace("initial_value", 4.4, value, f"len({name})")


def _without_one(context: EditContext, items: list[ast.expr], shown: ast.expr) -> Iterator[Edit]:
    spans = [context.listing.span(item) for item in items]
    for (start, _), (next_start, _) in pairwise(spans):
        yield context.edit("wrong_value", 4.2, shown, Patch(start, next_start, ""))
    yield context.edit("wrong_value", 4.2, shown, Patch(spans[-2][1], spans[-1][1], ""))
