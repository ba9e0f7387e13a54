"""What one statement looks like: a check, a tool for checking, a secret answer."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from hinttutor_ext.exercises.claims import Claim, is_literal, read_claim
from hinttutor_ext.notebook.names import DefinitionNode
from hinttutor_ext.notebook.statements import Statement
from hinttutor_ext.notebook.text import parse

_TOOL_NAME = re.compile(r"(?i)assert|check|test|verif|grade|hash|captur")
_TOOL_BODY = re.compile(r"\bassert|AssertionError|hashlib|stdout")
_COMPARER = re.compile(r"(?i)_*(is_?|all_?|almost_?)?(close|equal|same|compare|approx)")


@lru_cache(maxsize=1024)
def node_of(statement: Statement) -> ast.Module:
    """Empty for a cell that does not parse."""
    return parse(statement.text) or ast.Module([], [])


def is_definition(statement: Statement) -> bool:
    return any(isinstance(node, DefinitionNode) for node in node_of(statement).body)


def is_import(statement: Statement) -> bool:
    return any(isinstance(node, ast.Import | ast.ImportFrom) for node in node_of(statement).body)


def is_display(statement: Statement) -> bool:
    """A docstring, a `print`, a plot, or a value that is only there to be seen."""
    match node_of(statement).body:
        case [ast.Expr(value=ast.Call(func=function))]:
            return bool(re.search(r"\b(print|display|show|head|plt|plot)\b", ast.unparse(function)))
        case [ast.Expr(value=ast.Constant() | ast.Name()) | ast.Pass()]:
            return True
    return False


def is_check(statement: Statement) -> bool:
    return statement.is_check or any(map(_judges, _top_level(node_of(statement))))


def is_tool(name: str, definition: Statement) -> bool:
    """Whether a function or class of the notebook is there to test others."""
    looks_like_one = _TOOL_NAME.search(name) and _TOOL_BODY.search(definition.text)
    return is_definition(definition) and bool(looks_like_one or _COMPARER.fullmatch(name))


def is_bare(statement: Statement) -> bool:
    """Such as `choice = "b"`: there is no working in which to find a bug."""
    match node_of(statement).body:
        case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
            return is_literal(value) and not any(isinstance(node, ast.BinOp) for node in ast.walk(value))
    return False


def calculates(statement: Statement) -> bool:
    nodes = ast.walk(node_of(statement))
    return any(
        isinstance(n, ast.AugAssign) or (isinstance(n, ast.BinOp) and not is_literal(n)) for n in nodes
    )


def claims_of(statement: Statement) -> list[Claim]:
    asserts = (node for node in _top_level(node_of(statement)) if isinstance(node, ast.Assert))
    return [read_claim(node.test) for node in asserts]


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, DefinitionNode):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _top_level(child)


def _judges(node: ast.AST) -> bool:
    """`check_sum(total)` hands an answer over to be judged; `check_prime(7)` is a student trying theirs."""
    match node:
        case ast.Raise(exc=ast.Name(id="AssertionError") | ast.Call(func=ast.Name(id="AssertionError"))):
            return True
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="check_all"))):  # Otter's, which raises nothing.
            return False
        case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments)):
            hands_over = not arguments or not all(map(is_literal, arguments))
            return name.startswith("assert") or (hands_over and name.startswith(("check", "test", "verify")))
        case ast.withitem(context_expr=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
            return "raises" in name.lower()
    return False
