"""Other numbers and starting values."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from hinttutor_ext.diagnosis.code.listing import Located, own
from hinttutor_ext.diagnosis.code.names import assigns, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.code.phrases import integer, is_position, is_starting_value, literal_pattern
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import SEQUENCES, Scene

_STARTS = ("0", "1", "-1", "[]", "''", "None", "float('inf')", "float('-inf')", "{}", "()", "set()")


def propose(scene: Scene) -> Iterator[Edit]:
    for edit in _other_literals(scene):
        # Another start for a sum that starts at 0 is more likely to make up for a bug than to mend one.
        yield edit._replace(cost=edit.cost + 1.5) if _is_neutral_start(scene, edit.node) else edit


def _is_neutral_start(scene: Scene, node: Located) -> bool:
    value = integer(node)
    if value not in (0, 1) or not isinstance(statement := scene.listing.parent[node], ast.Assign):
        return False
    target, neutral_for = scene.text(statement.targets[0]), ast.Mult if value else ast.Add
    updates = [u for u in scene.listing.find(ast.AugAssign) if scene.text(u.target) == target]
    is_index = any(target in reads(access.slice) for access in scene.find(ast.Subscript))
    is_tested = any(target in reads(loop.test) for loop in scene.find(ast.While))
    return not (is_index or is_tested) and any(isinstance(update.op, neutral_for) for update in updates)


def _other_literals(scene: Scene) -> Iterator[Edit]:
    literals: list[ast.expr] = [*scene.find(ast.Constant), *scene.find(ast.UnaryOp)]
    for node in literals:
        value = integer(node) if integer(node) is not None else getattr(node, "value", None)
        if integer(scene.listing.parent[node]) is not None or isinstance(value, bool | None):
            continue
        if isinstance(value, int | float):
            yield from _numbers(scene, node, value)
    for assignment in scene.find(ast.Assign):
        if is_starting_value(scene.listing, assignment.value):
            yield from _starting_values(scene, assignment.value)
    collections: list[ast.List | ast.Tuple | ast.Set] = scene.find(ast.List, ast.Tuple, ast.Set)
    for collection in collections:
        if 1 < len(collection.elts) < 16 and isinstance(getattr(collection, "ctx", ast.Load()), ast.Load):
            yield from _without_one(scene, collection.elts, collection)


def _numbers(scene: Scene, node: ast.expr, value: float) -> Iterator[Edit]:
    pattern = literal_pattern(scene.listing, node)
    is_threshold = isinstance(scene.listing.parent[node], ast.Compare)
    is_count = value == 1 and isinstance(scene.listing.parent[node], ast.AugAssign)
    if not is_position(scene.listing, node):
        for near in filter(lambda near: not _does_nothing(scene, node, near), (value + 1, value - 1)):
            yield scene.replace(
                "boundary" if is_threshold and value else pattern, 4.2 if is_count else 2.9, node, repr(near)
            )
    others = [
        0,
        1,
        -1,
        2,
        -value,
        value + 2,
        value - 2,
        10,
        value * 10,
        *([1 / value] if 0 < value < 1 else []),
    ]
    others += [value // 10] if value >= 10 else []
    for other in dict.fromkeys(others):
        if other != value and not _does_nothing(scene, node, other):
            yield scene.replace(
                pattern, 3.7 if other in (0, 1, -1, 2) and not is_count else 4.6, node, repr(other)
            )
    for name in scene.holding(node, int, float):
        yield scene.replace(
            pattern.replace("wrong_index", "wrong_value"), 3 if name in scene.unread(node) else 4, node, name
        )
    for name in scene.holding(node, *SEQUENCES):
        yield scene.replace(pattern, 4.6, node, f"len({name})")


def _does_nothing(scene: Scene, node: ast.expr, value: float) -> bool:
    """`x -= 0` is a roundabout way to delete a step, which another family does plainly."""
    operator = getattr(scene.listing.parent[node], "op", None)
    return (
        value == 0
        if isinstance(operator, ast.Add | ast.Sub)
        else value == 1 and isinstance(operator, ast.Mult)
    )


def _starting_values(scene: Scene, value: ast.expr) -> Iterator[Edit]:
    is_literal = not reads(value)
    names = set(assigns(scene.listing.statement(value)))
    is_record = any(names & set(reads(test)) for test in own(scene.listing.scope(value), ast.Compare))
    for start in _STARTS:
        is_retyping = isinstance(value, ast.Tuple | ast.List | ast.Dict) and start in (
            "[]",
            "()",
            "{}",
            "set()",
        )
        pattern = "type_mismatch" if is_retyping else "initial_value"
        yield scene.replace(pattern, (2.8 if start in ("0", "1") else 3.2) + (not is_literal), value, start)
    for name in scene.holding(value, *SEQUENCES):
        yield scene.replace(
            "initial_value", (2.3 if is_record else 3) + (not is_literal), value, f"{name}[0]"
        )
        yield scene.replace("initial_value", 4.4, value, f"len({name})")


def _without_one(scene: Scene, items: list[ast.expr], shown: ast.expr) -> Iterator[Edit]:
    spans = [scene.listing.span(item) for item in items]
    for (start, _), (next_start, _) in pairwise(spans):
        yield scene.edit("wrong_value", 4.2, shown, Patch(start, next_start, ""))
    yield scene.edit("wrong_value", 4.2, shown, Patch(spans[-2][1], spans[-1][1], ""))
