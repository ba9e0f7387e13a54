"""A position for an element, a record for one of its fields, the reverse of each, and a missing key."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import assigns, called_name, reads, receiver
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows

COST = Rows("elements")

_BY_VALUE = {"pop": "remove", "remove": "pop"}


def propose(context: EditContext) -> Iterator[Edit]:
    for loop in context.find(ast.For):
        yield from _walks(context, loop)
    for statement in context.flagged("index_vs_element", ast.stmt):
        yield from _stored_back(context, statement)
    for name in context.loads():
        yield from _looked_up(context, name)
    for access in context.find(ast.Subscript):
        yield from _not_looked_up(context, access)
        if context.raised("KeyError", at=access):
            yield from _with_a_default(context, access)
    for comparison in context.find(ast.Compare):
        yield from _by_field(context, comparison)
    for call in context.find(ast.Call):
        if called_name(call) in _BY_VALUE and (target := receiver(call)) and len(call.args) == 1:
            yield from _by_value_or_position(context, call, context.text(target))


def _by_value_or_position(context: EditContext, call: ast.Call, items: str) -> Iterator[Edit]:
    item, other = context.text(call.args[0]), _BY_VALUE[called_name(call) or ""]
    keeps_none = call in context.flagged("in_place_result", ast.Call)
    pattern = "in_place_result" if keeps_none else "index_vs_element"
    if not isinstance(context.listing.parent[call], ast.Expr):
        yield context.replace(pattern, COST.item_for_removal, call, item)
    yield context.replace(pattern, COST.pop_or_remove, call, f"{items}.{other}({item})")
    cost = COST.pop_by_index if reads(call.args[0]) else COST.pop_by_index_of_literal
    yield context.replace(pattern, cost, call, f"{items}.pop({items}.index({item}))")


def _walks(context: EditContext, loop: ast.For) -> Iterator[Edit]:
    text = context.text(loop.iter)
    match loop.iter:
        case ast.Call(func=ast.Name(id="range"), args=[*_, ast.Call(func=ast.Name(id="len"), args=[items])]):
            yield context.replace(
                "index_vs_element", COST.items_for_positions, loop.iter, context.text(items)
            )
        case ast.Call(func=ast.Name(id="range"), args=[*_, stop]):
            yield context.replace(
                "index_vs_element", COST.length_in_range, stop, f"len({context.text(stop)})"
            )
        case _ if isinstance(loop.target, ast.Tuple):
            yield context.replace("index_vs_element", COST.other_walk, loop.iter, f"enumerate({text})")
            yield context.replace("index_vs_element", COST.other_walk, loop.iter, f"{operand(text)}.items()")
        case _:
            yield context.replace("index_vs_element", COST.other_walk, loop.iter, f"range(len({text}))")
            yield context.replace("type_mismatch", COST.range_for_number, loop.iter, f"range({text})")
            if dict in context.types_of(loop.iter):
                yield context.replace("index_vs_element", COST.other_walk, loop.iter, f"{text}.values()")


def _stored_back(context: EditContext, statement: ast.stmt) -> Iterator[Edit]:
    loop = context.listing.loops(statement)[0]
    if isinstance(loop, ast.For):
        target, items = within(statement, ast.Name)[0], context.text(loop.iter)
        patches = (
            context.patch.replace(loop.target, f"position, {target.id}"),
            context.patch.replace(loop.iter, f"enumerate({items})"),
            context.patch.replace(target, f"{items}[position]"),
        )
        yield context.edit("index_vs_element", COST.stored_back, statement, *patches)


def _looked_up(context: EditContext, name: ast.Name) -> Iterator[Edit]:
    parent = context.listing.parent[name]
    if isinstance(parent, ast.Attribute) or getattr(parent, "slice", None) is name:
        return
    loops = context.listing.loops(name)
    if any(name.id in assigns(loop.target) for loop in loops if isinstance(loop, ast.For)):
        for items in context.holding(name, *SEQUENCES, dict):
            if items != name.id:
                yield context.replace("index_vs_element", COST.looked_up, name, f"{items}[{name.id}]")
                yield context.replace(
                    "index_vs_element", COST.position_looked_up, name, f"{items}.index({name.id})"
                )
    if context.may_be(name, *SEQUENCES) and not isinstance(parent, ast.For):
        pattern, cost = (
            ("type_mismatch", COST.indexed_at_crash)
            if context.raised("TypeError", at=name)
            else ("wrong_index", COST.indexed)
        )
        for index in ["0", "1", "-1", *context.holding(name, int)[:4]]:
            yield context.replace(pattern, cost, name, f"{name.id}[{index}]")


def _not_looked_up(context: EditContext, access: ast.Subscript) -> Iterator[Edit]:
    if not isinstance(access.ctx, ast.Load):
        return
    pattern = "extra_step" if isinstance(access.slice, ast.Slice) else "wrong_index"
    yield context.replace(pattern, COST.not_indexed, access, context.text(access.value))
    if isinstance(access.slice, ast.Name):
        yield context.replace("index_vs_element", COST.index_for_item, access, access.slice.id)
    if not isinstance(access.slice, ast.Slice):
        for index in ("0", "1"):
            yield context.replace(
                "wrong_index", COST.field_of_item, access, f"{context.text(access)}[{index}]"
            )


def _by_field(context: EditContext, comparison: ast.Compare) -> Iterator[Edit]:
    sides = [comparison.left, comparison.comparators[0]]
    if all(isinstance(side, ast.Name | ast.Subscript) and context.may_be(side, *SEQUENCES) for side in sides):
        for index in ("0", "1", "-1"):
            patches = [context.patch.replace(side, f"{context.text(side)}[{index}]") for side in sides]
            yield context.edit("wrong_index", COST.compared_by_field, comparison, *patches)
        lengths = [context.patch.replace(side, f"len({context.text(side)})") for side in sides]
        yield context.edit("wrong_condition", COST.compared_by_length, comparison, *lengths)
    fields = [side for side in sides if isinstance(side, ast.Subscript) and integer(side.slice) is not None]
    if fields == sides:
        wholes = [context.patch.replace(field, context.text(field.value)) for field in fields]
        yield context.edit("wrong_index", COST.compared_whole, comparison, *wholes)


def _with_a_default(context: EditContext, access: ast.Subscript) -> Iterator[Edit]:
    """A dictionary key that is not there yet."""
    table, key = context.text(access.value), context.text(access.slice)
    statement = context.listing.statement(access)
    for default in ("0", "[]", "''", "None"):
        if isinstance(access.ctx, ast.Load):
            yield context.replace(
                "missing_key", COST.get_with_default, access, f"{table}.get({key}, {default})"
            )
        prepared = context.patch.before(statement, f"{table}.setdefault({key}, {default})")
        yield context.edit("missing_key", COST.key_prepared, access, prepared)
