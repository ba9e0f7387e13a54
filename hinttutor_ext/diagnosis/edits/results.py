"""A result that is printed, thrown away or never given back, and a `None` that is taken for one."""

import ast
import re
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.flow import always_leaves, final_statements
from hinttutor_ext.diagnosis.code.listing import Function, last_line, own
from hinttutor_ext.diagnosis.code.names import called_name, parameters, reads, receiver, value_returns
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import SEQUENCES, Edit, EditContext
from hinttutor_ext.diagnosis.costs import FREE, Costing, Rows
from hinttutor_ext.exercises.readings import Text
from hinttutor_ext.exercises.shown import show
from hinttutor_ext.notebook.names import RETURNS_NONE

COST = Rows("results")

_COPYING = {"sort": "sorted({0}{1})", "reverse": "{0}[::-1]", "append": "{0} + [{2}]", "extend": "{0} + {2}"}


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
                yield context.replace(
                    "missing_return", cost + COST.for_bare_return, statement, f"return {value}"
                )
        elif not isinstance(statement.value, ast.Name):
            for value, cost in _results(context, statement):
                yield context.replace("wrong_value", cost + COST.for_returned_value, statement.value, value)
    yield from _misused_results(context)


def _beside_a_return(context: EditContext, first: ast.Return) -> Iterator[Edit]:
    """Returns the value that is printed just before, or also the one that is returned just after."""
    block = context.listing.siblings(first)
    for before in block[: block.index(first)][-1:]:
        printed = getattr(before, "value", None)
        if isinstance(printed, ast.Call) and called_name(printed) == "print" and printed.args:
            yield context.replace(
                "print_for_return",
                COST.printed_value_returned,
                first,
                f"return {context.text(printed.args[-1])}",
            )
    for second in block[block.index(first) + 1 :][:1]:
        if isinstance(second, ast.Return) and first.value and second.value:
            pair = f"{context.text(first.value)}, {context.text(second.value)}"
            both = context.patch.replace(first.value, pair)
            yield context.edit(
                "early_return", COST.two_returns_joined, first, both, context.patch.remove(second)
            )


def _printed(context: EditContext, function: Function) -> Iterator[Edit]:
    prints = [call for call in own(function, ast.Call) if called_name(call) == "print" and call.args]
    patches: list[Patch] = []
    for call in prints:
        statement = context.listing.statement(call)
        if getattr(statement, "value", None) is call:
            values = [", ".join(map(context.text, call.args)), context.text(call.args[-1])]
            options = [context.patch.replace(statement, f"return {value}") for value in values]
            cost = (
                COST.flagged_print_returned
                if call in context.flagged("print_for_return", ast.Call)
                else COST.print_returned
            )
            yield from (context.edit("print_for_return", cost, call, patch) for patch in options)
            patches.append(options[1])
    if len(patches) > 1:
        yield context.edit(
            "print_for_return",
            COST.every_print_returned if not value_returns(function) else COST.print_returned,
            prints[0],
            *patches,
        )


def _left_behind(context: EditContext, function: Function) -> Iterator[Edit]:
    endings = final_statements(function.body)
    bare = [s for s in own(function, ast.Expr) if called_name(s.value) not in {"print", *RETURNS_NONE}]
    bare = [statement for statement in bare if not isinstance(statement.value, ast.Constant | ast.Yield)]
    patches = {statement: context.patch.keyword(statement, "", "return ") for statement in bare}
    for statement, patch in patches.items():
        yield context.edit(
            "missing_return",
            COST.last_value_returned if statement in endings else COST.value_returned,
            statement,
            patch,
        )
    last = [statement for statement in bare if statement in endings]
    if len(last) > 1:
        yield context.edit(
            "missing_return",
            COST.every_last_value_returned,
            last[0],
            *(patches[statement] for statement in last),
        )


def _appended(context: EditContext, function: Function) -> Iterator[Edit]:
    last = [function.body[0], *filter(context.listing.is_editable, function.body)][-1]
    gives_none = any(reading.got is None for reading in context.wrong_answers) or context.raised("TypeError")
    base = FREE if gives_none else COST.nothing_is_none
    branch_ends = [s for s in final_statements(function.body) if s is not last and not always_leaves([s])]
    very_last = context.listing.statement_at(last_line(last)) or last  # Where control falls off.
    put = context.patch.replace if isinstance(last, ast.Pass) else context.patch.after
    for value, cost in _results(context, last):
        code = f"return {value}"
        if called_name(getattr(last, "value", None)) == "print" and not value_returns(function):
            yield context.replace("print_for_return", base + cost - COST.in_place_of_print, last, code)
        is_printed = context.text(very_last) == f"print({value})" and not value_returns(function)
        pattern = "print_for_return" if is_printed else "missing_return"
        yield context.edit(pattern, base + cost, very_last, put(last, code))
        for ending in branch_ends:
            yield context.add_after("missing_return", base + cost + COST.in_a_branch, ending, code)


def _results(context: EditContext, at: ast.stmt) -> Iterator[tuple[str, Costing]]:
    """What a function might give back here, with what the checks expect in mind."""
    wanted = {type(reading.expected) for reading in context.wrong_answers} - {Text}
    for name in context.variables(at)[::-1][:12]:
        fits = not wanted or bool(context.types(name, at) & wanted)
        yield (
            name,
            (COST.unread_variable if name in context.unread(at) else COST.variable)
            + (FREE if fits else COST.other_type),
        )
    for name in context.holding(at, *SEQUENCES, dict, set):
        yield f"len({name})", COST.length_for_number if int in wanted else COST.length
    for name in context.holding(at, int) if int in wanted else ():
        yield f"{name} + 1", COST.one_more
    yield from ((call, COST.helpers_result) for call in _calls_of_idle_helpers(context, at))
    function = context.listing.function(at)
    if function and value_returns(function) and not any(map(reads, value_returns(function))):
        # Every other branch gives a fixed answer, so the missing one is likely to as well.
        missing = {show(reading.expected) for reading in context.wrong_answers if reading.got is None}
        yield from ((answer, COST.only_missing_answer) for answer in missing if len(missing) == 1)
    for constant in (True, False, 0, -1, 1, "", list[object]()):
        if type(constant) in wanted or not wanted:
            yield repr(constant), COST.truth_value if isinstance(constant, bool) else COST.constant


def _calls_of_idle_helpers(context: EditContext, at: ast.stmt) -> Iterator[str]:
    """Of functions that are defined inside this one, and that it never calls."""
    scope = context.listing.scope(at)
    called = set(map(called_name, own(scope, ast.Call)))
    for helper in (one for one in scope.body if isinstance(one, Function) and one.name not in called):
        names = context.variables(at)
        choices = ([name] if name in names else [*names[:3], "0"] for name in parameters(helper)[:3])
        yield from (f"{helper.name}({', '.join(arguments)})" for arguments in product(*choices))


def _misused_results(context: EditContext) -> Iterator[Edit]:
    """A result that is thrown away, or the `None` of an in-place method that is kept."""
    for finding in context.findings:
        if finding.pattern == "discarded_result" and isinstance(finding.node, ast.expr):
            yield from _kept(context, finding.node, finding.variable)
    for call in context.flagged("in_place_result", ast.Call):
        if not any(f"no attribute '{called_name(call)}'" in error.message for error in context.errors):
            yield from _in_place(context, call)


def _kept(context: EditContext, value: ast.expr, subject: str | None) -> Iterator[Edit]:
    statement = context.listing.statement(value)
    undefined = [m[1] for e in context.errors if (m := re.match(r"name '(\w+)'", e.message))]
    likely = [name for name in [subject, *undefined] if name]
    holder = receiver(value) or getattr(value, "left", None) or next(iter(getattr(value, "args", [])), None)
    if isinstance(holder, ast.Attribute | ast.Subscript):
        likely.insert(0, context.text(holder))
    for name in dict.fromkeys([*likely, *reads(value), *context.variables(value)]):
        if name in likely or name in context.variables(value):
            for symbol, cost in (
                ("=", COST.kept_in_likely_name if name in likely else COST.kept),
                ("+=", COST.added),
            ):
                kept = context.patch.keyword(statement, "", f"{name} {symbol} ")
                yield context.edit("discarded_result", cost, value, kept)
    if called_name(value) == "reversed" and subject:
        yield context.replace("discarded_result", COST.reversed_in_place, value, f"{subject}.reverse()")


def _in_place(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    statement, target = context.listing.statement(call), context.text(receiver(call) or call)
    arguments = ", ".join([*map(context.text, call.args), *map(ast.unparse, call.keywords)])
    is_assigned_back = isinstance(statement, ast.Assign) and context.text(statement.targets[0]) == target
    if is_assigned_back and context.listing.parent[call] is statement:
        yield context.edit(
            "in_place_result",
            COST.not_assigned_back,
            call,
            context.patch.replace(statement, context.text(call)),
        )
    if (shape := _COPYING.get(called_name(call) or "")) is not None:
        copying = shape.format(target, arguments and f", {arguments}", arguments)
        yield context.replace("in_place_result", COST.copying_form, call, copying)
    first = context.patch.before(statement, context.text(call))
    yield context.edit(
        "in_place_result", COST.call_on_its_own_line, call, first, context.patch.replace(call, target)
    )
    yield context.replace("in_place_result", COST.call_dropped, call, target)
