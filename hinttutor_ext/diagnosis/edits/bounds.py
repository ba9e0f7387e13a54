"""Ranges, slices, indexes and counts that are one out."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.names import called_name, reads
from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.code.phrases import integer, shifted
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.scene import Scene
from hinttutor_ext.exercises.outcome import ENDLESS


def propose(scene: Scene) -> Iterator[Edit]:
    for call in scene.find(ast.Call):
        if called_name(call) == "range" and call.args:
            yield from _ranges(scene, call)
        elif called_name(call) == "enumerate" and len(call.args) == 1 and not call.keywords:
            yield scene.replace("off_by_one", 3.2, call, f"enumerate({scene.text(call.args[0])}, 1)")
    for access in scene.find(ast.Subscript):
        if isinstance(access.slice, ast.Slice):
            yield from _slices(scene, access, access.slice)
        elif scene.may_be(access.slice, int):
            yield from _nudged(scene, access.slice, 2.7, access)
    yield from _all_indexes(scene)
    yield from _counts(scene)


def _nudged(scene: Scene, node: ast.expr, cost: float, shown: ast.expr | None = None) -> Iterator[Edit]:
    is_field = isinstance(shown, ast.Subscript) and shown.slice is node and integer(node) is not None
    for by in (1, -1):
        text = shifted(scene.listing, node, by)
        # Taking a surplus `+ 1` away is likelier to be right than piling another on.
        discount = 0.5 if len(text) < len(scene.text(node)) - 1 else 0
        pattern = "wrong_index" if is_field and _is_record(scene, shown) else "off_by_one"
        yield scene.edit(pattern, cost - discount, shown or node, scene.patch.replace(node, text))


def _is_record(scene: Scene, access: ast.expr | None) -> bool:
    return isinstance(access, ast.Subscript) and not scene.types_of(access.value) & {list, str}


def _ranges(scene: Scene, call: ast.Call) -> Iterator[Edit]:
    bounds, texts = call.args[:2], [scene.text(argument) for argument in call.args]
    for bound in bounds:
        yield from _nudged(scene, bound, 2, call)
    start, stop = ("0", texts[0]) if len(texts) == 1 else texts[:2]
    later, earlier = (shifted(scene.listing, bounds[-1], by) for by in (1, -1))
    if len(texts) == 1:
        options = [(f"1, {stop}", 2.2), (f"1, {later}", 2.2), (f"2, {stop}", 3.8)]
    else:
        up, down = (shifted(scene.listing, bounds[0], by) for by in (1, -1))
        step = "".join(f", {text}" for text in texts[2:])
        options = [
            (f"{up}, {later}{step}", 2.6),
            (f"{down}, {earlier}{step}", 2.5),
            (f"{down}, {later}{step}", 3.2),
        ]
        options += [(f"0, {stop}{step}", 3.2), (f"{up}, {earlier}{step}", 3.6)]
    for arguments, cost in options:
        yield scene.replace("off_by_one", cost, call, f"range({arguments})")
    steps = [f"{start}, {stop}, -1", f"{start}, {earlier}, -1", f"{start}, {stop}, 2", f"{start}, {stop}"]
    for arguments in steps:
        yield scene.replace("wrong_arguments", 3.4, call, f"range({arguments})")
    if len(texts) < 3:
        below = shifted(scene.listing, bounds[0], -1) if len(texts) == 2 else "-1"
        yield scene.replace("wrong_arguments", 4.2, call, f"range({earlier}, {below}, -1)")


def _slices(scene: Scene, access: ast.Subscript, cut: ast.Slice) -> Iterator[Edit]:
    for bound in filter(None, (cut.lower, cut.upper)):
        yield from _nudged(scene, bound, 2.2, access)
    lower, upper = (scene.text(bound) if bound else "" for bound in (cut.lower, cut.upper))
    options = [(f"{upper}:{lower}", 3.6), (f":{upper}", 3.2), (f"{lower}:", 3.2), ("::-1", 3.6)]
    options += [] if lower else [(f"1:{upper}", 3.2), (f"-{operand(upper)}:", 3.8)]
    options += [(f"-{operand(lower)}:", 2.6)] if lower and not upper else []
    options += [] if upper else [(f"{lower}:-1", 3.2)]
    options += [(bound, 4) for bound in (lower, upper) if bound]
    for text, cost in options:
        yield scene.edit("wrong_index", cost, access, Patch(*scene.listing.span(cut), text))
    if cut.lower and cut.upper:
        for by in (1, -1):
            both = [scene.patch.replace(b, shifted(scene.listing, b, by)) for b in (cut.lower, cut.upper)]
            yield scene.edit("off_by_one", 3.2, access, *both)


def _all_indexes(scene: Scene) -> Iterator[Edit]:
    """Someone who counts from 1 does so everywhere."""
    groups: dict[tuple[ast.AST, str], list[ast.Subscript]] = defaultdict(list)
    for access in scene.find(ast.Subscript):
        if not isinstance(access.slice, ast.Slice | ast.Tuple) and scene.may_be(access.slice, int):
            scope = scene.listing.scope(access)
            groups[scope, " ".join(reads(access.slice))].append(access)
            groups[scope, "=" + scene.text(access.slice)].append(access)
            groups[scope, "*"].append(access)
    for group, by in product(groups.values(), (1, -1)):
        if len(group) > 1:
            group.sort(key=scene.listing.span)
            patches = [scene.patch.replace(a.slice, shifted(scene.listing, a.slice, by)) for a in group]
            pattern = "wrong_index" if all(integer(a.slice) is not None for a in group) else "off_by_one"
            yield scene.edit(pattern, 3.1, group[0], *patches)


def _counts(scene: Scene) -> Iterator[Edit]:
    candidates: list[ast.expr] = [*scene.loads(), *scene.find(ast.Call), *scene.find(ast.BinOp)]
    for node in candidates:
        if not scene.may_be(node, int) or isinstance(
            scene.listing.parent[node], ast.Expr | ast.For | ast.Attribute
        ):
            continue
        is_known = bool(scene.types_of(node))
        is_result = isinstance(scene.listing.parent[node], ast.Return)
        is_stuck = isinstance(scene.listing.parent[node], ast.Assign) and scene.raised(ENDLESS)
        yield from _nudged(
            scene, node, (2.3 if is_stuck else 3.3 if is_result else 3.9) + (0 if is_known else 0.8)
        )
