"""A module, or a name from one, that is used without being imported, or is imported under a wrong name."""

import ast
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module

from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit
from hinttutor_ext.diagnosis.edits.undefined_names import missing_names

_NICKNAMES = {"np": "import numpy as np", "pd": "import pandas as pd"}
_HOMES = ("math", "collections", "itertools", "functools", "statistics", "string", "random")
_WELL_KNOWN = (*_HOMES, "datetime", "time", "json", "csv", "re", "os", "sys", "numpy", "pandas")


def propose(context: EditContext) -> Iterator[Edit]:
    for name, use, is_unbound in missing_names(context):
        if use and not is_unbound:
            top = context.listing.outermost(use)
            is_module = isinstance(context.listing.parent[use], ast.Attribute)
            for line in _as_a_module(name) if is_module else _from_a_module(name):
                yield context.edit("missing_import", EVIDENT, use, context.patch.before(top, line))
        elif not use and context.listing.tree.body:  # A check needs it.
            first = context.listing.tree.body[0]
            yield from (
                context.add_before("missing_import", EVIDENT, first, line) for line in _as_a_module(name)
            )
    for error in context.errors:
        if found := re.fullmatch(r"No module named '(\w+)'", error.message):
            yield from _respelt(context, found[1], error.line)


def _as_a_module(name: str) -> list[str]:
    is_known = name in sys.stdlib_module_names or name in _NICKNAMES
    return [_NICKNAMES.get(name, f"import {name}")] if is_known else []


def _from_a_module(name: str) -> list[str]:
    return [f"from {home} import {name}" for home in _HOMES if hasattr(import_module(home), name)]


def _respelt(context: EditContext, typed: str, line: int | None) -> Iterator[Edit]:
    statement = context.listing.statement_at(line) if line else None
    uses = list(re.finditer(rf"\b{typed}\b", context.listing.text))
    if statement and (meant := get_close_matches(typed.lower(), _WELL_KNOWN, 1)):
        yield context.edit(
            "missing_import", EVIDENT, statement, *(Patch(*use.span(), meant[0]) for use in uses)
        )
