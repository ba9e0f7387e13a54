"""Two names for one object, a default that is shared between calls, and a list changed under its loop."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Function, Located
from hinttutor_ext.diagnosis.code.names import called_name, changed_names, parameters, reads
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    for finding in scene.findings:
        if finding.pattern == "mutation_while_looping":
            yield from _over_a_copy(scene, finding.node, finding.variable)
        elif finding.pattern == "mutable_default" and isinstance(finding.node, ast.expr):
            yield from _fresh_default(scene, finding.node, finding.variable)
    for rows in scene.flagged("aliasing", ast.BinOp):
        row = scene.text(rows.left)[1:-1]
        yield scene.replace("aliasing", EVIDENT, rows, f"[{row} for _ in range({scene.text(rows.right)})]")
    for name in scene.loads():
        parent = scene.listing.parent[name]
        is_stored = isinstance(parent, ast.Assign | ast.List) or called_name(parent) == "append"
        if is_stored and scene.types_of(name) & {list, dict, set}:
            yield scene.replace("aliasing", 2.4, name, f"{name.id}.copy()")
            yield scene.replace("aliasing", 3.4, name, f"[row[:] for row in {name.id}]")
    for function in scene.functions():
        yield from _own_copy(scene, function)
    for product_ in scene.find(ast.BinOp):
        match product_:
            case ast.BinOp(left=ast.List(elts=[ast.Name(id=row)]), op=ast.Mult(), right=count):
                yield scene.replace(
                    "aliasing", 2, product_, f"[{row}[:] for _ in range({scene.text(count)})]"
                )


def _over_a_copy(scene: Scene, change: Located, collection: str | None) -> Iterator[Edit]:
    for loop in scene.listing.loops(change):
        if isinstance(loop, ast.For) and collection in reads(loop.iter):
            text = scene.text(loop.iter)
            yield scene.replace("mutation_while_looping", 1.4, loop.iter, f"list({text})")
            yield scene.replace("mutation_while_looping", 2.6, loop.iter, f"list({text})[::-1]")


def _fresh_default(scene: Scene, default: ast.expr, name: str | None) -> Iterator[Edit]:
    function = scene.listing.function(default)
    for first in [s for s in function.body if scene.listing.is_editable(s)][:1] if function else ():
        fresh = scene.patch.before(
            first, f"if {name} is None:\n{scene.patch.step}{name} = {scene.text(default)}"
        )
        yield scene.edit("mutable_default", EVIDENT, default, scene.patch.replace(default, "None"), fresh)


def _own_copy(scene: Scene, function: Function) -> Iterator[Edit]:
    for name in parameters(function):
        first = next((s for s in function.body if name in changed_names(s)), None)
        if first and scene.types(name, first) & {list, dict, set}:
            yield scene.edit("aliasing", 3, first, scene.patch.before(first, f"{name} = {name}.copy()"))
