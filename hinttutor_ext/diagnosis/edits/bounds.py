"""Ranges, slices, indexes and counts that are one out."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import assigns, called_name, loop_variables, reads
from hinttutor_ext.diagnosis.code.patches import Patch, operand
from hinttutor_ext.diagnosis.code.phrases import integer, shifted
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import FREE, Costing, Rows
from hinttutor_ext.exercises.outcome import ENDLESS

COST = Rows("bounds")


def propose(context: EditContext) -> Iterator[Edit]:
    for call in context.find(ast.Call):
        if called_name(call) == "range" and call.args:
            doubt = COST.range_was_whole if _is_rightly_whole(context, call) else FREE
            yield from (edit.plus(doubt) for edit in _ranges(context, call))
        elif called_name(call) == "enumerate" and len(call.args) == 1 and not call.keywords:
            yield context.replace(
                "off_by_one", COST.counted_from_one, call, f"enumerate({context.text(call.args[0])}, 1)"
            )
    for access in context.find(ast.Subscript):
        if isinstance(access.slice, ast.Slice):
            yield from _slices(context, access, access.slice)
        elif context.may_be(access.slice, int):
            yield from _nudged(context, access.slice, COST.index_by_one, access)
    yield from _all_indexes(context)
    yield from _all_ranges(context)
    yield from _counts(context)


def _nudged(
    context: EditContext, node: ast.expr, cost: Costing, shown: ast.expr | None = None
) -> Iterator[Edit]:
    pattern = "off_by_one"
    if isinstance(shown, ast.Subscript) and shown.slice is node and integer(node) is not None:
        is_record = not context.types_of(shown.value) & {list, str}
        pattern = "wrong_index" if is_record else pattern
    for by in (1, -1):
        text = shifted(context.listing, node, by)
        # Taking a surplus `+ 1` away is likelier to be right than piling another on.
        discount = COST.surplus_removed if len(text) < len(context.text(node)) - 1 else FREE
        doubt = COST.second_step if isinstance(node, ast.BinOp) and text.endswith((" + 2", " - 2")) else FREE
        yield context.edit(pattern, cost - discount + doubt, shown or node, context.patch.replace(node, text))


def _is_rightly_whole(context: EditContext, call: ast.Call) -> bool:
    """Whether it covers a collection's positions, and the loop uses its variable only as a position."""
    loop = context.listing.parent[call]
    if not (isinstance(loop, ast.For) and len(call.args) < 3 and called_name(call.args[-1]) == "len"):
        return False
    uses = [use for use in within(loop, ast.Name) if use.id in assigns(loop.target)]
    parents = [context.listing.parent[use] for use in uses]
    is_plain = not any(isinstance(parent, ast.BinOp | ast.Slice | ast.Call) for parent in parents)
    starts_well = len(call.args) == 1 or integer(call.args[0]) == 0
    return is_plain and starts_well and not context.errors


def _ranges(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    bounds, texts = call.args[:2], [context.text(argument) for argument in call.args]
    for bound in bounds:
        yield from _nudged(context, bound, COST.range_bound_by_one, call)
    start, stop = ("0", texts[0]) if len(texts) == 1 else texts[:2]
    later, earlier = (shifted(context.listing, bounds[-1], by) for by in (1, -1))
    if len(texts) == 1:
        options = [
            (f"1, {stop}", COST.range_from_one),
            (f"1, {later}", COST.range_from_one),
            (f"2, {stop}", COST.range_from_two),
        ]
    else:
        up, down = (shifted(context.listing, bounds[0], by) for by in (1, -1))
        step = "".join(f", {text}" for text in texts[2:])
        options = [
            (f"{up}, {later}{step}", COST.range_shifted),
            (f"{down}, {earlier}{step}", COST.range_shifted),
            (f"{down}, {later}{step}", COST.range_resized),
        ]
        options += [(f"0, {stop}{step}", COST.range_resized), (f"{up}, {earlier}{step}", COST.range_narrowed)]
    for arguments, cost in options:
        yield context.replace("off_by_one", cost, call, f"range({arguments})")
    steps = [f"{start}, {stop}, -1", f"{start}, {earlier}, -1", f"{start}, {stop}, 2", f"{start}, {stop}"]
    for arguments in steps:
        yield context.replace("wrong_arguments", COST.range_step, call, f"range({arguments})")
    if len(texts) < 3:
        below = shifted(context.listing, bounds[0], -1) if len(texts) == 2 else "-1"
        yield context.replace("wrong_arguments", COST.range_backwards, call, f"range({earlier}, {below}, -1)")


def _slices(context: EditContext, access: ast.Subscript, cut: ast.Slice) -> Iterator[Edit]:
    for bound in filter(None, (cut.lower, cut.upper)):
        yield from _nudged(context, bound, COST.slice_bound_by_one, access)
    lower, upper = (context.text(bound) if bound else "" for bound in (cut.lower, cut.upper))
    options = [
        (f"{upper}:{lower}", COST.slice_reversed),
        (f":{upper}", COST.slice_end),
        (f"{lower}:", COST.slice_end),
        ("::-1", COST.slice_reversed),
    ]
    options += (
        [] if lower else [(f"1:{upper}", COST.slice_end), (f"-{operand(upper)}:", COST.slice_from_the_back)]
    )
    options += [(f"-{operand(lower)}:", COST.slice_start_negated)] if lower and not upper else []
    options += [] if upper else [(f"{lower}:-1", COST.slice_end)]
    options += [(bound, COST.slice_to_index) for bound in (lower, upper) if bound]
    for text, cost in options:
        yield context.edit("wrong_index", cost, access, Patch(*context.listing.span(cut), text))
    if cut.lower and cut.upper:
        for by in (1, -1):
            both = [context.patch.replace(b, shifted(context.listing, b, by)) for b in (cut.lower, cut.upper)]
            yield context.edit("off_by_one", COST.slice_shifted, access, *both)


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
            yield context.edit(pattern, COST.every_index, group[0], *patches)


def _all_ranges(context: EditContext) -> Iterator[Edit]:
    """Shifts several ranges at once. A bound that follows from an outer loop moves with that."""
    groups: dict[ast.AST, list[ast.Call]] = defaultdict(list)
    for call in context.find(ast.Call):
        if called_name(call) == "range" and len(call.args) == 2:
            groups[context.listing.scope(call)].append(call)
    for group, by in product(groups.values(), (1, -1)):
        bounds = [
            bound
            for call in group
            for bound in call.args
            if set(reads(bound)).isdisjoint(loop_variables(context.listing.loops(call)))
        ]
        if len(group) > 1:
            patches = (context.patch.replace(bound, shifted(context.listing, bound, by)) for bound in bounds)
            yield context.edit("off_by_one", COST.every_range, group[0], *patches)


def _counts(context: EditContext) -> Iterator[Edit]:
    candidates: list[ast.expr] = [*context.loads(), *context.find(ast.Call), *context.find(ast.BinOp)]
    for node in candidates:
        parent = context.listing.parent[node]
        if context.may_be(node, int) and not isinstance(parent, ast.Expr | ast.For | ast.Attribute):
            is_stuck = isinstance(parent, ast.Assign) and context.raised(ENDLESS)
            cost = (
                COST.stuck_count_by_one
                if is_stuck
                else COST.result_by_one
                if isinstance(parent, ast.Return)
                else COST.value_by_one
            )
            yield from _nudged(context, node, cost + (FREE if context.types_of(node) else COST.type_unknown))
