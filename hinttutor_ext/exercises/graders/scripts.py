"""Turns tests into single asserts, which tell the search most, wherever that keeps their meaning."""

import ast
import doctest

from hinttutor_ext.notebook.text import parse

_PREDICATES = {"all", "any", "isinstance", "callable", "isclose", "allclose", "array_equal", "equals"}


def as_separate_checks(script: str) -> list[str]:
    module = parse(script)
    if module is None or not are_independent(script):
        return [script]
    asserts = [node for node in module.body if isinstance(node, ast.Assert)]
    return [ast.get_source_segment(script, node) or "" for node in asserts]


def are_independent(script: str) -> bool:
    """Whether it is only asserts, none of which can count on what an earlier one did to some object."""
    module = parse(script)
    return module is not None and all(_is_remark(node) or _is_stateless(node) for node in module.body)


def is_predicate(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name in _PREDICATES
    return False


def doctest_as_script(text: str) -> str:
    """`>>> f(1) == 2` wanting `True` hides the value that an assert shows. Other doctests are kept."""
    lines = []
    for example in doctest.DocTestParser().get_examples(text):
        match getattr(parse(example.source), "body", None), example.want.strip():
            case [ast.Expr(value=value)], "True" | "np.True_" if is_predicate(value):
                lines.append(f"assert {ast.unparse(value)}\n")
            case [ast.Expr()], _:
                return text
            case _, "":
                lines.append(example.source)
            case _:
                return text
    return "".join(lines)


def _is_remark(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"), args=[ast.Constant()])):
            return True
    return isinstance(node, ast.Pass)


def _is_stateless(node: ast.stmt) -> bool:
    calls = [inner for inner in ast.walk(node) if isinstance(inner, ast.Call) and not is_predicate(inner)]
    return isinstance(node, ast.Assert) and all(
        isinstance(call.func, ast.Name) and not any(isinstance(value, ast.Name) for value in call.args)
        for call in calls
    )
