"""Tells a check, and a tool for checking, by what its code does."""

import ast
import inspect
import re
import sys
from collections.abc import Mapping
from textwrap import dedent

from hinttutor_ext.exercises.claims import Claim, is_literal, read_claim
from hinttutor_ext.notebook.names import changed_in_place
from hinttutor_ext.notebook.statements import Statement, statements_of

_TOOL_NAME = re.compile(r"(?i)assert|check|test|verif|grade|hash|captur")
_TOOL_BODY = re.compile(r"\bassert|AssertionError|hashlib|stdout")
_COMPARER = re.compile(r"(?i)_*(is_?|all_?|almost_?)?(close|equal|same|compare|approx)")
_ASSERTS = re.compile(r"^\s*(assert\b|[\w.]*assert\w*\(|raise AssertionError)", re.MULTILINE)
_CALLS_FOLLOWED = 2


def is_check(statement: Statement, namespace: Mapping[str, object]) -> bool:
    """Whether the statement asserts, or hands an answer to something that does."""
    return statement.is_check or any(_judges(node, statement, namespace) for node in statement.walk())


def is_tool(name: str, definition: Statement) -> bool:
    """Whether a function or class of the notebook is there to test others."""
    looks_like_one = _TOOL_NAME.search(name) and _TOOL_BODY.search(definition.text)
    is_one = looks_like_one or _COMPARER.fullmatch(name) or any(map(_only_asserts, definition.nodes))
    return definition.is_definition and bool(is_one)


def is_bare(statement: Statement) -> bool:
    """Whether it is like `choice = "b"`, with no working in which to find a bug."""
    match statement.nodes:
        case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
            return is_literal(value) and not any(isinstance(node, ast.BinOp) for node in ast.walk(value))
    return False


def calculates(statement: Statement) -> bool:
    nodes = statement.walk()
    return any(
        isinstance(n, ast.AugAssign) or (isinstance(n, ast.BinOp) and not is_literal(n)) for n in nodes
    )


def claims_of(statement: Statement) -> list[Claim]:
    return [read_claim(node.test) for node in statement.walk() if isinstance(node, ast.Assert)]


def _only_asserts(function: ast.stmt) -> bool:
    """Whether a function gives and changes nothing, and asserts other than to guard its own work."""
    if not isinstance(function, ast.FunctionDef) or changed_in_place(function):
        return False
    gives = any(isinstance(node, ast.Return | ast.Yield) and node.value for node in ast.walk(function))
    judged = (node.test for node in ast.walk(function) if isinstance(node, ast.Assert))
    tries_a_call = any(isinstance(node, ast.Call) for test in judged for node in ast.walk(test))
    return not gives and (
        isinstance(function.body[-1], ast.Assert) or (tries_a_call and _is_handed_code(function))
    )


def _is_handed_code(function: ast.FunctionDef) -> bool:
    parameters = {argument.arg for argument in function.args.args}
    called = {ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call)}
    return not parameters or bool(parameters & called)


def _judges(node: ast.AST, statement: Statement, namespace: Mapping[str, object]) -> bool:
    match node:
        case ast.Raise(exc=ast.Name(id="AssertionError") | ast.Call(func=ast.Name(id="AssertionError"))):
            return True
        case ast.withitem(context_expr=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
            return "raises" in name.lower()
        case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) as call):
            # `check_sum(total)` hands an answer over; `check_prime(7)` is a student trying theirs.
            hands_over = not call.args or not all(map(is_literal, call.args))
            return name.startswith("assert") or (hands_over and _is_a_checker(call.func, name, namespace))
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[ast.Name(id=handed), *_]):
            return inspect.isfunction(namespace.get(handed)) and _is_a_checker(node.func, name, namespace)
    return False


def _is_a_checker(callee: ast.expr, name: str, namespace: Mapping[str, object]) -> bool:
    """The notebook's and the course's functions are read. A library asserts for its own reasons."""
    function = _look_up(callee, namespace)
    source = _source_of(function)
    if source and getattr(function, "__module__", None) == "__main__":
        return any(is_tool(name, statement) for statement in statements_of(source))
    # Otter's `check_all` raises nothing.
    is_named_so = name.startswith(("check", "test", "verify")) and name != "check_all"
    return is_named_so or _asserts(function, _CALLS_FOLLOWED)


def _asserts(function: object, depth: int) -> bool:
    if not inspect.isfunction(function) or not (source := _source_of(function)):
        return False
    called = (function.__globals__.get(name) for name in function.__code__.co_names if depth)
    return bool(_ASSERTS.search(source)) or any(_asserts(inner, depth - 1) for inner in called)


def _look_up(node: ast.expr, namespace: Mapping[str, object]) -> object:
    """The value of a dotted name, found without running any of the student's properties."""
    match node:
        case ast.Name(id=name):
            return namespace.get(name)
        case ast.Attribute(value=owner, attr=name):
            return inspect.getattr_static(_look_up(owner, namespace), name, None)
    return None


def _source_of(function: object) -> str:
    """Empty for what is installed, or is no function."""
    if not inspect.isfunction(function) or function.__code__.co_filename.startswith(
        (sys.prefix, sys.base_prefix)
    ):
        return ""
    try:
        return dedent(inspect.getsource(function))
    except OSError:
        return ""
