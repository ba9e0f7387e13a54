"""A statement too few: an input that needs tidying first, or a step or condition that a loop leaves out."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, product
from textwrap import indent

from hinttutor_ext.diagnosis.code.flow import EXITS, always_leaves, final_statements
from hinttutor_ext.diagnosis.code.listing import Function, Loop, blocks_of, last_line, own
from hinttutor_ext.diagnosis.code.names import (
    assigns,
    changed_names,
    loop_variables,
    parameters,
    reads,
)
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.diagnosis.rules.last_group import storing_steps
from hinttutor_ext.exercises.outcome import ENDLESS

COST = Rows("missing_steps")

_TIDYING = {list: ["sorted({})"], int: ["abs({})"], str: ["{}.lower()", "{}.strip()", "{}.replace(' ', '')"]}
_MAX_PLACES = 5


def propose(context: EditContext) -> Iterator[Edit]:
    for function in context.functions():
        body = context.listing.editable(function.body)
        for name in parameters(function):
            if first := next((statement for statement in body if name in reads(statement)), None):
                yield from _tidied(context, name, first)
    yield from _progress(context)
    for loop in context.loops():
        yield from _for_the_last(context, loop)
        yield from _resets(context, loop)


def propose_rare(context: EditContext) -> Iterator[Edit]:
    for loop in context.loops():
        yield from _conditions(context, loop)
        endings = [loop.body[-1], *(block[-1] for branch in own(loop, ast.If) for block in blocks_of(branch))]
        for ending, (update, cost) in product(endings[:_MAX_PLACES], _updates(context, loop)):
            yield context.add_after("missing_step", cost, ending, update)
        yield from _around(context, loop)
    for function in context.functions():
        yield from _links(context, function)


def _tidied(context: EditContext, name: str, first_use: ast.stmt) -> Iterator[Edit]:
    for kind, shapes in _TIDYING.items():
        if kind in context.types(name, first_use):
            for shape in shapes:
                yield context.add_before(
                    "missing_step", COST.input_tidied, first_use, f"{name} = {shape.format(name)}"
                )


def _updates(context: EditContext, loop: Loop) -> Iterator[tuple[str, Costing]]:
    changed, fresh = changed_names(loop), assigns(loop)[:4]

    def cost(name: str) -> Costing:
        return COST.second_update if name in changed else COST.update

    for start in own(context.listing.scope(loop), ast.Assign):
        if start.lineno < loop.lineno and set(assigns(start)) & changed and not reads(start.value):
            yield context.text(start), COST.reset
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
            yield context.edit(
                "missing_step", COST.once_more_after_loop, step, context.patch.after(loop, context.text(step))
            )
    for items in context.holding(loop, list):
        yield context.add_before("missing_step", COST.sorted_before_loop, loop, f"{items}.sort()")


def _for_the_last(context: EditContext, loop: Loop) -> Iterator[Edit]:
    """The last group, or the last item, which the loop leaves for after its end."""
    block = context.listing.siblings(loop)
    shown = next(iter(context.listing.editable(block[block.index(loop) + 1 :])), loop.body[-1])
    steps = []
    for step, group in storing_steps(context.listing, loop):
        code = context.patch.lifted(step)
        steps += [code, f"if {group}:\n{indent(code, context.patch.step)}"]
    match loop:
        case ast.For(target=ast.Name(id=item), iter=ast.Subscript(value=items, slice=ast.Slice(upper=end))):
            uses = (one for one in loop.body if item in reads(one) and integer(end) == -1)
            last = f"{context.text(items)}[-1]"
            steps += [re.sub(rf"\b{item}\b", lambda _: last, context.patch.lifted(one)) for one in uses]
    for code in steps:
        yield context.edit("missing_step", COST.for_the_last, shown, context.patch.after(loop, code))


def _resets(context: EditContext, loop: Loop) -> Iterator[Edit]:
    """A run of items that is counted, and that an item of the other kind never ends."""
    starts = [one for one in own(context.listing.scope(loop), ast.Assign) if one.lineno < loop.lineno]
    for branch in (one for one in loop.body if isinstance(one, ast.If) and not one.orelse):
        raised = {name for step in own(branch, ast.AugAssign) for name in assigns(step)}
        for start in (one for one in starts if raised & set(assigns(one)) & set(reads(loop))):
            other_case = context.patch.after(branch, f"else:\n{context.patch.step}{context.text(start)}")
            yield context.edit("missing_case", COST.else_that_resets, branch, other_case)


def _links(context: EditContext, function: Function) -> Iterator[Edit]:
    """One object that is never tied to another, as in a linked list or a tree."""
    settings = (one for one in context.listing.find(ast.Assign) if context.text(one.value) == "None")
    links = {one.targets[0].attr for one in settings if isinstance(one.targets[0], ast.Attribute)}
    held = [context.text(one) for one in own(function, ast.Attribute) if one.attr in links]
    names = [
        name for name in context.variables(function.body[0]) if _holds_an_object(context, name, function)
    ]
    objects = list(dict.fromkeys(names + held))[:_MAX_PLACES]
    places = [
        one for one in own(function, ast.Assign) if links and set(objects) & {*assigns(one), *reads(one)}
    ]
    for owner, link, other in product(objects, sorted(links), objects):
        for place in places[:_MAX_PLACES] if other not in (owner, "self") else ():
            code = f"{owner}.{link} = {other}"
            yield context.add_before("missing_step", COST.link, place, code)
            yield context.add_after("missing_step", COST.link, place, code)


def _holds_an_object(context: EditContext, name: str, function: Function) -> bool:
    return any(kind.__module__ == "__main__" for kind in context.types(name, function.body[0]))


def _conditions(context: EditContext, loop: Loop) -> Iterator[Edit]:
    """A step that should be taken only on some passes, and an `if` that lacks its `else`."""
    step = context.patch.step
    updates = [s for s in loop.body if isinstance(s, ast.Expr | ast.AugAssign) and s.lineno == last_line(s)]
    for update, test in product(updates, _tests(context, loop)):
        header = f"if {test}:\n{context.listing.indent(update)}{step}"
        yield context.edit(
            "missing_case", COST.step_made_conditional, update, context.patch.keyword(update, "", header)
        )
    lone_branches = [branch for branch in own(loop, ast.If) if not branch.orelse]
    for branch, name in product(lone_branches, context.holding(loop, int)[:6]):
        other_case = context.patch.after(branch, f"else:\n{step}{name} += 1")
        yield context.edit("missing_case", COST.else_that_counts, branch.body[-1], other_case)


def _tests(context: EditContext, loop: Loop) -> Iterator[str]:
    walkers = loop_variables([loop, *context.listing.loops(loop)])[:3]
    for item, items in product(walkers, context.holding(loop, list, set, dict)[:3]):
        yield f"{item} not in {items}"
    for (one, other), symbol in product(combinations([*walkers, "0"], 2), ("==", "!=", ">", "<")):
        yield f"{one} {symbol} {other}"


def _progress(context: EditContext) -> Iterator[Edit]:
    """A loop that lacks the step which brings it to an end, or the `break` once it has its answer."""
    pattern, cost = (
        ("endless_loop", COST.progress_when_endless)
        if context.raised(ENDLESS, "MemoryError")
        else ("missing_step", COST.progress)
    )
    for loop in context.find(ast.While):
        for update in _steps_to_the_end(context, loop):
            yield context.edit(pattern, cost, loop.test, context.patch.after(loop.body[-1], update))
            for ending in final_statements(loop.body):
                yield context.add_after(pattern, cost + COST.in_a_branch, ending, update)
            for jump in own(loop, ast.Continue):
                yield context.add_before(pattern, cost + COST.in_a_branch, jump, update)
    for branch in filter(context.listing.loops, context.find(ast.If)):
        yield from _breaks(context, branch)


def _steps_to_the_end(context: EditContext, loop: ast.While) -> Iterator[str]:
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
            yield context.add_after("lost_accumulation", COST.break_after_flag, last, "break")
        elif not always_leaves([last], (*EXITS, ast.Continue)):
            yield context.add_after("missing_step", COST.break_added, last, "break")
