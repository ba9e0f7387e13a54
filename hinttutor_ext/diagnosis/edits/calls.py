"""How a call is made: its arguments, its brackets and its `await`."""

import ast
from collections.abc import Iterator
from inspect import iscoroutine
from itertools import permutations, product

from hinttutor_ext.diagnosis.code.names import (
    BUILTINS,
    bindings,
    called_name,
    defined_functions,
    variables,
)
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.notebook.names import root_name

COST = Rows("calls")

_ORDERING = ("sorted", "sort", "min", "max")
_METHODS = {*dir(str), *dir(list), *dir(dict)}

_Use = ast.Name | ast.Attribute


def propose(context: EditContext) -> Iterator[Edit]:
    for call in context.find(ast.Call):
        yield from _arguments(context, call)
    uses: list[_Use] = context.find(ast.Name, ast.Attribute)
    for use in uses:
        yield from _called(context, use)
    yield from _brackets(context)
    yield from _awaited(context)


def _arguments(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    """An argument too many or too few."""
    given = [*map(context.text, call.args), *map(ast.unparse, call.keywords)]
    options: list[tuple[list[str], Costing]] = [
        (given[:i] + given[i + 1 :], COST.argument_dropped) for i in range(len(given))
    ]
    name, callee = called_name(call), context.text(call.func)
    if name in _ORDERING:
        keys = ["key=lambda item: item[1]", "key=lambda item: item[0]", "key=len", "reverse=True"]
        options += [([*given, key], COST.ordering_option) for key in keys] + [
            ([*given, keys[0], keys[-1]], COST.two_ordering_options)
        ]
    if name in _ORDERING and call.args and dict in context.types_of(call.args[0]):
        options += [
            ([*given, f"key={given[0]}.get"], COST.by_dict_value),
            ([f"{given[0]}.values()", *given[1:]], COST.by_dict_value),
        ]
    if name in ("pop", "get", "round"):
        options += [([*given, extra], COST.optional_argument) for extra in ("0", "2")]
    if context.raised("TypeError", at=call):
        for extra, position in product([*context.variables(call)[:8], "0"], range(len(call.args) + 1)):
            options.append(([*given[:position], extra, *given[position:]], COST.argument_added))
    for arguments, cost in options:
        yield context.replace("wrong_arguments", cost, call, f"{callee}({', '.join(arguments)})")


def _called(context: EditContext, use: _Use) -> Iterator[Edit]:
    """A call that lacks its parentheses."""
    if context.listing.is_callee(use) or not isinstance(use.ctx, ast.Load):
        return
    functions = defined_functions(context.listing)
    if isinstance(use, ast.Attribute):
        cost = COST.method_called if use.attr in _METHODS or use.attr in functions else COST.attribute_called
        yield context.replace("missing_call", cost, use, f"{context.text(use)}()")
    elif use.id in functions and not isinstance(context.listing.parent[use], ast.keyword):
        names = context.variables(use)[:5]
        for arguments in ["", *names, *map(", ".join, permutations(names, 2))]:
            yield context.replace("missing_call", COST.function_called, use, f"{use.id}({arguments})")


def _brackets(context: EditContext) -> Iterator[Edit]:
    """Round brackets for square ones, and the reverse."""
    callables = BUILTINS | set(bindings(context.listing.tree)) - set(variables(context.listing.tree))
    for access in context.find(ast.Subscript):
        name = getattr(access.value, "id", None) or getattr(access.value, "attr", "")
        is_method = isinstance(access.value, ast.Attribute) and name in _METHODS
        if is_method or (name in callables and name not in context.variables(access)):
            patches = _rebracketed(context, access, access.value, "()")
            yield context.edit("missing_call", COST.square_to_round, access, *patches)
    for call in context.find(ast.Call):
        is_variable = root_name(call.func) in context.variables(call)
        if is_variable and len(call.args) == 1 and context.raised("TypeError", at=call):
            yield context.edit(
                "type_mismatch", COST.round_to_square, call, *_rebracketed(context, call, call.func, "[]")
            )


def _rebracketed(context: EditContext, node: ast.expr, head: ast.expr, pair: str) -> list[Patch]:
    start, end = context.listing.span(head)[1], context.listing.span(node)[1]
    opening = end - len(context.listing.text[start:end].lstrip(" )"))
    return [Patch(opening, opening + 1, pair[0]), Patch(end - 1, end, pair[1])]


def _awaited(context: EditContext) -> Iterator[Edit]:
    """A call that lacks its `await`."""
    for call in context.flagged("missing_await", ast.Call):
        awaited = context.patch.replace(call, f"await {context.text(call)}")
        yield context.edit("missing_await", COST.awaited, call, awaited)
        if isinstance(function := context.listing.function(call), ast.FunctionDef):
            made_async = context.patch.keyword(function, "", "async ")
            yield context.edit("missing_await", COST.made_async, call, made_async, awaited)
    # A coroutine function from another cell or a library is only known by what its result causes.
    is_in_an_error = any("coroutine" in error.message for error in context.errors)
    if is_in_an_error or any(iscoroutine(reading.got) for reading in context.wrong_answers):
        for call in context.find(ast.Call):
            yield context.replace("missing_await", COST.any_call_awaited, call, f"await {context.text(call)}")
