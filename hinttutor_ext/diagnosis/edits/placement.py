"""Statements that are indented wrongly, come in the wrong order, or should not be there."""

import ast
from collections.abc import Iterator
from itertools import takewhile
from textwrap import indent

from hinttutor_ext.diagnosis.code.flow import always_leaves
from hinttutor_ext.diagnosis.code.listing import Function, Loop, blocks_of, last_line
from hinttutor_ext.diagnosis.code.names import possibly_changed, reads
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.exercises.outcome import ENDLESS

COST = Rows("placement")

_REMOVABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Delete, ast.Return, ast.Break, ast.Continue, ast.If)
_MAX_LINES = 3


def propose(context: EditContext) -> Iterator[Edit]:
    owners: list[ast.If | Loop] = [*context.find(ast.If), *context.loops()]
    for owner in owners:
        if not context.listing.is_elif(owner):
            yield from _moved_out(context, owner)
            yield from _moved_in(context, owner)
        yield from _else_moved_out(context, owner)
    for holder in [context.listing.tree, *context.functions(), *owners]:
        for block in blocks_of(holder):
            yield from _reordered(context, context.listing.editable(block))
    yield from _removed(context)


def _pattern(statement: ast.stmt, left: ast.stmt) -> str:
    if isinstance(left, Loop) and isinstance(statement, ast.Return):
        return "early_return"
    return "misplaced_statement"


def _last_block(context: EditContext, owner: ast.If | Loop) -> list[ast.stmt]:
    match owner.orelse:
        case [ast.If() as branch] if context.listing.is_elif(branch):
            return _last_block(context, branch)
    return owner.orelse or owner.body


def _moved_out(context: EditContext, owner: ast.If | Loop) -> Iterator[Edit]:
    block, patch = _last_block(context, owner), context.patch
    outer_loops = context.listing.loops(owner)[:2]
    for first in block[-3:] if len(block) > 3 else block[1:] or block:
        code, removal = patch.lifted(first, block[-1]), patch.remove(first, block[-1])
        is_early_return = isinstance(first, ast.Return)
        cost = (
            COST.return_dedented
            if is_early_return
            else COST.dedented + COST.several_lines * (first is not block[-1])
        )
        if first is not block[0]:
            yield context.edit(_pattern(first, owner), cost, first, removal, patch.after(owner, code))
        for loop in outer_loops:
            cost = (
                COST.return_out_of_loops if isinstance(first, ast.Return) else COST.out_of_loops
            ) + COST.whole_block * (first is block[0])
            yield context.edit(_pattern(first, loop), cost, first, removal, patch.after(loop, code))
    for statement in owner.body if len(owner.body) > 1 else ():
        if isinstance(statement, ast.Assign):
            is_reset = statement in context.flagged("lost_accumulation", ast.Assign)
            pattern, cost = (
                ("lost_accumulation", COST.flagged_reset_hoisted)
                if is_reset
                else ("misplaced_statement", COST.hoisted)
            )
            hoisted = patch.before(owner, patch.lifted(statement))
            yield context.edit(pattern, cost, statement, hoisted, patch.remove(statement))


def _else_moved_out(context: EditContext, owner: ast.If | Loop) -> Iterator[Edit]:
    """`else: return False` inside a loop, which belongs after it."""
    loops, patch = context.listing.loops(owner), context.patch
    if not owner.orelse or context.listing.is_elif(owner.orelse[0]):
        return
    first, last = owner.orelse[0], owner.orelse[-1]
    code, removal = patch.lifted(first, last), patch.remove_else(owner)
    if loops and isinstance(last, ast.Return):
        following = context.listing.siblings(loops[0])[-1]
        yield context.edit("early_return", COST.else_return_dropped, last, removal)
        if following is loops[0] or isinstance(following, ast.Pass):
            yield context.edit(
                "early_return", COST.else_return_after_loop, last, removal, patch.after(loops[0], code)
            )
    else:
        yield context.edit("branch_structure", COST.else_dedented, first, removal, patch.after(owner, code))
        yield context.edit("extra_step", COST.else_dropped, first, removal)
        if loops:
            yield context.edit(
                "misplaced_statement", COST.else_after_loop, first, removal, patch.after(loops[0], code)
            )


def _moved_in(context: EditContext, owner: ast.If | Loop) -> Iterator[Edit]:
    siblings, patch = context.listing.siblings(owner), context.patch
    position = siblings.index(owner)
    following = list(takewhile(context.listing.is_editable, siblings[position + 1 : position + 4]))
    for last in following:
        code = patch.lifted(following[0], last)
        moved = patch.after(_last_block(context, owner)[-1], code), patch.remove(following[0], last)
        is_the_update = isinstance(owner, ast.While) and bool(possibly_changed(last) & set(reads(owner.test)))
        cost = (
            COST.update_indented
            if is_the_update and context.raised(ENDLESS)
            else COST.indented + COST.several_lines * (last is not following[0])
        )
        yield context.edit("misplaced_statement", cost, following[0], *moved)
    if following and isinstance(owner, ast.If) and not owner.orelse and not always_leaves(owner.body):
        nested = indent(patch.lifted(following[0]), patch.step)
        moved = patch.after(owner, f"else:\n{nested}"), patch.remove(following[0])
        yield context.edit("branch_structure", COST.put_under_else, following[0], *moved)
    for earlier in siblings[max(position - 3, 0) : position]:
        if isinstance(earlier, ast.Assign | ast.AugAssign | ast.Return):
            moved = patch.remove(earlier), patch.before(owner.body[0], patch.lifted(earlier))
            yield context.edit("misplaced_statement", COST.moved_to_top_of_block, earlier, *moved)
            moved = patch.remove(earlier), patch.after(owner.body[-1], patch.lifted(earlier))
            yield context.edit("misplaced_statement", COST.moved_to_end_of_block, earlier, *moved)


def _reordered(context: EditContext, block: list[ast.stmt]) -> Iterator[Edit]:
    patch = context.patch
    for position, statement in enumerate(block):
        if isinstance(statement, Function | ast.ClassDef | ast.Pass | ast.Import | ast.ImportFrom):
            continue
        code, removal = patch.lifted(statement), patch.remove(statement)
        is_early_exit = isinstance(statement, ast.Return)
        for distance, later in enumerate(block[position + 1 : position + 5]):
            cost = (
                COST.return_moved_to_end
                if is_early_exit and later is block[-1]
                else COST.moved_down + COST.each_line_passed * distance
            )
            yield context.edit("misplaced_statement", cost, statement, removal, patch.after(later, code))
        for earlier in block[max(position - 4, 0) : max(position - 1, 0)]:
            yield context.edit(
                "misplaced_statement", COST.moved_up, statement, patch.before(earlier, code), removal
            )


def _removed(context: EditContext) -> Iterator[Edit]:
    """A statement too many."""
    statements: list[ast.stmt] = context.find(*_REMOVABLE)
    for statement in statements:
        is_short = last_line(statement) - statement.lineno < _MAX_LINES
        if is_short and not context.listing.is_elif(statement):
            pattern, cost = _removal_pattern_and_cost(context, statement)
            yield context.edit(pattern, cost, statement, context.patch.remove(statement))


def _removal_pattern_and_cost(context: EditContext, statement: ast.stmt) -> tuple[str, Costing]:
    function = context.listing.function(statement)
    if isinstance(statement, ast.Return) and function and function.name == "__init__":
        return "extra_step", COST.constructors_return_removed
    if isinstance(statement, ast.Return | ast.Break) and context.listing.loops(statement):
        return "early_return", COST.exit_removed
    if isinstance(statement, ast.Delete) and isinstance(statement.targets[0], ast.Name):
        return "extra_step", COST.harmful_del_removed if context.raised(
            "NameError", "UnboundLocalError"
        ) else COST.del_removed
    is_stray = function is None and any(error.line == statement.lineno for error in context.errors)
    return "extra_step", COST.stray_line_removed if is_stray else COST.line_removed
