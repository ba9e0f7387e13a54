"""A dictionary key that is not there yet."""

import ast
from collections.abc import Iterator
from itertools import product

from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit

_DEFAULTS = ("0", "[]", "''", "None")


def propose(context: EditContext) -> Iterator[Edit]:
    accesses = [access for access in context.find(ast.Subscript) if context.raised("KeyError", at=access)]
    for access, default in product(accesses, _DEFAULTS):
        table, key = context.text(access.value), context.text(access.slice)
        if isinstance(access.ctx, ast.Load):
            yield context.replace("missing_key", 2, access, f"{table}.get({key}, {default})")
        prepared = context.patch.before(
            context.listing.statement(access), f"{table}.setdefault({key}, {default})"
        )
        yield context.edit("missing_key", 2.1, access, prepared)
