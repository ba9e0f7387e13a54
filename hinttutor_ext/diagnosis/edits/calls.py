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
    receiver,
    variables,
)
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import EVIDENT, Edit, EditContext
from hinttutor_ext.notebook.names import root_name

_ORDERING = ("sorted", "sort", "min", "max")
_NUMBERED_AXES = ("sum", "mean", "min", "max", "std", "median", "any", "all")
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
    options: list[tuple[list[str], float]] = [(given[:i] + given[i + 1 :], 4) for i in range(len(given))]
    name, callee = called_name(call), context.text(call.func)
    if name in _ORDERING:
        keys = ["key=lambda item: item[1]", "key=lambda item: item[0]", "key=len", "reverse=True"]
        options += [([*given, key], 3.1) for key in keys] + [([*given, keys[0], keys[-1]], 4)]
    if name in _ORDERING and call.args and dict in context.types_of(call.args[0]):
        options += [([*given, f"key={given[0]}.get"], 2.6), ([f"{given[0]}.values()", *given[1:]], 2.6)]
    if name in _NUMBERED_AXES and receiver(call):
        options += [([*given, f"axis={axis}"], 3.2) for axis in (0, 1)]
    if name == "sort_values":
        options.append(([*given, "ascending=False"], 2.8))
    if name in ("pop", "get", "round"):
        options += [([*given, extra], 3.2) for extra in ("0", "2")]
    if context.raised("TypeError", at=call):
        for extra, position in product([*context.variables(call)[:8], "0"], range(len(call.args) + 1)):
            options.append(([*given[:position], extra, *given[position:]], 3))
    for arguments, cost in options:
        yield context.replace("wrong_arguments", cost, call, f"{callee}({', '.join(arguments)})")


def _called(context: EditContext, use: _Use) -> Iterator[Edit]:
    """A call that lacks its parentheses."""
    if context.listing.is_callee(use) or not isinstance(use.ctx, ast.Load):
        return
    functions = defined_functions(context.listing)
    if isinstance(use, ast.Attribute):
        cost = 1.4 if use.attr in _METHODS or use.attr in functions else 3.2
        yield context.replace("missing_call", cost, use, f"{context.text(use)}()")
    elif use.id in functions and not isinstance(context.listing.parent[use], ast.keyword):
        names = context.variables(use)[:5]
        for arguments in ["", *names, *map(", ".join, permutations(names, 2))]:
            yield context.replace("missing_call", 2.2, use, f"{use.id}({arguments})")


def _brackets(context: EditContext) -> Iterator[Edit]:
    """Round brackets for square ones, and the reverse."""
    callables = BUILTINS | set(bindings(context.listing.tree)) - set(variables(context.listing.tree))
    for access in context.find(ast.Subscript):
        name = getattr(access.value, "id", None) or getattr(access.value, "attr", "")
        is_method = isinstance(access.value, ast.Attribute) and name in _METHODS
        if is_method or (name in callables and name not in context.variables(access)):
            patches = _rebracketed(context, access, access.value, "()")
            yield context.edit("missing_call", EVIDENT, access, *patches)
    for call in context.find(ast.Call):
        is_variable = root_name(call.func) in context.variables(call)
        if is_variable and len(call.args) == 1 and context.raised("TypeError", at=call):
            yield context.edit("type_mismatch", 1.8, call, *_rebracketed(context, call, call.func, "[]"))


def _rebracketed(context: EditContext, node: ast.expr, head: ast.expr, pair: str) -> list[Patch]:
    start, end = context.listing.span(head)[1], context.listing.span(node)[1]
    opening = end - len(context.listing.text[start:end].lstrip(" )"))
    return [Patch(opening, opening + 1, pair[0]), Patch(end - 1, end, pair[1])]


def _awaited(context: EditContext) -> Iterator[Edit]:
    """A call that lacks its `await`."""
    for call in context.flagged("missing_await", ast.Call):
        awaited = context.patch.replace(call, f"await {context.text(call)}")
        yield context.edit("missing_await", EVIDENT, call, awaited)
        if isinstance(function := context.listing.function(call), ast.FunctionDef):
            made_async = context.patch.keyword(function, "", "async ")
            yield context.edit("missing_await", 2, call, made_async, awaited)
    # A coroutine function from another cell or a library is only known by what its result causes.
    is_in_an_error = any("coroutine" in error.message for error in context.errors)
    if is_in_an_error or any(iscoroutine(reading.got) for reading in context.wrong_answers):
        for call in context.find(ast.Call):
            yield context.replace("missing_await", 1.6, call, f"await {context.text(call)}")
