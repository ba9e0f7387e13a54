"""Operands, arguments or items that are the wrong way round."""

import ast
from collections.abc import Iterator
from itertools import combinations

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import assigns, called_name, receiver, root_name
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene


def propose(scene: Scene) -> Iterator[Edit]:
    for node in scene.find(ast.BinOp):
        if not isinstance(node.op, ast.Mult):
            yield scene.edit("wrong_operator", 3.4, node, *scene.patch.exchange(node.left, node.right))
    for comparison in scene.find(ast.Compare):
        if isinstance(comparison.ops[0], ast.In | ast.NotIn):
            patches = scene.patch.exchange(comparison.left, comparison.comparators[0])
            yield scene.edit("wrong_condition", 3.1, comparison, *patches)
    for call in scene.find(ast.Call):
        for one, other in combinations(call.args[:5], 2):
            yield scene.edit("wrong_arguments", 3, call, *scene.patch.exchange(one, other))
        if (target := receiver(call)) and len(call.args) == 1:
            yield scene.edit("wrong_arguments", 4, call, *scene.patch.exchange(target, call.args[0]))
    yield from _items(scene)
    yield from _far_apart(scene)


def _far_apart(scene: Scene) -> Iterator[Edit]:
    """Two numbers of one formula, or what two nested loops walk over."""
    for statement in scene.find(ast.Assign, ast.Return):
        numbers = [node for node in within(statement, ast.Constant) if integer(node) is not None]
        for one, other in combinations(numbers[:4], 2):
            yield scene.edit("wrong_value", 3.3, one, *scene.patch.exchange(one, other))
    for inner in scene.find(ast.For):
        for outer in scene.listing.loops(inner)[:1]:
            if isinstance(outer, ast.For):
                yield scene.edit(
                    "wrong_index", 3.1, outer.iter, *scene.patch.exchange(outer.iter, inner.iter)
                )


def _items(scene: Scene) -> Iterator[Edit]:
    groups: list[ast.Tuple | ast.List] = scene.find(ast.Tuple, ast.List)
    for group in groups:
        is_counted = called_name(getattr(scene.listing.parent[group], "iter", None)) == "enumerate"
        for one, other in combinations(group.elts[:4], 2):
            pattern = "index_vs_element" if is_counted else "wrong_name"
            yield scene.edit(pattern, 2.4 if is_counted else 3.4, group, *scene.patch.exchange(one, other))
    for access in scene.find(ast.Subscript):
        if isinstance(access.value, ast.Subscript):
            yield scene.edit(
                "wrong_index", 3.4, access, *scene.patch.exchange(access.value.slice, access.slice)
            )
    for assignment in scene.find(ast.Assign):
        walkers = {
            name
            for loop in scene.listing.loops(assignment)
            for name in assigns(getattr(loop, "target", loop))
        }
        has_other_use = (
            root_name(assignment.targets[0]) in walkers or root_name(assignment.value) not in walkers
        )
        if root_name(assignment.value) and has_other_use:
            patches = scene.patch.exchange(assignment.targets[0], assignment.value)
            yield scene.edit("wrong_name", 3.2, assignment, *patches)
