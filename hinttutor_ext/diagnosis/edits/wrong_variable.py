"""One of the student's variables in place of another, in the same scope or in another."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from hinttutor_ext.diagnosis.code.listing import Function, own, within
from hinttutor_ext.diagnosis.code.names import (
    BUILTINS,
    assigns,
    called_name,
    loop_variables,
    parameters,
    reads,
    variables,
)
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import FREE, Costing, Rows

COST = Rows("wrong_variable")

_MAX_VARIABLES = 14


def propose(context: EditContext) -> Iterator[Edit]:
    repeats: dict[tuple[ast.AST, str], list[ast.Name]] = defaultdict(list)
    for name in context.find(ast.Name):
        if name.id not in context.variables(name) or _is_loop_target(context, name):
            continue
        for other in _others(context, name):
            yield context.replace(_pattern(context, name, other), _cost(context, name, other), name, other)
        for group in (context.listing.statement(name), *context.listing.loops(name)[:1]):
            if isinstance(name.ctx, ast.Load) or group is context.listing.statement(name):
                repeats[group, name.id].append(name)
    for names in repeats.values():
        for other in _others(context, names[0]) if len(names) > 1 else ():
            yield context.rename(
                "wrong_name", _cost(context, names[0], other) + COST.every_use, names[0], names, other
            )
    yield from _scopes(context)


def _is_loop_target(context: EditContext, name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store) and isinstance(context.listing.statement(name), ast.For)


def _others(context: EditContext, name: ast.Name) -> list[str]:
    return [other for other in context.variables(name) if other != name.id][:_MAX_VARIABLES]


def _cost(context: EditContext, name: ast.Name, other: str) -> Costing:
    mine, theirs = context.types(name.id, name), context.types(other, name)
    is_unlike = bool(mine and theirs) and (
        (not mine & theirs and not (mine | theirs) <= {list, tuple, int, float})
        or (mine <= {int, float}) != (theirs <= {int, float})
    )
    parent = context.listing.parent[name]
    is_blamed = isinstance(parent, ast.Return) or any(error.line == name.lineno for error in context.errors)
    cost = (
        COST.other_variable
        + (COST.unlike_type if is_unlike and not is_blamed else FREE)
        + (COST.assigned_to if isinstance(name.ctx, ast.Store) else FREE)
    )
    attribute = getattr(next(iter(getattr(parent, "targets", [])), None), "attr", None)
    # `self.size = size` is how it is usually written.
    cost += COST.named_as_attribute * ((name.id == attribute) - (other == attribute))
    return cost - (COST.otherwise_unread if other in context.unread(name) else FREE)


def _pattern(context: EditContext, name: ast.Name, other: str) -> str:
    for loop in context.listing.loops(name):
        is_counted = isinstance(loop, ast.For) and called_name(loop.iter) == "enumerate"
        if is_counted and {name.id, other} == set(loop_variables([loop])):
            return "index_vs_element"
    return "wrong_name"


def _scopes(context: EditContext) -> Iterator[Edit]:
    """Names that live in another scope than the student thinks, or that hide one another."""
    for function in context.functions():
        yield from _declared(context, function)
        yield from _parameters_passed_over(context, function)
        yield from _overwritten_parameters(context, function)
    for name in context.flagged("shadowed_name", ast.Name):
        scope = context.listing.scope(name)
        uses = [use for use in within(scope, ast.Name) if use.id == name.id]
        as_variable = [use for use in uses if not context.listing.is_callee(use)]
        yield context.rename("shadowed_name", COST.hiding_name_renamed, name, as_variable, name.id + "_")
    for loop in context.find(ast.For):
        yield from _reused_loop_variable(context, loop)


def _declared(context: EditContext, function: Function) -> Iterator[Edit]:
    outer = context.listing.scope(function)
    keyword = "global" if isinstance(outer, ast.Module) else "nonlocal"
    shared = set(variables(outer)) - set(parameters(function))
    for name in own(function, ast.Name):
        if isinstance(name.ctx, ast.Store) and name.id in shared:
            cost = COST.declared_at_crash if context.raised("UnboundLocalError", at=name) else COST.declared
            declaration = context.patch.before(function.body[0], f"{keyword} {name.id}")
            yield context.edit("scope", cost, name, declaration)


def _parameters_passed_over(context: EditContext, function: Function) -> Iterator[Edit]:
    """A variable of the notebook, where a parameter was meant: most likely one that nothing reads."""
    meant = sorted(set(parameters(function)) - {"self"})
    outer: dict[str, list[ast.Name]] = defaultdict(list)
    for name in own(function, ast.Name) if meant else ():
        is_a_value = not (context.listing.is_callee(name) or name.id in BUILTINS)
        if is_a_value and name.id not in context.variables(name):
            outer[name.id].append(name)
    for uses, parameter in product(outer.values(), meant):
        is_unread = parameter in context.unread(function.body[0])
        if is_unread or any(f"({uses[0].id}" in check for check in context.profile.checks):
            cost = COST.parameter_passed_over if is_unread else COST.argument_for_parameter
            yield context.rename("scope", cost, uses[0], uses, parameter)


def _overwritten_parameters(context: EditContext, function: Function) -> Iterator[Edit]:
    for statement in function.body:
        overwritten = set(assigns(statement)) & set(parameters(function)) - set(reads(statement))
        if isinstance(statement, ast.Assign) and overwritten:
            cost = (
                COST.input_over_parameter
                if context.raised("EOFError", at=statement)
                else COST.parameter_overwritten
            )
            yield context.edit("shadowed_name", cost, statement, context.patch.remove(statement))


def _reused_loop_variable(context: EditContext, loop: ast.For) -> Iterator[Edit]:
    """Renames a loop's variable that hides another. Each use inside the loop may mean either."""
    scope = context.listing.scope(loop)
    earlier = {name.id for name in own(scope, ast.Name) if name.lineno < loop.lineno}
    earlier |= set(parameters(scope) if isinstance(scope, Function) else ())
    for target in within(loop.target, ast.Name):
        uses = [n for statement in loop.body for n in within(statement, ast.Name) if n.id == target.id]
        if target.id in earlier and len(uses) <= 4:
            for count in range(len(uses) + 1):
                for some in combinations(uses, count):
                    yield context.rename(
                        "shadowed_name", COST.loop_variable_renamed, target, [target, *some], target.id + "_"
                    )
