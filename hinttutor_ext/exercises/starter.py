"""Tells starter code from a first try."""

import ast

from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.notebook.statements import is_inline_check
from hinttutor_ext.notebook.text import parse


def is_unstarted(module: ast.Module, outcome: Outcome) -> bool:
    """An import that fails is a bug, even where nothing else has been written."""
    has_bad_import = outcome.error is not None and outcome.error.kind in (
        "ImportError",
        "ModuleNotFoundError",
    )
    return is_placeholder(module) and not has_bad_import


def is_placeholder(module: ast.Module) -> bool:
    """Whether the code is empty, or holds blanks to fill in and no function with any work in it."""
    statements = [s for s in module.body if not is_inline_check(s) and not _is_docstring(s)]
    if all(isinstance(s, ast.Import | ast.ImportFrom | ast.Pass) for s in statements):
        return not any(is_inline_check(s) for s in module.body)
    functions = [
        node
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    blank = list(map(is_blank_function, functions))
    blank += [True for s in statements if _is_blank(s) and not isinstance(s, ast.Pass)]
    return bool(blank) and all(blank)


def is_blank_function(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return all(_is_blank(statement) or _is_docstring(statement) for statement in function.body)


def _is_docstring(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(value=ast.Constant(value=str())):
            return True
    return False


def _is_blank(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Return(value=None):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
        case ast.Expr(value=value) | ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.Return(value):
            return isinstance(value, ast.Constant) and value.value is ...
    return False


def is_blank(source: str) -> bool:
    module = parse(source)
    return module is not None and is_placeholder(module)
