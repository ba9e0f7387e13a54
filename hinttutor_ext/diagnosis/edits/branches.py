"""`if`, `elif`, `else` and `while` in place of one another."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import possibly_changed, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit


def propose(context: EditContext) -> Iterator[Edit]:
    for branch in context.find(ast.If):
        yield from _keywords(context, branch)
        yield from _swapped(context, branch)
    for loop in context.find(ast.While):
        yield context.edit("branch_structure", 3.6, loop.test, context.patch.keyword(loop, "while", "if"))
    for choice in context.find(ast.IfExp):
        yield context.edit(
            "wrong_condition", 3.4, choice, *context.patch.exchange(choice.body, choice.orelse)
        )
    jumps: list[ast.Break | ast.Continue | ast.Pass] = context.find(ast.Break, ast.Continue, ast.Pass)
    for jump in jumps:
        for word in ("break", "continue") if context.listing.loops(jump) else ():
            yield context.replace(
                "early_return" if isinstance(jump, ast.Break) else "missing_step", 3, jump, word
            )


def _keywords(context: EditContext, branch: ast.If) -> Iterator[Edit]:
    siblings = context.listing.siblings(branch)
    previous = siblings[siblings.index(branch) - 1] if branch is not siblings[0] else None
    is_elif = context.listing.is_elif(branch)
    if is_elif:
        yield context.edit("branch_structure", 2.8, branch.test, context.patch.keyword(branch, "elif", "if"))
    elif isinstance(previous, ast.If):
        yield context.edit("branch_structure", 2.3, branch.test, context.patch.keyword(branch, "if", "elif"))
    if not is_elif and not branch.orelse and possibly_changed(branch) & set(reads(branch.test)):
        cost = 2.2 if not context.listing.loops(branch) else 2.8
        yield context.edit(
            "branch_structure", cost, branch.test, context.patch.keyword(branch, "if", "while")
        )
    if not branch.orelse and (is_elif or isinstance(previous, ast.If)):
        header = (
            context.listing.span(branch)[0],
            context.listing.text.index(":", context.listing.span(branch.test)[1]),
        )
        yield context.edit("branch_structure", 3.6, branch.test, Patch(*header, "else"))


def _swapped(context: EditContext, branch: ast.If) -> Iterator[Edit]:
    """A general case that is tested before a special one hides it."""
    later = branch
    while later.orelse and isinstance(later.orelse[0], ast.If) and context.listing.is_elif(later.orelse[0]):
        later = later.orelse[0]
        spans = [
            (context.listing.span(b.test)[0], context.listing.span(b.body[-1])[1]) for b in (branch, later)
        ]
        one, other = (context.listing.text[start:end] for start, end in spans)
        yield context.edit(
            "branch_structure", 2.9, branch.test, Patch(*spans[0], other), Patch(*spans[1], one)
        )
