"""Where control can and cannot get to."""

import ast

from hinttutor_ext.diagnosis.code.listing import own

EXITS = (ast.Return, ast.Raise, ast.Break)


def always_leaves(block: list[ast.stmt], exits: tuple[type[ast.stmt], ...] = (ast.Return, ast.Raise)) -> bool:
    """Whether every path through the block ends in one of `exits`."""
    return any(_leaves(statement, exits) for statement in block)


def _leaves(statement: ast.stmt, exits: tuple[type[ast.stmt], ...]) -> bool:
    match statement:
        case ast.If(body=body, orelse=orelse):
            return always_leaves(body, exits) and always_leaves(orelse, exits)
        case ast.While(test=ast.Constant(value=True)):
            return not own(statement, ast.Break)
        case ast.For(orelse=orelse) | ast.While(orelse=orelse):
            return always_leaves(orelse, exits) and not own(statement, ast.Break)
        case ast.With(body=body) | ast.AsyncWith(body=body):
            return always_leaves(body, exits)
        case ast.Try(body=body, handlers=handlers):
            return all(always_leaves(block, exits) for block in [body, *(h.body for h in handlers)])
        case ast.Match(cases=cases):
            return all(always_leaves(case.body, exits) for case in cases)
    return isinstance(statement, exits)


def final_statements(block: list[ast.stmt]) -> list[ast.stmt]:
    """The statements with which the block can end, looking into its branches."""
    real = [statement for statement in block if not isinstance(statement, ast.Pass)]
    if real and isinstance(real[-1], ast.If):
        return final_statements(real[-1].body) + final_statements(real[-1].orelse)
    return real[-1:]
