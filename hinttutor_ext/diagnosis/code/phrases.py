"""Small facts about expressions, and ways to write their close relatives."""

import ast
from itertools import pairwise

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.code.patches import operand

SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.MatMult: "@",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.And: "and",
    ast.Or: "or",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}


def integer(node: ast.AST | None) -> int | None:
    """The value of a literal such as `3` or `-1`."""
    match node:
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value))):
            return -value
    return None


def shifted(listing: Listing, node: ast.expr, by: int) -> str:
    """The expression plus `by`, as a person would write it: `n - 1` shifted by 1 is `n`."""
    if (value := integer(node)) is not None:
        return str(value + by)
    base = listing.of(node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        if (offset := integer(node.right)) is not None:
            base, by = listing.of(node.left), by + (offset if isinstance(node.op, ast.Add) else -offset)
    elif isinstance(node, ast.IfExp | ast.BoolOp | ast.Compare):
        base = operand(base)
    return f"{base} {'+' if by > 0 else '-'} {abs(by)}" if by else base


def is_read(node: ast.expr) -> bool:
    """Whether the expression gives a value, and is not being assigned to or deleted."""
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def is_position(listing: Listing, node: ast.AST) -> bool:
    """Whether the node is an index, a slice bound or an argument of `range`, or a term of one."""
    parent = listing.parent[node]
    if isinstance(parent, ast.BinOp | ast.UnaryOp):
        return is_position(listing, parent)
    is_index = isinstance(parent, ast.Subscript) and parent.slice is node
    return is_index or isinstance(parent, ast.Slice) or called_name(parent) == "range"


def is_starting_value(listing: Listing, node: ast.AST) -> bool:
    """Whether the node is all that is assigned to a variable which is changed again later."""
    statement = listing.statement(node)
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return False
    is_whole = node is statement.value or node in getattr(statement.value, "elts", ())
    later = listing.siblings(statement)[listing.siblings(statement).index(statement) :]
    return is_whole and any(isinstance(inner, ast.For | ast.While) for s in later for inner in ast.walk(s))


def conditions(listing: Listing) -> list[ast.expr]:
    owners: list[ast.If | ast.While | ast.IfExp] = listing.find(ast.If, ast.While, ast.IfExp)
    filters = [test for clause in listing.find(ast.comprehension) for test in clause.ifs]
    return [owner.test for owner in owners] + filters


def in_condition(listing: Listing, node: ast.AST) -> bool:
    chain = [node, *listing.ancestors(node)]
    return any(
        inner is getattr(outer, "test", None) or inner in getattr(outer, "ifs", ())
        for inner, outer in pairwise(chain)
    )


def literal_pattern(listing: Listing, node: ast.expr) -> str:
    """The kind of bug that a wrong literal is, going by where it stands."""
    if is_starting_value(listing, node):
        return "initial_value"
    return "wrong_index" if isinstance(listing.parent[node], ast.Subscript | ast.Slice) else "wrong_value"
