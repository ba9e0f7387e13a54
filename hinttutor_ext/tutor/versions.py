"""What makes one run's code the same as another's."""

import ast
from hashlib import sha256

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.exercises.checks import is_inline_check
from hinttutor_ext.exercises.submission import Cell


def version_of(cells: tuple[Cell, ...]) -> str:
    """Comments, spacing, docstrings, checks and the order in which earlier cells ran do not count."""
    *earlier, last = (_essence(cell.source) for cell in cells)
    return sha256(repr((sorted(earlier), last)).encode()).hexdigest()[:32]


def _essence(source: str) -> str:
    try:
        module = ast.parse(source)
    except SyntaxError:  # Indentation may be the very thing that is being tried.
        lines = [line for line in source.split("\n") if tokens(line) and tokens(line)[0] != "assert"]
        return repr([(line.removesuffix(line.lstrip()), tokens(line)) for line in lines])
    module.body = _without_checks(module.body)
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    return ast.dump(module)


def _without_checks(statements: list[ast.stmt]) -> list[ast.stmt]:
    """A loop that holds an assert stays if it also does other work."""
    kept: list[ast.stmt] = []
    for statement in statements:
        if isinstance(statement, ast.For | ast.While | ast.If) and is_inline_check(statement):
            statement.body, statement.orelse = map(_without_checks, (statement.body, statement.orelse))
            if statement.body or statement.orelse:
                kept.append(statement)
        elif not is_inline_check(statement) and not isinstance(statement, ast.Pass):
            kept.append(statement)
    return kept
