"""A call that lacks its parentheses, and round brackets for square ones or the reverse."""

import ast
from collections.abc import Iterator
from itertools import permutations

from hinttutor_ext.diagnosis.code.names import BUILTINS, bindings, defined_functions, variables
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.notebook.names import root_name


def propose(context: EditContext) -> Iterator[Edit]:
    references: list[ast.Name | ast.Attribute] = context.find(ast.Name, ast.Attribute)
    for reference in references:
        yield from _called(context, reference)
    yield from _brackets(context)


def _called(context: EditContext, reference: ast.Name | ast.Attribute) -> Iterator[Edit]:
    parent = context.listing.parent[reference]
    if getattr(parent, "func", None) is reference or not isinstance(reference.ctx, ast.Load):
        return
    if isinstance(reference, ast.Attribute):
        is_method = any(hasattr(kind, reference.attr) for kind in (str, list, dict))
        is_method |= reference.attr in defined_functions(context.listing)
        yield context.replace(
            "missing_call", 1.4 if is_method else 3.2, reference, f"{context.text(reference)}()"
        )
    elif reference.id in defined_functions(context.listing) and not isinstance(parent, ast.keyword):
        names = context.variables(reference)[:5]
        for arguments in ["", *names, *map(", ".join, permutations(names, 2))]:
            yield context.replace("missing_call", 2.2, reference, f"{reference.id}({arguments})")


def _brackets(context: EditContext) -> Iterator[Edit]:
    """Round brackets for square ones, and the reverse."""
    callables = BUILTINS | set(bindings(context.listing.tree)) - set(variables(context.listing.tree))
    for access in context.find(ast.Subscript):
        name = getattr(access.value, "id", None) or getattr(access.value, "attr", "")
        is_method = isinstance(access.value, ast.Attribute) and any(
            hasattr(kind, name) for kind in (str, list, dict)
        )
        if is_method or (name in callables and name not in context.variables(access)):
            yield context.edit(
                "missing_call", EVIDENT, access, *_rebracketed(context, access, access.value, "()")
            )
    for call in context.find(ast.Call):
        if (
            len(call.args) == 1
            and context.raised("TypeError", at=call)
            and root_name(call.func) in context.variables(call)
        ):
            yield context.edit("type_mismatch", 1.8, call, *_rebracketed(context, call, call.func, "[]"))


def _rebracketed(context: EditContext, node: ast.expr, head: ast.expr, pair: str) -> list[Patch]:
    start, end = context.listing.span(head)[1], context.listing.span(node)[1]
    opening = end - len(context.listing.text[start:end].lstrip(" )"))
    return [Patch(opening, opening + 1, pair[0]), Patch(end - 1, end, pair[1])]
