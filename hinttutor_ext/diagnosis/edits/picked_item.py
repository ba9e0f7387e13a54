"""A loop that notes how good its best item is, but not which item that was."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.names import assigns, reads_after
from hinttutor_ext.diagnosis.code.patches import operand
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit


def propose(context: EditContext) -> Iterator[Edit]:
    flagged = set(context.flagged("wrong_name", ast.Name))
    for loop in context.find(ast.For) if flagged else ():
        uses = reads_after(context.listing, loop, context.text(loop.target))
        if flagged.isdisjoint(uses):
            continue
        item = uses[0].id
        picked = f"picked_{item}"
        renamed = [context.patch.replace(use, picked) for use in uses]
        start = context.patch.before(loop, f"{picked} = {operand(context.text(loop.iter))}[0]")
        for branch in loop.body:
            if isinstance(branch, ast.If) and assigns(branch):
                note = context.patch.after(branch.body[-1], f"{picked} = {item}")
                yield context.edit("wrong_name", 3.0, uses[0], note, *renamed)
                yield context.edit("wrong_name", 3.3, uses[0], start, note, *renamed)
