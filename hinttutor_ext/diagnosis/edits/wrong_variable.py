"""One of the student's variables in place of another."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import assigns, called_name
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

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
            patches = [context.patch.replace(name, other) for name in names]
            yield context.edit("wrong_name", _cost(context, names[0], other) + 1, names[0], *patches)


def _is_loop_target(context: EditContext, name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store) and isinstance(context.listing.statement(name), ast.For)


def _others(context: EditContext, name: ast.Name) -> list[str]:
    return [other for other in context.variables(name) if other != name.id][:_MAX_VARIABLES]


def _cost(context: EditContext, name: ast.Name, other: str) -> float:
    mine, theirs = context.types(name.id, name), context.types(other, name)
    is_unlike = (
        bool(mine and theirs) and not mine & theirs and not (mine | theirs) <= {list, tuple, int, float}
    )
    is_unlike |= bool(mine and theirs) and (mine <= {int, float}) != (theirs <= {int, float})
    is_blamed = isinstance(context.listing.parent[name], ast.Return) or any(
        e.line == name.lineno for e in context.errors
    )
    cost = 3.2 + (1.6 if is_unlike and not is_blamed else 0) + (0.7 if isinstance(name.ctx, ast.Store) else 0)
    attribute = getattr(next(iter(getattr(context.listing.parent[name], "targets", [])), None), "attr", None)
    cost += (name.id == attribute) - (other == attribute)  # `self.size = size` is how it is usually written.
    return cost - (1 if other in context.unread(name) else 0)


def _pattern(context: EditContext, name: ast.Name, other: str) -> str:
    for loop in context.listing.loops(name):
        is_counted = isinstance(loop, ast.For) and called_name(loop.iter) == "enumerate"
        if is_counted and isinstance(loop, ast.For) and {name.id, other} == set(assigns(loop.target)):
            return "index_vs_element"
    return "wrong_name"
