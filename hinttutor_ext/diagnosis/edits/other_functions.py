"""A function, method or error in place of a related one, and a call that should not be there."""

import ast
import re
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.listing import last_line
from hinttutor_ext.diagnosis.code.names import called_name, defined_functions, receiver
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.notebook.names import RESIZING_METHODS

COST = Rows("other_functions")

_RELATIVES = (
    "min max",
    "any all",
    "sum len max",
    "int float round",
    "floor ceil",
    "sorted reversed",
    "list tuple set sorted",
    "append extend add",
    "lower upper swapcase title capitalize",
    "islower isupper isalpha isdigit isalnum",
    "startswith endswith",
    "strip lstrip rstrip",
    "find rfind index count",
    "keys values items",
    "sort reverse",
    "ord chr",
    "mean median sum count",
    "argmin argmax",
    "idxmin idxmax",
    "head tail",
    "loc iloc",
    "union intersection",
)
_MAX_OWN_FUNCTIONS = 8

_Use = ast.Name | ast.Attribute

_PYTHONS_WAY = {
    "length size len count": "len({0})",
    "push add": "{0}.append({1})",
    "append": "{0}.add({1})",
    "contains includes has has_key": "{1} in {0}",
    "find indexOf": "{0}.index({1})",
    "join": "{1}.join({0})",
    "toUpperCase uppercase": "{0}.upper()",
    "toLowerCase lowercase": "{0}.lower()",
    "trim": "{0}.strip()",
    "reverse reversed": "{0}[::-1]",
    "sort sorted": "sorted({0})",
    "sum": "sum({0})",
    "max": "max({0})",
    "min": "min({0})",
}


def propose(context: EditContext) -> Iterator[Edit]:
    groups = [*map(str.split, _RELATIVES), list(defined_functions(context.listing))[:_MAX_OWN_FUNCTIONS]]
    named = [(name, name.id) for name in context.find(ast.Name) if name.id not in context.variables(name)]
    methods = [(access, access.attr) for access in context.find(ast.Attribute)]
    uses: list[tuple[_Use, str]] = [*named, *methods]
    for (use, name), group in product(uses, groups):
        if name in group:
            namesakes = [other for other, other_name in uses if other_name == name]
            yield from _renamed(context, use, namesakes, group)
    for call in context.find(ast.Call):
        yield from _other_end(context, call)
        yield from _misread_methods(context, call)
        if not isinstance(context.listing.parent[call], ast.Expr):
            for inner in [*call.args[:1], *filter(None, [receiver(call)])]:
                yield context.replace("extra_step", COST.call_dropped, call, context.text(inner))
    yield from _other_idioms(context)


def _renamed(context: EditContext, use: _Use, namesakes: list[_Use], group: list[str]) -> Iterator[Edit]:
    """Another of the group, here and wherever the same mistake is made on the line or in the function."""
    cost, scope = COST.relative + COST.each_in_the_group * len(group), context.listing.scope(use)
    on_the_line = tuple(twin for twin in namesakes if twin.lineno == use.lineno)
    in_scope = tuple(twin for twin in namesakes if context.listing.scope(twin) is scope)
    crowds = [twins for twins in dict.fromkeys([on_the_line, in_scope]) if twins[1:] and twins[0] is use]
    for other in group:
        yield context.edit("wrong_function", cost, use, context.patch.rename(use, other))
        for twins in crowds:
            patches = [context.patch.rename(twin, other) for twin in twins]
            yield context.edit("wrong_function", cost + COST.at_every_use, use, *patches)


def _other_end(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    """A list that is built from the wrong end."""
    match call:
        case ast.Call(func=ast.Attribute(value=items, attr="insert"), args=[ast.Constant(value=0), item]):
            appended = f"{context.text(items)}.append({context.text(item)})"
            yield context.replace("wrong_function", COST.other_end, call, appended)


def _misread_methods(context: EditContext, call: ast.Call) -> Iterator[Edit]:
    """A strip that is handed a word, and a default that is added to although nothing stores it."""
    match call:
        case ast.Call(func=ast.Attribute(attr="lstrip" | "rstrip" | "strip") as use, args=[word]):
            for other in ("removeprefix", "removesuffix") if re.search(r"\w\w", context.text(word)) else ():
                yield context.edit("wrong_function", COST.misread, use, context.patch.rename(use, other))
        case ast.Call(func=ast.Attribute(attr="get") as use, args=[_, ast.List() | ast.Dict() | ast.Call()]):
            if getattr(context.listing.parent[call], "attr", None) in RESIZING_METHODS:
                yield context.edit(
                    "wrong_function", COST.misread, use, context.patch.rename(use, "setdefault")
                )


def _other_idioms(context: EditContext) -> Iterator[Edit]:
    """Names from other languages and other types, and an `except` for the wrong error."""
    for access in context.find(ast.Attribute):
        if context.raised("AttributeError", at=access):
            yield from _in_pythons_way(context, access)
    for attempt in context.find(ast.Try):
        lines = range(attempt.lineno, last_line(attempt) + 1)
        kinds = [error.kind for error in context.errors if error.line in lines]
        for handler, kind in product(attempt.handlers, kinds):
            if handler.type:
                yield context.replace("wrong_name", COST.other_exception, handler.type, kind)


def _in_pythons_way(context: EditContext, access: ast.Attribute) -> Iterator[Edit]:
    call, subject = context.listing.parent[access], context.text(access.value)
    whole = call if isinstance(call, ast.Call) and call.func is access else access
    argument = ", ".join(map(context.text, getattr(whole, "args", [])))
    for names, shape in _PYTHONS_WAY.items():
        if access.attr in names.split():
            yield context.replace("type_mismatch", COST.pythons_way, whole, shape.format(subject, argument))
    if called_name(whole) == "append":
        for grown in (argument, f"({argument},)"):
            yield context.replace("type_mismatch", COST.plus_for_append, whole, f"{subject} += {grown}")
