"""Reads an assert as a claim: this call should give that value, or something with that hash."""

import ast
import re
from dataclasses import dataclass

_RELATIONS: dict[type[ast.cmpop], str] = {
    ast.Eq: "",
    ast.Is: "",
    ast.NotEq: "anything but ",
    ast.IsNot: "anything but ",
    ast.Lt: "less than ",
    ast.LtE: "at most ",
    ast.Gt: "more than ",
    ast.GtE: "at least ",
    ast.In: "one of ",
    ast.NotIn: "none of ",
}
_COMPARING_FUNCTIONS = {"isclose": "about ", "allclose": "about ", "array_equal": ""}

_HASHING = re.compile(
    r"""hashlib|hexdigest|\b(sha\d+|md5|_?hash\w*)\(.*["'][\da-f]{8,}["']|["'][\da-f]{32,}["']"""
)


@dataclass(frozen=True)
class Claim:
    subject: ast.expr
    expected: ast.expr | bool
    relation: str = ""


def read_claim(test: ast.expr) -> Claim:
    match test:
        case ast.Compare(
            left=ast.Call(func=ast.Name(id="abs"), args=[ast.BinOp(left=one, op=ast.Sub(), right=other)]),
            ops=[ast.Lt() | ast.LtE()],
        ):
            return _either_way_round(one, other, "about ")
        case ast.Compare(left=one, ops=[ast.Eq() | ast.Is()], comparators=[other]):
            return _either_way_round(one, other, "")
        case ast.Compare(left=one, ops=[operator], comparators=[other]) if not is_literal(one):
            return Claim(one, other, _RELATIONS[type(operator)])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[one, other, *_]) if (
            name in _COMPARING_FUNCTIONS
        ):
            return _either_way_round(one, other, _COMPARING_FUNCTIONS[name])
        case ast.Call(func=ast.Attribute(value=one, attr="equals"), args=[other]):
            return Claim(one, other)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return Claim(operand, False)
    return Claim(test, True)


def cannot_fail(check: ast.Assert) -> bool:
    """`assert (test, "message")` asks whether a pair is empty."""
    return isinstance(check.test, ast.Tuple) and bool(check.test.elts)


def is_literal(node: ast.expr) -> bool:
    return not any(isinstance(inner, ast.Name) for inner in ast.walk(node))


def _either_way_round(one: ast.expr, other: ast.expr, relation: str) -> Claim:
    if is_literal(one) and not is_literal(other):
        one, other = other, one
    return Claim(one, other, relation)


def is_hashed(code: str) -> bool:
    return bool(_HASHING.search(code))
