"""A statement too many."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import last_line
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit

_REMOVABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Delete, ast.Return, ast.Break, ast.Continue, ast.If)
_MAX_LINES = 3


def propose(context: EditContext) -> Iterator[Edit]:
    statements: list[ast.stmt] = context.find(*_REMOVABLE)
    for statement in statements:
        is_short = last_line(statement) - statement.lineno < _MAX_LINES
        if is_short and not context.listing.is_elif(statement):
            yield context.edit(
                *_pattern_and_cost(context, statement), statement, context.patch.remove(statement)
            )


def _pattern_and_cost(context: EditContext, statement: ast.stmt) -> tuple[str, float]:
    function = context.listing.function(statement)
    if isinstance(statement, ast.Return) and function and function.name == "__init__":
        return "extra_step", EVIDENT
    if isinstance(statement, ast.Return | ast.Break) and context.listing.loops(statement):
        return "early_return", 3
    if isinstance(statement, ast.Delete) and isinstance(statement.targets[0], ast.Name):
        return "extra_step", EVIDENT if context.raised("NameError", "UnboundLocalError") else 3
    is_stray = function is None and any(error.line == statement.lineno for error in context.errors)
    return "extra_step", 2.8 if is_stray else 3.5
