"""An assignment that wipes out a value which is still needed."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit


def propose(context: EditContext) -> Iterator[Edit]:
    for assignment in context.find(ast.Assign):
        yield from _at_once(context, assignment)
        if context.listing.loops(assignment) or isinstance(
            assignment.targets[0], ast.Attribute | ast.Subscript
        ):
            yield from _accumulated(context, assignment)


def _at_once(context: EditContext, first: ast.Assign) -> Iterator[Edit]:
    """`a = b` and then `b = a`: the second reads what the first has just replaced."""
    block, text = context.listing.siblings(first), context.text
    for second in block[block.index(first) + 1 :][:1]:
        if isinstance(second, ast.Assign) and text(first.targets[0]) in map(
            text, within(second.value, ast.Name, ast.Subscript, ast.Attribute)
        ):
            targets = f"{text(first.targets[0])}, {text(second.targets[0])}"
            both = f"{targets} = {text(first.value)}, {text(second.value)}"
            yield context.edit(
                "misplaced_statement",
                2.1,
                first,
                context.patch.replace(first, both),
                context.patch.remove(second),
            )


def _accumulated(context: EditContext, assignment: ast.Assign) -> Iterator[Edit]:
    target, value = assignment.targets[-1], assignment.value
    for symbol, cost in (("+=", 2.6), ("*=", 3.3), ("-=", 3.6)):
        yield context.edit(
            "lost_accumulation", cost, assignment, context.patch.operator(target, value, symbol)
        )
    item = context.text(value.elts[0] if isinstance(value, ast.List) and len(value.elts) == 1 else value)
    options = [f"{context.text(target)}.append({item})"]
    if isinstance(target, ast.Subscript) and context.may_be(target.value, dict):
        table, key = context.text(target.value), context.text(target.slice)
        options += [
            f"{table}.setdefault({key}, []).append({item})",
            f"{table}[{key}] = {table}.get({key}, 0) + {item}",
        ]
    if isinstance(target, ast.Subscript) and context.raised("IndexError", at=assignment):
        yield context.replace(
            "wrong_index", 2.2, assignment, f"{context.text(target.value)}.append({context.text(value)})"
        )
    yield from (context.replace("lost_accumulation", 2.8, assignment, option) for option in options)
