"""A result that is printed, left behind or never given back."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.flow import always_leaves, final_statements
from hinttutor_ext.diagnosis.code.listing import Function, last_line, own
from hinttutor_ext.diagnosis.code.names import called_name, reads, value_returns
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import SEQUENCES, EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.exercises.readings import Text
from hinttutor_ext.exercises.shown import show
from hinttutor_ext.notebook.names import RETURNS_NONE


def propose(context: EditContext) -> Iterator[Edit]:
    for function in context.functions():
        yield from _printed(context, function)
        yield from _left_behind(context, function)
        if not always_leaves(function.body) and function.name != "__init__":
            yield from _appended(context, function)
    for blank in context.find(ast.Pass):
        if isinstance(context.listing.parent[blank], ast.If) and context.listing.function(blank):
            for value, cost in _results(context, blank):
                yield context.replace("missing_return", cost, blank, f"return {value}")
    for statement in context.find(ast.Return):
        yield from _beside_a_return(context, statement)
        if statement.value is None or context.text(statement.value) == "None":
            for value, cost in _results(context, statement):
                yield context.replace("missing_return", cost + 0.3, statement, f"return {value}")
        elif not isinstance(statement.value, ast.Name):
            for value, cost in _results(context, statement):
                yield context.replace("wrong_value", cost + 2, statement.value, value)


def _beside_a_return(context: EditContext, first: ast.Return) -> Iterator[Edit]:
    """The right value is printed just before it, or is returned just after it."""
    block = context.listing.siblings(first)
    for before in block[: block.index(first)][-1:]:
        printed = getattr(before, "value", None)
        if isinstance(printed, ast.Call) and called_name(printed) == "print" and printed.args:
            yield context.replace("print_for_return", 2.2, first, f"return {context.text(printed.args[-1])}")
    for second in block[block.index(first) + 1 :][:1]:
        if isinstance(second, ast.Return) and first.value and second.value:
            both = context.patch.replace(
                first.value, f"{context.text(first.value)}, {context.text(second.value)}"
            )
            yield context.edit("early_return", 1.6, first, both, context.patch.remove(second))


def _printed(context: EditContext, function: Function) -> Iterator[Edit]:
    prints = [call for call in own(function, ast.Call) if called_name(call) == "print" and call.args]
    patches: list[Patch] = []
    for call in prints:
        statement = context.listing.statement(call)
        if getattr(statement, "value", None) is call:
            values = [", ".join(map(context.text, call.args)), context.text(call.args[-1])]
            options = [context.patch.replace(statement, f"return {value}") for value in values]
            cost = EVIDENT if call in context.flagged("print_for_return", ast.Call) else 2
            yield from (context.edit("print_for_return", cost, call, patch) for patch in options)
            patches.append(options[1])
    if len(patches) > 1:
        yield context.edit("print_for_return", 0.9 if not value_returns(function) else 2, prints[0], *patches)


def _left_behind(context: EditContext, function: Function) -> Iterator[Edit]:
    endings = final_statements(function.body)
    bare = [s for s in own(function, ast.Expr) if called_name(s.value) not in {"print", *RETURNS_NONE}]
    bare = [statement for statement in bare if not isinstance(statement.value, ast.Constant | ast.Yield)]
    patches = {statement: context.patch.keyword(statement, "", "return ") for statement in bare}
    for statement, patch in patches.items():
        yield context.edit("missing_return", EVIDENT if statement in endings else 2.2, statement, patch)
    last = [statement for statement in bare if statement in endings]
    if len(last) > 1:
        yield context.edit("missing_return", 0.9, last[0], *(patches[statement] for statement in last))


def _appended(context: EditContext, function: Function) -> Iterator[Edit]:
    last = [function.body[0], *filter(context.listing.is_editable, function.body)][-1]
    gives_none = any(reading.got is None for reading in context.wrong_answers) or context.raised("TypeError")
    base = 0 if gives_none else 2
    branch_ends = [s for s in final_statements(function.body) if s is not last and not always_leaves([s])]
    very_last = _ending(context, last)
    for value, cost in _results(context, last):
        code = f"return {value}"
        if called_name(getattr(last, "value", None)) == "print" and not value_returns(function):
            yield context.replace("print_for_return", base + cost - 0.1, last, code)
        patch = (
            context.patch.replace(last, code)
            if isinstance(last, ast.Pass)
            else context.patch.after(last, code)
        )
        is_printed = context.text(very_last) == f"print({value})" and not value_returns(function)
        yield context.edit(
            "print_for_return" if is_printed else "missing_return", base + cost, very_last, patch
        )
        for ending in branch_ends:
            yield context.add_after("missing_return", base + cost + 0.4, ending, code)


def _ending(context: EditContext, last: ast.stmt) -> ast.stmt:
    """The last line of the function, which is where control falls off."""
    return context.listing.statement_at(last_line(last)) or last


def _results(context: EditContext, at: ast.stmt) -> Iterator[tuple[str, float]]:
    """What a function might give back here, with what the checks expect in mind."""
    wanted = {type(reading.expected) for reading in context.wrong_answers} - {Text}
    for name in context.variables(at)[::-1][:12]:
        fits = not wanted or bool(context.types(name, at) & wanted)
        yield name, (1.6 if name in context.unread(at) else 2.1) + (0 if fits else 1.2)
    for name in context.holding(at, *SEQUENCES, dict, set):
        yield f"len({name})", 2.2 if int in wanted else 4
    for name in context.holding(at, int) if int in wanted else ():
        yield f"{name} + 1", 3
    function = context.listing.function(at)
    if function and value_returns(function) and not any(map(reads, value_returns(function))):
        # Every other branch gives a fixed answer, so the missing one is likely to as well.
        missing = {show(reading.expected) for reading in context.wrong_answers if reading.got is None}
        yield from ((answer, 2.2) for answer in missing if len(missing) == 1)
    for constant in (True, False, 0, -1, 1, "", list[object]()):
        if type(constant) in wanted or not wanted:
            yield repr(constant), 2 if isinstance(constant, bool) else 2.6
