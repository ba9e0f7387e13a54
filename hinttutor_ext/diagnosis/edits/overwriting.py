"""An assignment that wipes out a value which is still needed."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows

COST = Rows("overwriting")


def propose(context: EditContext) -> Iterator[Edit]:
    for assignment in context.find(ast.Assign):
        yield from _at_once(context, assignment)
        is_part = isinstance(assignment.targets[0], ast.Attribute | ast.Subscript)
        if is_part or context.listing.loops(assignment):
            yield from _accumulated(context, assignment)


def _at_once(context: EditContext, first: ast.Assign) -> Iterator[Edit]:
    """Joins `a = b` and `b = a`, where the second reads what the first has just replaced."""
    block, text = context.listing.siblings(first), context.text
    for second in block[block.index(first) + 1 :][:1]:
        if not isinstance(second, ast.Assign):
            continue
        if text(first.targets[0]) in map(text, within(second.value, ast.Name, ast.Subscript, ast.Attribute)):
            targets = f"{text(first.targets[0])}, {text(second.targets[0])}"
            both = context.patch.replace(first, f"{targets} = {text(first.value)}, {text(second.value)}")
            yield context.edit("missing_step", COST.at_once, first, both, context.patch.remove(second))


def _accumulated(context: EditContext, assignment: ast.Assign) -> Iterator[Edit]:
    target, value = assignment.targets[-1], assignment.value
    for symbol, cost in (("+=", COST.added), ("*=", COST.multiplied), ("-=", COST.subtracted)):
        patch = context.patch.operator(target, value, symbol)
        yield context.edit("lost_accumulation", cost, assignment, patch)
    if isinstance(target, ast.Name) and context.types_of(value) == {bool} and within(value, ast.Name):
        for word in "and", "or":
            joined = f"{target.id} {word} ({context.text(value)})"
            yield context.replace("lost_accumulation", COST.flag_kept, value, joined)
    item = context.text(value.elts[0] if isinstance(value, ast.List) and len(value.elts) == 1 else value)
    options = [f"{context.text(target)}.append({item})"]
    if isinstance(target, ast.Subscript):
        table, key = context.text(target.value), context.text(target.slice)
        if context.may_be(target.value, dict):
            options.append(f"{table}.setdefault({key}, []).append({item})")
            options.append(f"{table}[{key}] = {table}.get({key}, 0) + {item}")
        if context.raised("IndexError", at=assignment):
            yield context.replace(
                "wrong_index", COST.appended_at_crash, assignment, f"{table}.append({context.text(value)})"
            )
    yield from (
        context.replace("lost_accumulation", COST.collected, assignment, option) for option in options
    )
