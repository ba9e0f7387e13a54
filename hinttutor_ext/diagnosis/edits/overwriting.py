"""An assignment that wipes out a value which is still needed."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    for assignment in scene.find(ast.Assign):
        yield from _at_once(scene, assignment)
        if scene.listing.loops(assignment) or isinstance(
            assignment.targets[0], ast.Attribute | ast.Subscript
        ):
            yield from _accumulated(scene, assignment)


def _at_once(scene: Scene, first: ast.Assign) -> Iterator[Edit]:
    """`a = b` and then `b = a`: the second reads what the first has just replaced."""
    block, text = scene.listing.siblings(first), scene.text
    for second in block[block.index(first) + 1 :][:1]:
        if isinstance(second, ast.Assign) and text(first.targets[0]) in map(
            text, within(second.value, ast.Name, ast.Subscript, ast.Attribute)
        ):
            targets = f"{text(first.targets[0])}, {text(second.targets[0])}"
            both = f"{targets} = {text(first.value)}, {text(second.value)}"
            yield scene.edit(
                "misplaced_statement",
                2.1,
                first,
                scene.patch.replace(first, both),
                scene.patch.remove(second),
            )


def _accumulated(scene: Scene, assignment: ast.Assign) -> Iterator[Edit]:
    target, value = assignment.targets[-1], assignment.value
    for symbol, cost in (("+=", 2.6), ("*=", 3.3), ("-=", 3.6)):
        yield scene.edit("lost_accumulation", cost, assignment, scene.patch.operator(target, value, symbol))
    item = scene.text(value.elts[0] if isinstance(value, ast.List) and len(value.elts) == 1 else value)
    options = [f"{scene.text(target)}.append({item})"]
    if isinstance(target, ast.Subscript) and scene.may_be(target.value, dict):
        table, key = scene.text(target.value), scene.text(target.slice)
        options += [
            f"{table}.setdefault({key}, []).append({item})",
            f"{table}[{key}] = {table}.get({key}, 0) + {item}",
        ]
    if isinstance(target, ast.Subscript) and scene.raised("IndexError", at=assignment):
        yield scene.replace(
            "wrong_index", 2.2, assignment, f"{scene.text(target.value)}.append({scene.text(value)})"
        )
    yield from (scene.replace("lost_accumulation", 2.8, assignment, option) for option in options)
