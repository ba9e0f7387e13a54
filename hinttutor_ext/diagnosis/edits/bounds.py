"""Ranges, slices, indexes and counts that are one out."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.names import called_name, reads
from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.code.phrases import integer, shifted
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.exercises.outcome import ENDLESS


def propose(context: EditContext) -> Iterator[Edit]:
    for call in context.find(ast.Call):
        if called_name(call) == "range" and call.args:
            yield from _ranges(context, call)
        elif called_name(call) == "enumerate" and len(call.args) == 1 and not call.keywords:
            yield context.replace("off_by_one", 3.2, call, f"enumerate({context.text(call.args[0])}, 1)")
    for access in context.find(ast.Subscript):
        if isinstance(access.slice, ast.Slice):
            yield from _slices(context, access, access.slice)
        elif context.may_be(access.slice, int):
            yield from _nudged(context, access.slice, 2.7, access)
    yield from _all_indexes(context)
    yield from _counts(context)


def _nudged(
    context: EditContext, node: ast.expr, cost: float, shown: ast.expr | None = None
) -> Iterator[Edit]:
    pattern = "off_by_one"
    if isinstance(shown, ast.Subscript) and shown.slice is node and integer(node) is not None:
        is_record = not context.types_of(shown.value) & {list, str}
        pattern = "wrong_index" if is_record else pattern
    for by in (1, -1):
        text = shifted(context.listing, node, by)
        # Taking a surplus `+ 1` away is likelier to be right than piling another on.
        discount = 0.5 if len(text) < len(context.text(node)) - 1 else 0
        yield context.edit(pattern, cost - discount, shown or node, context.patch.replace(node, text))


def _ranges(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    bounds, texts = call.args[:2], [context.text(argument) for argument in call.args]
    for bound in bounds:
        yield from _nudged(context, bound, 2, call)
    start, stop = ("0", texts[0]) if len(texts) == 1 else texts[:2]
    later, earlier = (shifted(context.listing, bounds[-1], by) for by in (1, -1))
    if len(texts) == 1:
        options = [(f"1, {stop}", 2.2), (f"1, {later}", 2.2), (f"2, {stop}", 3.8)]
    else:
        up, down = (shifted(context.listing, bounds[0], by) for by in (1, -1))
        step = "".join(f", {text}" for text in texts[2:])
        options = [
            (f"{up}, {later}{step}", 2.6),
            (f"{down}, {earlier}{step}", 2.5),
            (f"{down}, {later}{step}", 3.2),
        ]
        options += [(f"0, {stop}{step}", 3.2), (f"{up}, {earlier}{step}", 3.6)]
    for arguments, cost in options:
        yield context.replace("off_by_one", cost, call, f"range({arguments})")
    steps = [f"{start}, {stop}, -1", f"{start}, {earlier}, -1", f"{start}, {stop}, 2", f"{start}, {stop}"]
    for arguments in steps:
        yield context.replace("wrong_arguments", 3.4, call, f"range({arguments})")
    if len(texts) < 3:
        below = shifted(context.listing, bounds[0], -1) if len(texts) == 2 else "-1"
        yield context.replace("wrong_arguments", 4.2, call, f"range({earlier}, {below}, -1)")


def _slices(context: EditContext, access: ast.Subscript, cut: ast.Slice) -> Iterator[Edit]:
    for bound in filter(None, (cut.lower, cut.upper)):
        yield from _nudged(context, bound, 2.2, access)
    lower, upper = (context.text(bound) if bound else "" for bound in (cut.lower, cut.upper))
    options = [(f"{upper}:{lower}", 3.6), (f":{upper}", 3.2), (f"{lower}:", 3.2), ("::-1", 3.6)]
    options += [] if lower else [(f"1:{upper}", 3.2), (f"-{operand(upper)}:", 3.8)]
    options += [(f"-{operand(lower)}:", 2.6)] if lower and not upper else []
    options += [] if upper else [(f"{lower}:-1", 3.2)]
    options += [(bound, 4) for bound in (lower, upper) if bound]
    for text, cost in options:
        yield context.edit("wrong_index", cost, access, Patch(*context.listing.span(cut), text))
    if cut.lower and cut.upper:
        for by in (1, -1):
            both = [context.patch.replace(b, shifted(context.listing, b, by)) for b in (cut.lower, cut.upper)]
            yield context.edit("off_by_one", 3.2, access, *both)


def _all_indexes(context: EditContext) -> Iterator[Edit]:
    """Shifts several indexes at once, since someone who counts from 1 does so everywhere."""
    groups: dict[tuple[ast.AST, str], list[ast.Subscript]] = defaultdict(list)
    for access in context.find(ast.Subscript):
        if not isinstance(access.slice, ast.Slice | ast.Tuple) and context.may_be(access.slice, int):
            scope = context.listing.scope(access)
            groups[scope, " ".join(reads(access.slice))].append(access)
            groups[scope, "=" + context.text(access.slice)].append(access)
            groups[scope, "*"].append(access)
    for group, by in product(groups.values(), (1, -1)):
        if len(group) > 1:
            group.sort(key=context.listing.span)
            patches = [context.patch.replace(a.slice, shifted(context.listing, a.slice, by)) for a in group]
            pattern = "wrong_index" if all(integer(a.slice) is not None for a in group) else "off_by_one"
            yield context.edit(pattern, 3.1, group[0], *patches)


def _counts(context: EditContext) -> Iterator[Edit]:
    candidates: list[ast.expr] = [*context.loads(), *context.find(ast.Call), *context.find(ast.BinOp)]
    for node in candidates:
        parent = context.listing.parent[node]
        if context.may_be(node, int) and not isinstance(parent, ast.Expr | ast.For | ast.Attribute):
            is_stuck = isinstance(parent, ast.Assign) and context.raised(ENDLESS)
            cost = 2.3 if is_stuck else 3.3 if isinstance(parent, ast.Return) else 3.9
            yield from _nudged(context, node, cost + (0 if context.types_of(node) else 0.8))
