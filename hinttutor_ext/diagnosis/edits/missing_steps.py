"""A statement too few: an input that needs tidying first, or an update that a loop leaves out."""

import ast
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.listing import Loop, blocks_of, last_line, own
from hinttutor_ext.diagnosis.code.names import assigns, called_name, changed_names, parameters, reads
from hinttutor_ext.diagnosis.code.phrases import orders_by_hand
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

_TIDYING = {list: ["sorted({})"], int: ["abs({})"], str: ["{}.lower()", "{}.strip()", "{}.replace(' ', '')"]}
_MAX_PLACES = 5


def propose(context: EditContext) -> Iterator[Edit]:
    for function in context.functions():
        body = list(filter(context.listing.is_editable, function.body))
        for name in parameters(function):
            if first := next((statement for statement in body if name in reads(statement)), None):
                yield from _tidied(context, name, first)


def propose_rare(context: EditContext) -> Iterator[Edit]:
    for loop in context.loops():
        endings = [loop.body[-1], *(block[-1] for branch in own(loop, ast.If) for block in blocks_of(branch))]
        for ending, (update, cost) in product(endings[:_MAX_PLACES], _updates(context, loop)):
            yield context.add_after("missing_step", cost, ending, update)
        yield from _around(context, loop)
        yield from _taken_out(context, loop)


def _tidied(context: EditContext, name: str, first_use: ast.stmt) -> Iterator[Edit]:
    for kind, shapes in _TIDYING.items():
        if kind in context.types(name, first_use) and not (
            kind is list and orders_by_hand(context.listing, first_use)
        ):
            for shape in shapes:
                yield context.add_before("missing_step", 3.4, first_use, f"{name} = {shape.format(name)}")


def _updates(context: EditContext, loop: Loop) -> Iterator[tuple[str, float]]:
    changed, fresh = changed_names(loop), assigns(loop)[:4]

    def cost(name: str) -> float:
        return 5.2 if name in changed else 4.6

    for start in own(context.listing.scope(loop), ast.Assign):
        if start.lineno < loop.lineno and set(assigns(start)) & changed and not reads(start.value):
            yield context.text(start), 3.6
    for name, sign in product(context.holding(loop, int)[:6], "+-"):
        yield f"{name} {sign}= 1", cost(name)
    for name, item, method in product(context.holding(loop, list)[:4], fresh, ("append", "remove")):
        yield f"{name}.{method}({item})", cost(name)
    for name, item in product(context.variables(loop)[:8], fresh):
        if name != item:
            yield f"{name} = {item}", cost(name)


def _around(context: EditContext, loop: Loop) -> Iterator[Edit]:
    """One of the loop's steps once more after it, for the last item; or sorting before it."""
    for step in own(loop, ast.Expr, ast.AugAssign):
        if step.lineno == last_line(step):
            yield context.edit("missing_step", 4, step, context.patch.after(loop, context.text(step)))
    if not orders_by_hand(context.listing, loop):
        for items in context.holding(loop, list):
            yield context.add_before("missing_step", 4.6, loop, f"{items}.sort()")


def _taken_out(context: EditContext, loop: Loop) -> Iterator[Edit]:
    """What is put into one list must leave the other."""
    additions = [call for call in own(loop, ast.Call) if called_name(call) == "append" and call.args]
    for call, items in product(additions, context.holding(loop, list)[:4]):
        removal = f"{items}.remove({context.text(call.args[0])})"
        yield context.add_after("missing_step", 4, context.listing.statement(call), removal)
