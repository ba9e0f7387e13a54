"""Other numbers and starting values."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from hinttutor_ext.diagnosis.code.listing import Located, own
from hinttutor_ext.diagnosis.code.names import assigns, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.code.phrases import integer, is_position, is_starting_value, literal_pattern
from hinttutor_ext.diagnosis.context import SEQUENCES, EditContext
from hinttutor_ext.diagnosis.edit import Edit

_STARTS = ("0", "1", "-1", "[]", "''", "None", "float('inf')", "float('-inf')", "{}", "()", "set()")
_NEUTRAL: dict[type[ast.operator], int] = {ast.Add: 0, ast.Mult: 1}


def propose(context: EditContext) -> Iterator[Edit]:
    for edit in _other_literals(context):
        yield edit._replace(cost=edit.cost + _doubt(context, edit))


def _doubt(context: EditContext, edit: Edit) -> float:
    """Another start for a sum, or another item in a table of data, is likely to only make up for a bug."""
    holder = context.listing.parent[edit.node]
    if isinstance(holder, ast.List | ast.Tuple) and len(holder.elts) > 3:
        return 2
    neutral = _neutral_start(context, edit.node)
    if neutral is not None and edit.patches[0].text in context.variables(edit.node):
        return 2.5
    return 1.5 if neutral is not None and integer(edit.node) == neutral else 0


def _neutral_start(context: EditContext, node: Located) -> int | None:
    """0 where the number starts a sum, and 1 where it starts a product."""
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
        if 1 < len(collection.elts) < 16 and isinstance(getattr(collection, "ctx", ast.Load()), ast.Load):
            yield from _without_one(context, collection.elts, collection)


def _numbers(context: EditContext, node: ast.expr, value: float) -> Iterator[Edit]:
    pattern = literal_pattern(context.listing, node)
    is_threshold = isinstance(context.listing.parent[node], ast.Compare)
    is_count = value == 1 and isinstance(context.listing.parent[node], ast.AugAssign)
    if not is_position(context.listing, node):
        for near in filter(lambda near: not _does_nothing(context, node, near), (value + 1, value - 1)):
            yield context.replace(
                "boundary" if is_threshold and value else pattern, 4.2 if is_count else 2.9, node, repr(near)
            )
    others = [
        0,
        1,
        -1,
        2,
        -value,
        value + 2,
        value - 2,
        10,
        value * 10,
        *([1 / value] if 0 < value < 1 else []),
    ]
    others += [value // 10] if value >= 10 else []
    for other in dict.fromkeys(others):
        if other != value and not _does_nothing(context, node, other):
            yield context.replace(
                pattern, 3.7 if other in (0, 1, -1, 2) and not is_count else 4.6, node, repr(other)
            )
    for name in context.holding(node, int, float):
        yield context.replace(
            pattern.replace("wrong_index", "wrong_value"),
            3 if name in context.unread(node) else 4,
            node,
            name,
        )
    for name in context.holding(node, *SEQUENCES):
        yield context.replace(pattern, 4.6, node, f"len({name})")


def _does_nothing(context: EditContext, node: ast.expr, value: float) -> bool:
    """`x -= 0` is a roundabout way to delete a step, which another family does plainly."""
    operator = getattr(context.listing.parent[node], "op", None)
    return (
        value == 0
        if isinstance(operator, ast.Add | ast.Sub)
        else value == 1 and isinstance(operator, ast.Mult)
    )


def _starting_values(context: EditContext, value: ast.expr) -> Iterator[Edit]:
    is_literal = not reads(value)
    names = set(assigns(context.listing.statement(value)))
    is_record = any(names & set(reads(test)) for test in own(context.listing.scope(value), ast.Compare))
    for start in _STARTS:
        is_retyping = isinstance(value, ast.Tuple | ast.List | ast.Dict) and start in (
            "[]",
            "()",
            "{}",
            "set()",
        )
        pattern = "type_mismatch" if is_retyping else "initial_value"
        yield context.replace(pattern, (2.8 if start in ("0", "1") else 3.2) + (not is_literal), value, start)
    for name in context.holding(value, *SEQUENCES):
        yield context.replace(
            "initial_value", (2.3 if is_record else 3) + (not is_literal), value, f"{name}[0]"
        )
        yield context.replace("initial_value", 4.4, value, f"len({name})")


def _without_one(context: EditContext, items: list[ast.expr], shown: ast.expr) -> Iterator[Edit]:
    spans = [context.listing.span(item) for item in items]
    for (start, _), (next_start, _) in pairwise(spans):
        yield context.edit("wrong_value", 4.2, shown, Patch(start, next_start, ""))
    yield context.edit("wrong_value", 4.2, shown, Patch(spans[-2][1], spans[-1][1], ""))
