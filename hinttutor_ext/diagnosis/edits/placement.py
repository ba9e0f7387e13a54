"""Statements that are indented wrongly, come in the wrong order, or should not be there."""

import ast
from collections.abc import Iterator
from itertools import takewhile
from textwrap import indent

from hinttutor_ext.diagnosis.code.flow import always_leaves
from hinttutor_ext.diagnosis.code.listing import Function, Loop, blocks_of, last_line
from hinttutor_ext.diagnosis.code.names import possibly_changed, reads
from hinttutor_ext.diagnosis.context import EVIDENT, Edit, EditContext
from hinttutor_ext.exercises.outcome import ENDLESS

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
        is_early_return = isinstance(owner, Loop) and isinstance(first, ast.Return)
        cost = 2.2 if is_early_return else 3 + 0.4 * (first is not block[-1])
        if first is not block[0]:
            yield context.edit(_pattern(first, owner), cost, first, removal, patch.after(owner, code))
        for loop in outer_loops:
            cost = (3 if isinstance(first, ast.Return) else 3.6) + (first is block[0])
            yield context.edit(_pattern(first, loop), cost, first, removal, patch.after(loop, code))
    for statement in owner.body if len(owner.body) > 1 else ():
        if isinstance(statement, ast.Assign):
            is_reset = statement in context.flagged("lost_accumulation", ast.Assign)
            pattern, cost = ("lost_accumulation", EVIDENT) if is_reset else ("misplaced_statement", 3.5)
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
        yield context.edit("early_return", 2.6, last, removal)
        if following is loops[0] or isinstance(following, ast.Pass):
            yield context.edit("early_return", 2, last, removal, patch.after(loops[0], code))
    else:
        yield context.edit("branch_structure", 3.6, first, removal, patch.after(owner, code))
        yield context.edit("extra_step", 4, first, removal)
        if loops:
            yield context.edit("misplaced_statement", 3.4, first, removal, patch.after(loops[0], code))


def _moved_in(context: EditContext, owner: ast.If | Loop) -> Iterator[Edit]:
    siblings, patch = context.listing.siblings(owner), context.patch
    position = siblings.index(owner)
    following = list(takewhile(context.listing.is_editable, siblings[position + 1 : position + 4]))
    for last in following:
        code = patch.lifted(following[0], last)
        moved = patch.after(_last_block(context, owner)[-1], code), patch.remove(following[0], last)
        is_the_update = isinstance(owner, ast.While) and bool(possibly_changed(last) & set(reads(owner.test)))
        cost = 1.5 if is_the_update and context.raised(ENDLESS) else 3 + 0.4 * (last is not following[0])
        yield context.edit("misplaced_statement", cost, following[0], *moved)
    if following and isinstance(owner, ast.If) and not owner.orelse and not always_leaves(owner.body):
        nested = indent(patch.lifted(following[0]), patch.step)
        moved = patch.after(owner, f"else:\n{nested}"), patch.remove(following[0])
        yield context.edit("branch_structure", 2.9, following[0], *moved)
    for earlier in siblings[max(position - 3, 0) : position]:
        if isinstance(earlier, ast.Assign | ast.AugAssign | ast.Return):
            moved = patch.remove(earlier), patch.before(owner.body[0], patch.lifted(earlier))
            yield context.edit("misplaced_statement", 3.3, earlier, *moved)
            moved = patch.remove(earlier), patch.after(owner.body[-1], patch.lifted(earlier))
            yield context.edit("misplaced_statement", 3.6, earlier, *moved)


def _reordered(context: EditContext, block: list[ast.stmt]) -> Iterator[Edit]:
    patch = context.patch
    for position, statement in enumerate(block):
        if isinstance(statement, Function | ast.ClassDef | ast.Pass | ast.Import | ast.ImportFrom):
            continue
        code, removal = patch.lifted(statement), patch.remove(statement)
        is_early_exit = isinstance(statement, ast.Return)
        for distance, later in enumerate(block[position + 1 : position + 5]):
            cost = 2.4 if is_early_exit and later is block[-1] else 3.3 + 0.4 * distance
            yield context.edit("misplaced_statement", cost, statement, removal, patch.after(later, code))
        for earlier in block[max(position - 4, 0) : max(position - 1, 0)]:
            yield context.edit("misplaced_statement", 4, statement, patch.before(earlier, code), removal)


def _removed(context: EditContext) -> Iterator[Edit]:
    """A statement too many."""
    statements: list[ast.stmt] = context.find(*_REMOVABLE)
    for statement in statements:
        is_short = last_line(statement) - statement.lineno < _MAX_LINES
        if is_short and not context.listing.is_elif(statement):
            pattern, cost = _removal_pattern_and_cost(context, statement)
            yield context.edit(pattern, cost, statement, context.patch.remove(statement))


def _removal_pattern_and_cost(context: EditContext, statement: ast.stmt) -> tuple[str, float]:
    function = context.listing.function(statement)
    if isinstance(statement, ast.Return) and function and function.name == "__init__":
        return "extra_step", EVIDENT
    if isinstance(statement, ast.Return | ast.Break) and context.listing.loops(statement):
        return "early_return", 3
    if isinstance(statement, ast.Delete) and isinstance(statement.targets[0], ast.Name):
        return "extra_step", EVIDENT if context.raised("NameError", "UnboundLocalError") else 3
    is_stray = function is None and any(error.line == statement.lineno for error in context.errors)
    return "extra_step", 2.8 if is_stray else 3.5
