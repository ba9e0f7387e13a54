"""A step on a table or an array that is missing, not kept, or taken on the wrong one."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from hinttutor_ext.diagnosis.code.listing import within
from hinttutor_ext.diagnosis.code.names import called_name, receiver
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.library import library_of, meaning_of
from hinttutor_ext.diagnosis.trail.slips import results_not_kept
from hinttutor_ext.diagnosis.trials.installed import is_from_a_library, package_of
from hinttutor_ext.exercises.sketches import is_data

COST = Rows("data_steps")

_PLACEHOLDERS = (0, "0", "")


def propose_for_data(context: DataContext) -> Iterator[Edit]:
    yield from _kept(context)
    for node in context.ran(ast.Name, ast.Call, ast.Subscript, ast.BinOp, ast.Attribute):
        if is_data(context.value(node)):
            yield from _followed(context, node)
    for name in context.ran(ast.Name):
        yield from _other_variable(context, name)
    for call, _ in context.library_calls():
        yield from _placeholders(context, call)
    for slip in context.slips:
        if slip.pattern == "aliasing" and isinstance(slip.node, ast.expr):
            yield context.wrap("aliasing", COST.copied, slip.node, "{}.copy()")


def _kept(context: DataContext) -> Iterator[Edit]:
    likely = {slip.node for slip in context.slips if slip.pattern == "discarded_result"}
    for value in results_not_kept(context.lineage):
        operands = context.lineage.operands(value)
        for link in context.lineage.nearest(
            operands, lambda link: isinstance(link.node, ast.Name | ast.Subscript) and link.sketch.is_data
        )[:1]:
            if link.node in within(value, ast.expr):
                patch = context.patch.keyword(
                    context.listing.statement(value), "", f"{context.text(link.node)} = "
                )
                yield context.edit(
                    "discarded_result",
                    COST.flagged_result_kept if value in likely else COST.result_kept,
                    value,
                    patch,
                )


def _followed(context: DataContext, node: ast.expr) -> Iterator[Edit]:
    parent, value = context.listing.parent[node], context.value(node)
    is_target = isinstance(getattr(parent, "ctx", None), ast.Store | ast.Del)
    if is_target or isinstance(parent, ast.Expr):
        return
    is_result = isinstance(parent, ast.Assign | ast.Return)
    if not is_result and isinstance(parent, ast.Subscript) and isinstance(context.value(parent.slice), str):
        return  # The column gets its own turn.
    doubt = COST.in_mid_line * (not is_result) + COST.on_a_whole_file * (meaning_of(node) == "misread_file")
    for step in library_of(package_of(value)).steps:
        with suppress(Exception):  # The question does not apply to this value.
            if step.suits(value):
                yield context.wrap(step.pattern, step.cost + doubt, node, step.shape)


def _other_variable(context: DataContext, name: ast.Name) -> Iterator[Edit]:
    """Most often the one meant is the newer: it was made from the one that is used."""
    seen = context.trail.of(name)
    is_own = seen and seen.sketch.kind not in ("module", "class", "function")
    if not (seen and is_own and (seen.sketch.is_data or is_from_a_library(seen.value))):
        return
    function = context.listing.function(name)
    uses = [
        use
        for use in within(context.listing.statement(name), ast.Name)
        if use.id == name.id and use in context.trail.seen
    ]
    others = {} if function else context.trail.variables(name)
    for use in within(function or context.listing.outermost(name), ast.Name):
        made = context.lineage.maker(use.id, name)
        others |= {use.id: made.seen} if made else {}
    for other, known in others.items():
        if other != name.id and known.type is seen.type:
            made = context.lineage.maker(other, name)
            sources = (link.node for link in context.lineage.history(made)) if made else ()
            is_newer = any(getattr(node, "id", None) == name.id for node in sources)
            is_unused = len(context.listing.uses(other)) == 1
            cost = COST.other_table - COST.made_from_this_one * is_newer - COST.otherwise_unused * is_unused
            if uses[0] is name:
                yield context.rename("wrong_name", cost, name, uses, other)
            if len(uses) > 1:
                yield context.replace("wrong_name", cost + COST.one_use_only, name, other)


def _placeholders(context: DataContext, call: ast.Call) -> Iterator[Edit]:
    """A zero that stands in for a missing value, and then counts as data."""
    if meaning_of(call) == "missing_values" or called_name(call) in ("replace", "where"):
        for argument in call.args:
            if isinstance(argument, ast.Constant) and argument.value in _PLACEHOLDERS:
                yield context.replace("missing_values", COST.placeholder_to_nan, argument, "float('nan')")
                column = context.text(receiver(call) or call.args[0])
                for typical in ("mean", "median"):
                    yield context.replace(
                        "missing_values", COST.placeholder_to_typical, argument, f"{column}.{typical}()"
                    )
