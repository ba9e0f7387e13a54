"""Names from other languages and other types, and an `except` for the wrong error."""

import ast
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.code.listing import last_line
from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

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
    for access in context.find(ast.Attribute):
        if context.raised("AttributeError", at=access):
            yield from _in_pythons_way(context, access)
    for attempt in context.find(ast.Try):
        kinds = [
            error.kind
            for error in context.errors
            if attempt.lineno <= (error.line or 0) <= last_line(attempt)
        ]
        for handler, kind in product(attempt.handlers, kinds):
            if handler.type:
                yield context.replace("wrong_name", 1.8, handler.type, kind)


def _in_pythons_way(context: EditContext, access: ast.Attribute) -> Iterator[Edit]:
    call, subject = context.listing.parent[access], context.text(access.value)
    whole = call if isinstance(call, ast.Call) and call.func is access else access
    argument = ", ".join(map(context.text, getattr(whole, "args", [])))
    for names, shape in _PYTHONS_WAY.items():
        if access.attr in names.split():
            yield context.replace("type_mismatch", 1.6, whole, shape.format(subject, argument))
    if called_name(whole) == "append":
        for grown in (argument, f"({argument},)"):
            yield context.replace("type_mismatch", 2.2, whole, f"{subject} += {grown}")
