"""Other numbers and starting values."""

import ast
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from hinttutor_ext.diagnosis.code.listing import Located, own
from hinttutor_ext.diagnosis.code.names import assigns, called_name, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.code.phrases import (
    integer,
    is_position,
    is_read,
    is_starting_value,
    literal_pattern,
)
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import FREE, Costing, Rows

COST = Rows("constants")

_STARTS = ("0", "1", "-1", "[]", "''", "None", "float('inf')", "float('-inf')", "{}", "()", "set()")
_SEEDED = ("seed", "Random", "default_rng", "RandomState")
_SCALING = (ast.Mult, ast.Div, ast.FloorDiv)
_NEUTRAL: dict[type[ast.operator], int] = {ast.Add: 0, ast.Mult: 1}


def propose(context: EditContext) -> Iterator[Edit]:
    for node, edits in groupby(_other_literals(context), attrgetter("node")):
        neutral = _neutral_start(context, node)
        yield from (edit.plus(_doubt(context, edit, neutral)) for edit in edits)


def _doubt(context: EditContext, edit: Edit, neutral: int | None) -> Costing:
    """The cost to add where an edit may only make up for a bug: to a sum's start, or to a table of data."""
    holder = context.listing.parent[edit.node]
    if isinstance(holder, ast.List | ast.Tuple) and len(holder.elts) > 3:
        return COST.in_a_table_of_data
    if neutral is not None and edit.patches[0].text in context.variables(edit.node):
        return COST.start_from_a_variable
    return COST.away_from_neutral_start if neutral is not None and integer(edit.node) == neutral else FREE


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
        is_a_seed = called_name(context.listing.parent[node]) in _SEEDED  # Another can only pass by luck.
        if isinstance(value, int | float) and not is_a_seed:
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
    # Nobody means 61 minutes to the hour, though that may well give the right number of hours.
    is_a_unit = value >= 10 and value % 10 == 0 and isinstance(getattr(parent, "op", None), _SCALING)
    if not (is_position(context.listing, node) or is_a_unit):
        kind = "boundary" if isinstance(parent, ast.Compare) and value else pattern
        for near in (value + 1, value - 1):
            if not _does_nothing(parent, near):
                yield context.replace(
                    kind, COST.step_by_one if is_count else COST.number_by_one, node, repr(near)
                )
    others = [0, 1, -1, 2, -value, *(() if is_a_unit else (value + 2, value - 2)), 10, value * 10]
    others += [1 / value] if 0 < value < 1 else []
    others += [value // 10] if value >= 10 else []
    for other in dict.fromkeys(others):
        if other != value and not _does_nothing(parent, other):
            cost = COST.small_number if other in (0, 1, -1, 2) and not is_count else COST.other_number
            yield context.replace(pattern, cost, node, repr(other))
    for name in context.holding(node, int, float):
        cost = COST.unread_variable if name in context.unread(node) else COST.variable
        yield context.replace(pattern.replace("wrong_index", "wrong_value"), cost, node, name)
    for name in context.holding(node, *SEQUENCES):
        yield context.replace(pattern, COST.length, node, f"len({name})")


def _does_nothing(operation: ast.AST, value: float) -> bool:
    """Whether it makes a step idle, as in `x -= 0`. Another family deletes steps more plainly."""
    operator = getattr(operation, "op", None)
    if isinstance(operator, ast.Add | ast.Sub):
        return value == 0
    return value == 1 and isinstance(operator, ast.Mult)


def _starting_values(context: EditContext, value: ast.expr) -> Iterator[Edit]:
    doubt = COST.start_was_worked_out if reads(value) else FREE
    names = set(assigns(context.listing.statement(value)))
    is_record = any(names & set(reads(test)) for test in own(context.listing.scope(value), ast.Compare))
    is_collection = isinstance(value, ast.Tuple | ast.List | ast.Dict)
    for start in _STARTS:
        pattern = (
            "type_mismatch" if is_collection and start in ("[]", "()", "{}", "set()") else "initial_value"
        )
        yield context.replace(
            pattern,
            (COST.start_at_zero_or_one if start in ("0", "1") else COST.other_start) + doubt,
            value,
            start,
        )
    for name in context.holding(value, *SEQUENCES):
        yield context.replace(
            "initial_value",
            (COST.record_starts_at_first if is_record else COST.start_at_first) + doubt,
            value,
            f"{name}[0]",
        )
        yield context.replace("initial_value", COST.start_at_length, value, f"len({name})")


def _without_one(context: EditContext, items: list[ast.expr], shown: ast.expr) -> Iterator[Edit]:
    spans = [context.listing.span(item) for item in items]
    for (start, _), (next_start, _) in pairwise(spans):
        yield context.edit("wrong_value", COST.item_dropped, shown, Patch(start, next_start, ""))
    yield context.edit("wrong_value", COST.item_dropped, shown, Patch(spans[-2][1], spans[-1][1], ""))
