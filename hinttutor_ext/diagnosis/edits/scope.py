"""Names that live in another scope than the student thinks, or that hide one another."""

import ast
from collections.abc import Iterator
from itertools import combinations

from hinttutor_ext.diagnosis.code.listing import Function, own, within
from hinttutor_ext.diagnosis.code.names import assigns, parameters, reads, variables
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit


def propose(context: EditContext) -> Iterator[Edit]:
    for function in context.functions():
        yield from _declared(context, function)
        yield from _overwritten_parameters(context, function)
    for name in context.flagged("shadowed_name", ast.Name):
        scope = context.listing.scope(name)
        uses = [use for use in within(scope, ast.Name) if use.id == name.id]
        as_variable = [use for use in uses if getattr(context.listing.parent[use], "func", None) is not use]
        yield _renamed(context, EVIDENT, name, as_variable)
    for loop in context.find(ast.For):
        yield from _reused_loop_variable(context, loop)


def _declared(context: EditContext, function: Function) -> Iterator[Edit]:
    outer = context.listing.scope(function)
    keyword = "global" if isinstance(outer, ast.Module) else "nonlocal"
    for name in own(function, ast.Name):
        if (
            isinstance(name.ctx, ast.Store)
            and name.id in variables(outer)
            and name.id not in parameters(function)
        ):
            cost = EVIDENT if context.raised("UnboundLocalError", at=name) else 2.6
            yield context.edit(
                "scope", cost, name, context.patch.before(function.body[0], f"{keyword} {name.id}")
            )


def _overwritten_parameters(context: EditContext, function: Function) -> Iterator[Edit]:
    for statement in function.body:
        overwritten = set(assigns(statement)) & set(parameters(function)) - set(reads(statement))
        if isinstance(statement, ast.Assign) and overwritten:
            cost = EVIDENT if context.raised("EOFError", at=statement) else 1.6
            yield context.edit("shadowed_name", cost, statement, context.patch.remove(statement))


def _reused_loop_variable(context: EditContext, loop: ast.For) -> Iterator[Edit]:
    """Each use inside the loop may mean either the loop's variable or the one that it hides."""
    scope = context.listing.scope(loop)
    earlier = {name.id for name in own(scope, ast.Name) if name.lineno < loop.lineno}
    earlier |= set(parameters(scope) if isinstance(scope, Function) else ())
    for target in within(loop.target, ast.Name):
        uses = [n for statement in loop.body for n in within(statement, ast.Name) if n.id == target.id]
        if target.id in earlier and len(uses) <= 4:
            for count in range(len(uses) + 1):
                yield from (
                    _renamed(context, 2.8, target, [target, *some]) for some in combinations(uses, count)
                )


def _renamed(context: EditContext, cost: float, shown: ast.Name, uses: list[ast.Name]) -> Edit:
    return context.edit(
        "shadowed_name", cost, shown, *(context.patch.replace(use, use.id + "_") for use in uses)
    )
