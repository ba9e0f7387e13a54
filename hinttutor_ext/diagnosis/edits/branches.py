"""`if`, `elif`, `else` and `while` in place of one another."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Loop
from hinttutor_ext.diagnosis.code.names import possibly_changed, reads
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows

COST = Rows("branches")


def propose(context: EditContext) -> Iterator[Edit]:
    for branch in context.find(ast.If):
        yield from _keywords(context, branch)
        yield from _swapped(context, branch)
    for loop in context.find(ast.While):
        yield context.edit(
            "branch_structure", COST.while_to_if, loop.test, context.patch.keyword(loop, "while", "if")
        )
    for choice in context.find(ast.IfExp):
        yield context.exchange("wrong_condition", COST.choices_exchanged, choice, choice.body, choice.orelse)
    jumps: list[ast.Break | ast.Continue | ast.Pass] = context.find(ast.Break, ast.Continue, ast.Pass)
    for jump in jumps:
        pattern = "early_return" if isinstance(jump, ast.Break) else "missing_step"
        for word in ("break", "continue") if context.listing.loops(jump) else ():
            yield context.replace(pattern, COST.other_jump, jump, word)
        if isinstance(jump, ast.Break) and len(loops := context.listing.loops(jump)) > 1:
            yield from _out_of_both(context, jump, loops[0])


def _out_of_both(context: EditContext, jump: ast.Break, inner: Loop) -> Iterator[Edit]:
    """A `break` that was meant to end the outer loop as well."""
    if not inner.orelse:
        onward = context.patch.after(inner, f"else:\n{context.patch.step}continue\nbreak")
        yield context.edit("inner_break", COST.out_of_both_loops, jump, onward)


def _keywords(context: EditContext, branch: ast.If) -> Iterator[Edit]:
    listing, keyword = context.listing, context.patch.keyword
    siblings, is_elif = listing.siblings(branch), listing.is_elif(branch)
    follows_an_if = branch is not siblings[0] and isinstance(siblings[siblings.index(branch) - 1], ast.If)
    if is_elif:
        yield context.edit("branch_structure", COST.elif_to_if, branch.test, keyword(branch, "elif", "if"))
    elif follows_an_if:
        yield context.edit("branch_structure", COST.if_to_elif, branch.test, keyword(branch, "if", "elif"))
    if not is_elif and not branch.orelse and possibly_changed(branch) & set(reads(branch.test)):
        cost = COST.inner_if_to_while if listing.loops(branch) else COST.if_to_while
        yield context.edit("branch_structure", cost, branch.test, keyword(branch, "if", "while"))
    if not branch.orelse and (is_elif or follows_an_if):
        colon = listing.text.index(":", listing.span(branch.test)[1])
        yield context.edit(
            "branch_structure", COST.if_to_else, branch.test, Patch(listing.span(branch)[0], colon, "else")
        )


def _swapped(context: EditContext, branch: ast.If) -> Iterator[Edit]:
    """Two cases in each other's place: a general one that is tested before a special one hides it."""
    later, listing = branch, context.listing
    while later.orelse and isinstance(later.orelse[0], ast.If) and listing.is_elif(later.orelse[0]):
        later = later.orelse[0]
        one, other = (
            (listing.span(case.test)[0], listing.span(case.body[-1])[1]) for case in (branch, later)
        )
        patches = Patch(*one, listing.text[slice(*other)]), Patch(*other, listing.text[slice(*one)])
        yield context.edit("branch_structure", COST.cases_exchanged, branch.test, *patches)
