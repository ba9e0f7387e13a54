"""Names that live in another scope than the student thinks, or that hide one another."""

import ast
from collections.abc import Iterator
from itertools import combinations

from hinttutor_ext.diagnosis.code.listing import Function, own, within
from hinttutor_ext.diagnosis.code.names import assigns, parameters, reads, variables
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    for function in scene.functions():
        yield from _declared(scene, function)
        yield from _overwritten_parameters(scene, function)
    for name in scene.flagged("shadowed_name", ast.Name):
        scope = scene.listing.scope(name)
        uses = [use for use in within(scope, ast.Name) if use.id == name.id]
        as_variable = [use for use in uses if getattr(scene.listing.parent[use], "func", None) is not use]
        yield _renamed(scene, EVIDENT, name, as_variable)
    for loop in scene.find(ast.For):
        yield from _reused_loop_variable(scene, loop)


def _declared(scene: Scene, function: Function) -> Iterator[Edit]:
    outer = scene.listing.scope(function)
    keyword = "global" if isinstance(outer, ast.Module) else "nonlocal"
    for name in own(function, ast.Name):
        if (
            isinstance(name.ctx, ast.Store)
            and name.id in variables(outer)
            and name.id not in parameters(function)
        ):
            cost = EVIDENT if scene.raised("UnboundLocalError", at=name) else 2.6
            yield scene.edit(
                "scope", cost, name, scene.patch.before(function.body[0], f"{keyword} {name.id}")
            )


def _overwritten_parameters(scene: Scene, function: Function) -> Iterator[Edit]:
    for statement in function.body:
        overwritten = set(assigns(statement)) & set(parameters(function)) - set(reads(statement))
        if isinstance(statement, ast.Assign) and overwritten:
            cost = EVIDENT if scene.raised("EOFError", at=statement) else 1.6
            yield scene.edit("shadowed_name", cost, statement, scene.patch.remove(statement))


def _reused_loop_variable(scene: Scene, loop: ast.For) -> Iterator[Edit]:
    """Each use inside the loop may mean either the loop's variable or the one that it hides."""
    scope = scene.listing.scope(loop)
    earlier = {name.id for name in own(scope, ast.Name) if name.lineno < loop.lineno}
    earlier |= set(parameters(scope) if isinstance(scope, Function) else ())
    for target in within(loop.target, ast.Name):
        uses = [n for statement in loop.body for n in within(statement, ast.Name) if n.id == target.id]
        if target.id in earlier and len(uses) <= 4:
            for count in range(len(uses) + 1):
                yield from (
                    _renamed(scene, 2.8, target, [target, *some]) for some in combinations(uses, count)
                )


def _renamed(scene: Scene, cost: float, shown: ast.Name, uses: list[ast.Name]) -> Edit:
    return scene.edit("shadowed_name", cost, shown, *(scene.patch.replace(use, use.id + "_") for use in uses))
