"""A value of the wrong type, or one that needs a last step such as `abs` or `sorted`."""

import ast
import re
from collections.abc import Iterator
from math import isclose, tau

from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.code.phrases import is_read
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import FREE, RARE, Costing, Rows
from hinttutor_ext.notebook.names import RETURNS_NONE

COST = Rows("conversions")

_ORDERING = ("max", "min", "sorted", "sort")
_NUMBER = (int, float)
_COLLECTION = (list, tuple, set, range, dict)
_WRAPPINGS: tuple[tuple[str, tuple[type, ...], str, Costing], ...] = (
    ("int({})", (str, float), "type_mismatch", FREE),
    ("float({})", (str,), "type_mismatch", COST.to_another_type),
    ("str({})", _NUMBER, "type_mismatch", COST.to_another_type),
    ("list({})", (tuple, set, str, range, dict), "type_mismatch", FREE),
    ("tuple({})", (list, set), "type_mismatch", COST.to_another_type),
    ("[{}]", (object,), "type_mismatch", FREE),
    ("({},)", (object,), "type_mismatch", COST.packed_or_joined),
    ("len({})", (str, *_COLLECTION), "type_mismatch", COST.packed_or_joined),
    ("''.join({})", (list,), "type_mismatch", COST.packed_or_joined),
    ("' '.join({})", (list,), "type_mismatch", COST.packed_or_joined),
    ("set({})", (list, tuple, str), "missing_step", COST.unusual_step),
    ("sum({})", _COLLECTION, "missing_step", COST.unusual_step),
    ("sorted({})", _COLLECTION, "missing_step", COST.usual_step),
    ("{}[::-1]", SEQUENCES, "missing_step", COST.usual_step),
    ("abs({})", _NUMBER, "missing_step", COST.usual_step),
    ("round({})", (float,), "missing_step", COST.unusual_step),
    ("round({}, 2)", (float,), "missing_step", COST.unusual_step),
    ("-{}", _NUMBER, "wrong_operator", COST.unusual_step),
    ("{}[:-1]", SEQUENCES, "off_by_one", COST.unusual_step),
    ("{}[:-2]", (str,), "off_by_one", COST.unusual_step),
    ("{}.lower()", (str,), "missing_step", COST.usual_step),
    ("{}.upper()", (str,), "missing_step", COST.unusual_step),
    ("{}.strip()", (str,), "missing_step", COST.unusual_step),
    ("{}.split()", (str,), "missing_step", COST.usual_step),
)


def propose(context: EditContext) -> Iterator[Edit]:
    for node, cost in _values(context):
        if cost.total < RARE:
            yield from _wrapped(context, node, cost)
    yield from _in_radians(context)
    for node in context.find(ast.List, ast.Tuple):
        yield from _other_brackets(context, node)
    if any(called_name(call) in _ORDERING for call in context.find(ast.Call)):
        yield from _digits_as_numbers(context)


def _in_radians(context: EditContext) -> Iterator[Edit]:
    """An angle in degrees, given to a function that takes radians."""
    for call in context.find(ast.Call):
        is_converted = re.search(r"radians|deg2rad|\bpi\b", context.text(call))
        if called_name(call) in ("sin", "cos", "tan") and call.args and not is_converted:
            angle = f"{operand(context.text(call.args[0]))} * {tau / 360}"
            yield context.replace("missing_step", COST.degrees, call.args[0], angle)


def _digits_as_numbers(context: EditContext) -> Iterator[Edit]:
    """Texts that are put in order letter by letter, converted where they are made or compared."""
    for call in context.find(ast.Call):
        if called_name(call) == "split" and isinstance(context.listing.parent[call], ast.Assign):
            numbers = f"[float(text) for text in {context.text(call)}]"
            yield context.replace("type_mismatch", COST.digits_where_made, call, numbers)
        elif called_name(call) == "append" and call.args and context.may_be(call.args[0], str):
            number = f"float({context.text(call.args[0])})"
            yield context.replace("type_mismatch", COST.digits_where_made, call.args[0], number)
        elif called_name(call) in _ORDERING and len(call.args) == 1 and not call.keywords:
            by_value = f"{context.text(call)[:-1]}, key=float)"
            yield context.replace("type_mismatch", COST.digits_where_compared, call, by_value)


def propose_rare(context: EditContext) -> Iterator[Edit]:
    for node, cost in _values(context):
        if cost.total >= RARE:
            yield from _wrapped(context, node, cost)
    for comparison in context.find(ast.Compare):
        sides = [comparison.left, comparison.comparators[0]]
        for shape in ("{}.lower()", "set({})", "sorted({})", "int({})"):
            if all(context.may_be(side, *SEQUENCES) for side in sides):
                patches = [context.patch.replace(side, _wrap(shape, context.text(side))) for side in sides]
                yield context.edit("missing_step", COST.both_sides, comparison, *patches)


def _values(context: EditContext) -> Iterator[tuple[ast.expr, Costing]]:
    worked_out = context.find(ast.Call, ast.BinOp, ast.Subscript, ast.Attribute, ast.ListComp)
    for node in [*context.loads(), *worked_out]:
        parent = context.listing.parent[node]
        is_changed = isinstance(parent, ast.Attribute) and parent.attr in RETURNS_NONE
        is_used = is_read(node) and not isinstance(parent, ast.Expr)
        if is_used and not is_changed and not context.listing.is_callee(node):
            yield node, _cost(context, node)


def _cost(context: EditContext, node: ast.expr) -> Costing:
    if context.raised("TypeError", "AttributeError", "ValueError", at=node) or called_name(node) == "input":
        return COST.at_crash_or_input
    parent = context.listing.parent[node]
    if getattr(parent, "slice", None) is node and context.raised("KeyError", at=node):
        return COST.at_crash_or_input
    is_stored = isinstance(parent, ast.Assign | ast.Tuple) or called_name(parent) == "append"
    meets_text = any(re.search("'str'|sequence", e.message) for e in context.errors if e.kind == "TypeError")
    if is_stored and meets_text and context.types_of(node) == {str}:
        return COST.at_crash_or_input
    if isinstance(parent, ast.Return):
        return COST.returned
    return COST.assigned if isinstance(parent, ast.Assign | ast.AugAssign | ast.For) else COST.elsewhere


def _wrapped(context: EditContext, node: ast.expr, cost: Costing) -> Iterator[Edit]:
    unsure = FREE if context.types_of(node) else COST.type_unknown
    for shape, kinds, pattern, extra in _WRAPPINGS:
        if not context.may_be(node, *kinds):
            continue
        kind = "float_equality" if shape.startswith("round") and _is_only_inexact(context) else pattern
        yield context.replace(kind, cost + extra + unsure, node, _wrap(shape, context.text(node)))
    is_used_whole = isinstance(context.listing.parent[node], ast.Return | ast.For | ast.comprehension)
    if is_used_whole and context.may_be(node, *SEQUENCES):
        for name in context.holding(node, int):
            yield context.replace(
                "missing_step", cost + COST.first_few, node, f"{operand(context.text(node))}[:{name}]"
            )


def _is_only_inexact(context: EditContext) -> bool:
    pairs = [(reading.got, reading.expected) for reading in context.wrong_answers]
    return bool(pairs) and all(
        isinstance(got, float) and isinstance(expected, int | float) and isclose(got, expected)
        for got, expected in pairs
    )


def _wrap(shape: str, text: str) -> str:
    return shape.format(text if "({}" in shape or "[{}" in shape else operand(text))


def _other_brackets(context: EditContext, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.List | ast.Tuple) or not isinstance(node.ctx, ast.Load):
        return
    items = ", ".join(map(context.text, node.elts))
    other = f"[{items}]" if isinstance(node, ast.Tuple) else f"({items}{',' * (len(node.elts) == 1)})"
    yield context.replace("type_mismatch", COST.other_brackets, node, other)
    if len(node.elts) == 1:
        yield context.replace("type_mismatch", COST.brackets_dropped, node, items)
