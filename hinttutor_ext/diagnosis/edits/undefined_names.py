"""Names that do not exist: misspelt, never imported, or never given a first value."""

import ast
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module

from hinttutor_ext.diagnosis.code.listing import LOOPS, own
from hinttutor_ext.diagnosis.code.names import (
    BUILTINS,
    assigns,
    bindings,
    called_name,
    changed_names,
    defined_functions,
    variables,
)
from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows

COST = Rows("undefined_names")

_MISSING = re.compile(r"(?:name|variable) '(\w+)'")

_NICKNAMES = {"np": "import numpy as np", "pd": "import pandas as pd"}
_HOMES = ("math", "collections", "itertools", "functools", "statistics", "string", "random")
_WELL_KNOWN = (*_HOMES, "datetime", "time", "json", "csv", "re", "os", "sys", "numpy", "pandas")


def propose(context: EditContext) -> Iterator[Edit]:
    yield from _builtins_as_values(context)
    for name, use, is_unbound in _missing_names(context):
        if not (use and is_unbound):
            yield from _imported(context, name, use)
        yield from _variable(context, use, is_unbound) if use else _renamed_definitions(context, name)
    for error in context.errors:
        if found := re.fullmatch(r"No module named '(\w+)'", error.message):
            yield from _respelt_module(context, found[1], error.line)


def _missing_names(context: EditContext) -> Iterator[tuple[str, ast.Name | None, bool]]:
    """Each name that has no value, its use unless that is in a check, and whether it is a local."""
    yield from ((name.id, name, False) for name in _not_yet_reached(context))
    for error in context.errors:
        found = _MISSING.search(error.message)
        if found and error.kind in ("NameError", "UnboundLocalError"):
            uses = (use for use in context.listing.uses(found[1]) if use.lineno == error.line)
            yield found[1], next(uses, None), error.kind == "UnboundLocalError"


def _not_yet_reached(context: EditContext) -> list[ast.Name]:
    """Names that exist nowhere, on lines that another bug keeps from running."""
    known = BUILTINS | context.profile.globals | set(bindings(context.listing.tree))
    known |= {name for function in context.functions() for name in bindings(function)}
    reached = context.profile.reached
    unknown = [name for name in context.find(ast.Name) if name.id not in known and name.lineno not in reached]
    return list({name.id: name for name in unknown[::-1]}.values())


def _builtins_as_values(context: EditContext) -> Iterator[Edit]:
    """A builtin in place of a variable: `list` for `lst` raises no NameError, but is the same slip."""
    for name in context.find(ast.Name):
        is_value = name.id in BUILTINS and not context.listing.is_callee(name)
        if is_value and context.raised("TypeError", at=name) and name.id not in context.variables(name):
            for other in context.variables(name)[:12]:
                yield context.replace("wrong_name", COST.variable_for_builtin, name, other)


def _variable(context: EditContext, here: ast.Name, is_unbound: bool) -> Iterator[Edit]:
    missing, scope, is_called = here.id, context.listing.scope(here), context.listing.is_callee(here)
    uses = [use for use in context.listing.uses(missing) if context.listing.scope(use) is scope]
    known = [*context.variables(here), *(bindings if is_called else variables)(context.listing.tree)]
    known = [name for name in dict.fromkeys(known) if name != missing]
    close = get_close_matches(missing, known + (sorted(BUILTINS - {missing}) if is_called else []), 2, 0.65)
    close += [name for name in [*known, "True", "False", "None"] if name.lower() == missing.lower()]
    is_ever_set = any(missing in assigns(one) for one in own(scope, ast.Assign, ast.For))
    for other in dict.fromkeys([*close, *known[:20]]):
        is_a_typo = other in close and not (is_unbound and is_ever_set)
        cost = COST.respelt if is_a_typo else COST.other_name + COST.is_a_local * is_unbound
        merging = COST.two_variables_merged * (is_unbound and other not in close)
        yield context.rename("wrong_name", cost + merging, here, uses, other)
        if len(uses) > 1:
            yield context.replace("wrong_name", cost + COST.one_use_only, here, other)
    if not is_unbound:
        yield from _from_a_call(context, here)
        yield context.replace("wrong_name", COST.quoted, here, repr(missing))
    is_built_up = any(missing in changed_names(loop) for loop in own(scope, *LOOPS))
    yield from _started(context, here, "initial_value" if is_unbound or is_built_up else "wrong_name")


def _renamed_definitions(context: EditContext, wanted: str) -> Iterator[Edit]:
    """Renames what the student defined to the spelling that a check uses."""
    for name, function in defined_functions(context.listing).items():
        calls = [context.patch.replace(use, wanted) for use in context.listing.uses(name)]
        cost = (
            COST.definition_respelt
            if get_close_matches(wanted.lower(), [name.lower()])
            else COST.definition_renamed
        )
        yield context.edit("wrong_name", cost, function, context.patch.rename(function, wanted), *calls)
    for name in get_close_matches(wanted, variables(context.listing.tree)):
        if uses := context.listing.uses(name):
            yield context.rename("wrong_name", COST.definition_respelt, uses[0], uses, wanted)


def _from_a_call(context: EditContext, use: ast.Name) -> Iterator[Edit]:
    """Gives the name the result of an earlier call, which nothing kept."""
    functions = defined_functions(context.listing)
    for statement in own(context.listing.scope(use), ast.Expr):
        function = functions.get(called_name(statement.value) or "")
        if function and statement.lineno < use.lineno:
            pattern = "scope" if use.id in variables(function) else "discarded_result"
            kept = context.patch.keyword(statement, "", f"{use.id} = ")
            yield context.edit(pattern, COST.result_named, statement.value, kept)


def _started(context: EditContext, use: ast.Name, pattern: str) -> Iterator[Edit]:
    first = next(name for name in own(context.listing.scope(use), ast.Name) if name.id == use.id)
    statement = context.listing.outermost(first)
    if any(use.id in assigns(loop.target) for loop in own(context.listing.scope(use), ast.For)):
        starts, cost = ["0", "-1"], COST.loop_variable_started
    else:
        starts, cost = ["0", "[]", "''", "1", "False", "True", "{}", "()"], COST.started
    for start in starts:
        yield context.edit(pattern, cost, use, context.patch.before(statement, f"{use.id} = {start}"))


def _imported(context: EditContext, name: str, use: ast.Name | None) -> Iterator[Edit]:
    """A module, or a name from one, that is used without being imported."""
    if use and not isinstance(context.listing.parent[use], ast.Attribute):
        lines = [f"from {home} import {name}" for home in _HOMES if hasattr(import_module(home), name)]
    else:
        is_known = name in sys.stdlib_module_names or name in _NICKNAMES
        lines = [_NICKNAMES.get(name, f"import {name}")] if is_known else []
    for line in lines:
        if use:
            patch = context.patch.before(context.listing.outermost(use), line)
            yield context.edit("missing_import", COST.imported, use, patch)
        elif context.listing.tree.body:  # A check needs it.
            yield context.add_before("missing_import", COST.imported, context.listing.tree.body[0], line)


def _respelt_module(context: EditContext, typed: str, line: int | None) -> Iterator[Edit]:
    statement = context.listing.statement_at(line) if line else None
    if statement and (meant := get_close_matches(typed.lower(), _WELL_KNOWN, 1)):
        patches = [Patch(*use.span(), meant[0]) for use in re.finditer(rf"\b{typed}\b", context.listing.text)]
        yield context.edit("missing_import", COST.module_respelt, statement, *patches)
