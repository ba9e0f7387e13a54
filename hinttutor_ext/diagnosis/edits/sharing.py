"""Two names for one object, a default that calls share, a list changed under its loop, a file used up."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Function, Located
from hinttutor_ext.diagnosis.code.names import called_name, changed_names, parameters, reads
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.diagnosis.rules.used_up import one_pass_values
from hinttutor_ext.notebook.intentions import FILES

COST = Rows("sharing")


def propose(context: EditContext) -> Iterator[Edit]:
    for finding in context.findings:
        if finding.pattern == "mutation_while_looping":
            yield from _over_a_copy(context, finding.node, finding.variable)
        elif finding.pattern == "mutable_default" and isinstance(finding.node, ast.expr):
            yield from _fresh_default(context, finding.node, finding.variable)
    for rows in context.flagged("aliasing", ast.BinOp):
        row, count = context.text(rows.left)[1:-1], context.text(rows.right)
        yield context.replace("aliasing", COST.fresh_rows, rows, f"[{row} for _ in range({count})]")
    for call in context.flagged("aliasing", ast.Call):
        keys, value = map(context.text, call.args)
        yield context.replace("aliasing", COST.fresh_rows, call, f"{{key: {value} for key in {keys}}}")
    for name in context.loads():
        parent = context.listing.parent[name]
        is_stored = isinstance(parent, ast.Assign | ast.List) or called_name(parent) == "append"
        if is_stored and context.types_of(name) & {list, dict, set}:
            yield context.replace("aliasing", COST.copied, name, f"{name.id}.copy()")
            yield context.replace("aliasing", COST.rows_copied, name, f"[row[:] for row in {name.id}]")
    for function in context.functions():
        yield from _own_copy(context, function)
    yield from _deeper_copies(context)
    yield from _read_again(context)
    for rows in context.find(ast.BinOp):
        match rows:
            case ast.BinOp(left=ast.List(elts=[ast.Name(id=row)]), op=ast.Mult(), right=size):
                yield context.replace(
                    "aliasing",
                    COST.repeated_row_copied,
                    rows,
                    f"[{row}[:] for _ in range({context.text(size)})]",
                )


def _over_a_copy(context: EditContext, change: Located, collection: str | None) -> Iterator[Edit]:
    for loop in context.listing.loops(change):
        if isinstance(loop, ast.For) and collection in reads(loop.iter):
            text = context.text(loop.iter)
            yield context.replace("mutation_while_looping", COST.loop_over_copy, loop.iter, f"list({text})")
            yield context.replace(
                "mutation_while_looping", COST.loop_backwards, loop.iter, f"list({text})[::-1]"
            )


def _read_again(context: EditContext) -> Iterator[Edit]:
    """A file that is wound back before its second reading, or an iterator whose items are kept."""
    for use in context.flagged("used_up", ast.Name):
        for name, source in one_pass_values(context.listing):
            if name.id == use.id and called_name(source) in FILES:
                statement = context.listing.statement(use)
                yield context.edit(
                    "used_up", COST.read_again, use, context.patch.before(statement, f"{use.id}.seek(0)")
                )
            elif name.id == use.id:
                yield context.replace("used_up", COST.read_again, source, f"list({context.text(source)})")


def _deeper_copies(context: EditContext) -> Iterator[Edit]:
    """A copy that still shares its rows with the original."""
    for assignment in context.find(ast.Assign):
        match assignment.value:
            case (
                ast.Call(func=ast.Attribute(value=original, attr="copy"))
                | ast.Call(func=ast.Name(id="list" | "dict"), args=[original])
                | ast.Subscript(value=original, slice=ast.Slice(lower=None, upper=None, step=None))
            ):
                deep = f"__import__('copy').deepcopy({context.text(original)})"
                yield context.replace("aliasing", COST.deep_copy, assignment.value, deep)


def _fresh_default(context: EditContext, default: ast.expr, name: str | None) -> Iterator[Edit]:
    function = context.listing.function(default)
    for first in context.listing.editable(function.body)[:1] if function else ():
        fresh = f"if {name} is None:\n{context.patch.step}{name} = {context.text(default)}"
        patches = context.patch.replace(default, "None"), context.patch.before(first, fresh)
        yield context.edit("mutable_default", COST.fresh_default, default, *patches)


def _own_copy(context: EditContext, function: Function) -> Iterator[Edit]:
    for name in parameters(function):
        first = next((s for s in function.body if name in changed_names(s)), None)
        if first and context.types(name, first) & {list, dict, set}:
            yield context.edit(
                "aliasing",
                COST.argument_copied,
                first,
                context.patch.before(first, f"{name} = {name}.copy()"),
            )
