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
ABOUT = "about "
_COMPARING_FUNCTIONS = {"isclose": ABOUT, "allclose": ABOUT, "array_equal": "", "array_equiv": ""}
_LIBRARY_ASSERT = re.compile(r"assert_\w*(?:equal|close)")

_HASHING = re.compile(
    r"""hashlib|hexdigest|\b(sha\d+|md5|_?hash\w*)\(.*["'][\da-f]{8,}["']|["'][\da-f]{32,}["']"""
)


@dataclass(frozen=True)
class Claim:
    subject: ast.expr
    expected: ast.expr | bool
    relation: str = ""


def read_claim(test: ast.expr) -> Claim:
    if cells := _compared_cell_by_cell(test):
        return read_claim(cells)
    match test:
        case ast.Compare(
            left=ast.Call(func=ast.Name(id="abs"), args=[ast.BinOp(left=one, op=ast.Sub(), right=other)]),
            ops=[ast.Lt() | ast.LtE()],
        ):
            return _either_way_round(one, other, ABOUT)
        case ast.Compare(left=one, ops=[ast.Eq() | ast.Is()], comparators=[other]):
            return _either_way_round(one, other, "")
        case ast.Compare(left=one, ops=[operator], comparators=[other]) if not is_literal(one):
            return Claim(one, other, _RELATIONS[type(operator)])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[one, other, *_]) if (
            name in _COMPARING_FUNCTIONS
        ):
            return _either_way_round(one, other, _COMPARING_FUNCTIONS[name])
        case ast.Call(func=ast.Attribute(value=one, attr="equals" | "eq"), args=[other]):
            return Claim(other, one) if _is_the_expected(one, other) else Claim(one, other)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return Claim(operand, False)
    return Claim(test, True)


def read_library_assert(source: str, name: str) -> tuple[str | None, bool] | None:
    """What the script's call of `assert_frame_equal` or the like is about, and whether that comes second.

    None if it makes no such call. With several calls, what they are about is not known.
    """
    try:
        nodes = ast.walk(ast.parse(source)) if _LIBRARY_ASSERT.fullmatch(name) else ()
    except (SyntaxError, ValueError):
        return None
    match [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func).rpartition(".")[2] == name]:
        case []:
            return None
        case [ast.Call(args=[one, other, *_])]:
            is_second = _is_the_expected(one, other)
            return ast.unparse(other if is_second else one), is_second
    return None, False


def cannot_fail(check: ast.Assert) -> bool:
    """`assert (test, "message")` asks whether a pair is empty."""
    return isinstance(check.test, ast.Tuple) and bool(check.test.elts)


def is_literal(node: ast.expr) -> bool:
    return not any(isinstance(inner, ast.Name) for inner in ast.walk(node))


def _compared_cell_by_cell(test: ast.expr) -> ast.expr | None:
    """The `a == b` of `(a == b).all()`, `all(a == b)` and the like."""
    match test:
        case ast.Call(func=ast.Name(id="all") | ast.Attribute(attr="all"), args=[inner], keywords=[]):
            pass
        case ast.Call(
            func=ast.Attribute(value=inner, attr="all" | "to_numpy"),
            args=[],
            keywords=[] | [ast.keyword(arg="axis", value=ast.Constant(value=None))],
        ):
            pass
        case ast.Attribute(value=inner, attr="values"):
            pass
        case _:
            return None
    match inner:
        case ast.Compare(ops=[ast.Eq()]) | ast.Call(func=ast.Attribute(attr="isclose" | "eq")):
            return inner
    return _compared_cell_by_cell(inner)


def _is_the_expected(one: ast.expr, other: ast.expr) -> bool:
    """Whether, against custom, the first of two compared values is the expected one."""
    is_named_so = isinstance(one, ast.Name) and one.id.lower().startswith("expected")
    return is_named_so or (is_literal(one) and not is_literal(other))


def _either_way_round(one: ast.expr, other: ast.expr, relation: str) -> Claim:
    if is_literal(one) and not is_literal(other):
        one, other = other, one
    return Claim(one, other, relation)


def is_hashed(code: str) -> bool:
    return bool(_HASHING.search(code))
