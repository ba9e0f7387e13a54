"""A loop that lacks the step which brings it to an end, or the `break` once it has its answer."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import EXITS, always_leaves, final_statements
from hinttutor_ext.diagnosis.code.listing import own
from hinttutor_ext.diagnosis.code.names import assigns, reads
from hinttutor_ext.diagnosis.context import SEQUENCES, EditContext
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.exercises.outcome import ENDLESS


def propose(context: EditContext) -> Iterator[Edit]:
    pattern, cost = ("endless_loop", 2) if context.raised(ENDLESS, "MemoryError") else ("missing_step", 4)
    for loop in context.find(ast.While):
        for update in _updates(context, loop):
            yield context.edit(pattern, cost, loop.test, context.patch.after(loop.body[-1], update))
            for ending in final_statements(loop.body):
                yield context.add_after(pattern, cost + 0.5, ending, update)
            for jump in own(loop, ast.Continue):
                yield context.add_before(pattern, cost + 0.5, jump, update)
    for branch in filter(context.listing.loops, context.find(ast.If)):
        yield from _breaks(context, branch)


def _updates(context: EditContext, loop: ast.While) -> Iterator[str]:
    divisors = [context.text(node.right) for node in own(loop, ast.BinOp) if isinstance(node.op, ast.Mod)]
    for name in reads(loop.test):
        if name in context.holding(loop, *SEQUENCES):
            yield from (f"{name} = {name}[1:]", f"{name}.pop()")
            yield from (f"{name}.remove({item})" for item in assigns(loop))
        elif name in context.variables(loop):
            yield from (f"{name} += 1", f"{name} -= 1")
            yield from (f"{name} //= {divisor}" for divisor in divisors)


def _breaks(context: EditContext, branch: ast.If) -> Iterator[Edit]:
    for last in final_statements([branch]):
        if isinstance(last, ast.Assign) and context.text(last.value) in ("True", "False"):
            yield context.add_after("lost_accumulation", 2.6, last, "break")
        elif not always_leaves([last], (*EXITS, ast.Continue)):
            yield context.add_after("missing_step", 3.6, last, "break")
