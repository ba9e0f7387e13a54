"""A step that is taken on every pass and should be taken only on some, and an `if` that lacks its `else`."""

import ast
from collections.abc import Iterator
from itertools import combinations, product

from hinttutor_ext.diagnosis.code.listing import Loop, last_line, own
from hinttutor_ext.diagnosis.code.names import assigns
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit


def propose_rare(context: EditContext) -> Iterator[Edit]:
    step = context.patch.step
    for loop in context.loops():
        updates = [
            s for s in loop.body if isinstance(s, ast.Expr | ast.AugAssign) and s.lineno == last_line(s)
        ]
        for update, test in product(updates, _tests(context, loop)):
            header = f"if {test}:\n{context.listing.indent(update)}{step}"
            yield context.edit("missing_case", 5.2, update, context.patch.keyword(update, "", header))
        lone_branches = [branch for branch in own(loop, ast.If) if not branch.orelse]
        for branch, name in product(lone_branches, context.holding(loop, int)[:6]):
            other_case = context.patch.after(branch, f"else:\n{step}{name} += 1")
            yield context.edit("missing_case", 4.8, branch.body[-1], other_case)


def _tests(context: EditContext, loop: Loop) -> Iterator[str]:
    around = [loop, *context.listing.loops(loop)]
    walkers = [name for outer in around for name in assigns(getattr(outer, "target", outer))][:3]
    for item, items in product(walkers, context.holding(loop, list, set, dict)[:3]):
        yield f"{item} not in {items}"
    for (one, other), symbol in product(combinations([*walkers, "0"], 2), ("==", "!=", ">", "<")):
        yield f"{one} {symbol} {other}"
