"""The small bugs that a novice could have made in a correct answer."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from hinttutor_ext.diagnosis.audit.records import PlantedBug
from hinttutor_ext.diagnosis.code.listing import LOOPS, Listing, Loop
from hinttutor_ext.diagnosis.code.patches import Patch, Patcher, apply_patches
from hinttutor_ext.diagnosis.places import code_of

_OTHER_OPERATORS: dict[type, tuple[tuple[str, str], ...]] = {
    ast.Lt: (("boundary", "<="), ("wrong_condition", ">")),
    ast.LtE: (("boundary", "<"), ("wrong_condition", ">=")),
    ast.Gt: (("boundary", ">="), ("wrong_condition", "<")),
    ast.GtE: (("boundary", ">"), ("wrong_condition", "<=")),
    ast.Eq: (("wrong_condition", "!="),),
    ast.NotEq: (("wrong_condition", "=="),),
    ast.In: (("wrong_condition", "not in"),),
    ast.NotIn: (("wrong_condition", "in"),),
    ast.And: (("boolean_logic", "or"),),
    ast.Or: (("boolean_logic", "and"),),
    ast.Add: (("wrong_operator", "-"),),
    ast.Sub: (("wrong_operator", "+"),),
    ast.Mult: (("wrong_operator", "+"),),
    ast.Div: (("wrong_operator", "//"),),
    ast.FloorDiv: (("wrong_operator", "/"),),
    ast.Mod: (("wrong_operator", "//"),),
    ast.Pow: (("wrong_operator", "*"),),
}
_OTHER_FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}
_TIDYING_METHODS = ("lower", "upper", "strip", "copy", "dropna")


class _Slip(NamedTuple):
    pattern: str
    patch: Patch


def plant_bugs(source: str) -> list[PlantedBug]:
    listing = Listing(source)
    patcher = Patcher(listing)
    slips = [*_operators(listing, patcher), *_values(listing, patcher), *_statements(listing, patcher)]
    bugs = {bug.source: bug for slip in slips for bug in [_planted(listing, slip)]}
    return sorted(bugs.values(), key=lambda bug: bug.line)


def _planted(listing: Listing, slip: _Slip) -> PlantedBug:
    source = apply_patches(listing.text, [slip.patch])
    line = listing.text.count("\n", 0, slip.patch.start) + 1
    before, after = (code_of(text.split("\n")[line - 1]) for text in (listing.text, source))
    changes = {
        "missing_step": f"without `{before}`",
        "missing_case": f"without the case `{before}`",
        "early_return": f"`{before}` inside the loop",
    }
    return PlantedBug(slip.pattern, line, changes.get(slip.pattern, f"`{after}` for `{before}`"), source)


def _operators(listing: Listing, patcher: Patcher) -> Iterator[_Slip]:
    found: list[tuple[ast.AST, ast.expr, ast.expr]] = []
    found += [(node.ops[0], node.left, node.comparators[0]) for node in listing.find(ast.Compare)]
    found += [(node.op, node.values[0], node.values[1]) for node in listing.find(ast.BoolOp)]
    found += [(node.op, node.left, node.right) for node in listing.find(ast.BinOp)]
    for operator, left, right in found:
        for pattern, symbol in _OTHER_OPERATORS.get(type(operator), ()):
            yield _Slip(pattern, patcher.operator(left, right, symbol))
    for update in listing.find(ast.AugAssign):
        yield _Slip("lost_accumulation", patcher.operator(update.target, update.value, "="))


def _values(listing: Listing, patcher: Patcher) -> Iterator[_Slip]:
    for node in listing.find(ast.Constant, ast.Call, ast.Await):
        for pattern, text in _other_values(listing, node):
            yield _Slip(pattern, patcher.replace(node, text))


def _other_values(listing: Listing, node: ast.expr) -> Iterator[tuple[str, str]]:
    is_data = isinstance(listing.parent[node], ast.List | ast.Tuple | ast.Dict | ast.Set)
    match node:
        case ast.Constant(value=bool(value)):
            yield "wrong_value", str(not value)
        case ast.Constant(value=int(value)) if not is_data:
            yield from (("off_by_one", str(other)) for other in (value + 1, value - 1) if other >= 0)
        case ast.Call(func=ast.Name(id="len")):
            yield "off_by_one", f"{listing.of(node)} - 1"
        case ast.Call(func=ast.Name(id=name)) if name in _OTHER_FUNCTIONS:
            yield "wrong_function", listing.of(node).replace(name, _OTHER_FUNCTIONS[name], 1)
        case ast.Call(func=ast.Attribute(value=receiver, attr=name), args=[]) if name in _TIDYING_METHODS:
            yield "discarded_result", listing.of(receiver)
        case ast.Await(value=awaited):
            yield "missing_await", listing.of(awaited)


def _statements(listing: Listing, patcher: Patcher) -> Iterator[_Slip]:
    for step in listing.find(ast.Expr):
        if isinstance(step.value, ast.Call) and listing.parent[step] is not listing.tree:
            yield _Slip("missing_step", patcher.remove(step))
    for case in listing.find(ast.If):
        if (
            not case.orelse
            and not listing.is_elif(case)
            and isinstance(case.body[-1], ast.Return | ast.Raise)
        ):
            yield _Slip("missing_case", patcher.remove(case))
    loops: list[Loop] = listing.find(*LOOPS)
    for loop in loops:
        match listing.siblings(loop)[-2:]:
            case [before, ast.Return() as end] if before is loop:
                start = listing.line_start(end.lineno)
                yield _Slip("early_return", Patch(start, start, patcher.step))
