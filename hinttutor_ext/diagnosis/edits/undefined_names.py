"""Names that do not exist: misspelt, or never given a first value."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.listing import own
from hinttutor_ext.diagnosis.code.names import (
    BUILTINS,
    assigns,
    bindings,
    called_name,
    defined_functions,
    variables,
)
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit

_MISSING = re.compile(r"(?:name|variable) '(\w+)'")


def propose(context: EditContext) -> Iterator[Edit]:
    yield from _builtins_as_values(context)
    for name, use, is_unbound in missing_names(context):
        yield from _variable(context, use, is_unbound) if use else _renamed_definitions(context, name)


def missing_names(context: EditContext) -> Iterator[tuple[str, ast.Name | None, bool]]:
    """Each with its use, unless that is in a check, and whether it is a local that has no value yet."""
    yield from ((name.id, name, False) for name in _not_yet_reached(context))
    for error in context.errors:
        found = _MISSING.search(error.message)
        if found and error.kind in ("NameError", "UnboundLocalError"):
            uses = (
                use
                for use in context.listing.find(ast.Name)
                if (use.id, use.lineno) == (found[1], error.line)
            )
            yield found[1], next(uses, None), error.kind == "UnboundLocalError"


def _not_yet_reached(context: EditContext) -> list[ast.Name]:
    """Names that exist nowhere, on lines that another bug keeps from running."""
    known = BUILTINS | context.profile.globals | set(bindings(context.listing.tree))
    known |= {name for function in context.functions() for name in bindings(function)}
    reached = context.profile.reached
    unknown = [name for name in context.find(ast.Name) if name.id not in known and name.lineno not in reached]
    return list({name.id: name for name in unknown[::-1]}.values())


def _builtins_as_values(context: EditContext) -> Iterator[Edit]:
    """`list` typed for `lst` raises no NameError, but it is the same slip."""
    for name in context.find(ast.Name):
        parent = context.listing.parent[name]
        is_callee = getattr(parent, "func", None) is name
        if (
            name.id in BUILTINS
            and not is_callee
            and context.raised("TypeError", at=name)
            and name.id not in context.variables(name)
        ):
            yield from (
                context.replace("wrong_name", 1.8, name, other) for other in context.variables(name)[:12]
            )


def _variable(context: EditContext, here: ast.Name, is_unbound: bool) -> Iterator[Edit]:
    missing, scope = here.id, context.listing.scope(here)
    uses = [
        use
        for use in context.listing.find(ast.Name)
        if use.id == missing and context.listing.scope(use) is scope
    ]
    is_called = getattr(context.listing.parent[here], "func", None) is here
    known = [*context.variables(here), *(bindings if is_called else variables)(context.listing.tree)]
    known = [name for name in dict.fromkeys(known) if name != missing]
    close = get_close_matches(
        missing, [*known, *(sorted(BUILTINS - {missing}) if is_called else [])], 2, 0.65
    )
    close += [name for name in [*known, "True", "False", "None"] if name.lower() == missing.lower()]
    for other in dict.fromkeys([*close, *known[:20]]):
        cost = EVIDENT if other in close and not is_unbound else 2 + is_unbound
        merging = 2 if is_unbound and other not in close else 0  # It would make two variables into one.
        yield context.edit(
            "wrong_name", cost + merging, here, *(context.patch.replace(name, other) for name in uses)
        )
        if len(uses) > 1:
            yield context.replace("wrong_name", cost + 0.8, here, other)
    if not is_unbound:
        yield from _from_a_call(context, here)
        yield context.replace("wrong_name", 3.5, here, repr(missing))
    yield from _started(context, here, "initial_value" if is_unbound else "wrong_name")


def _renamed_definitions(context: EditContext, wanted: str) -> Iterator[Edit]:
    """A check uses a name that the student spelt another way."""
    for name, function in defined_functions(context.listing).items():
        calls = [
            context.patch.replace(use, wanted) for use in context.listing.find(ast.Name) if use.id == name
        ]
        cost = EVIDENT if get_close_matches(wanted.lower(), [name.lower()]) else 2
        yield context.edit("wrong_name", cost, function, context.patch.rename(function, wanted), *calls)
    for name in get_close_matches(wanted, variables(context.listing.tree)):
        uses = [use for use in context.listing.find(ast.Name) if use.id == name]
        if uses:
            yield context.edit(
                "wrong_name", EVIDENT, uses[0], *(context.patch.replace(use, wanted) for use in uses)
            )


def _from_a_call(context: EditContext, use: ast.Name) -> Iterator[Edit]:
    """The name is expected to hold what an earlier call worked out, though nothing kept that."""
    functions = defined_functions(context.listing)
    for statement in own(context.listing.scope(use), ast.Expr):
        function = functions.get(called_name(statement.value) or "")
        if function and statement.lineno < use.lineno:
            pattern = "scope" if use.id in variables(function) else "discarded_result"
            yield context.edit(
                pattern, 0.9, statement.value, context.patch.keyword(statement, "", f"{use.id} = ")
            )


def _started(context: EditContext, use: ast.Name, pattern: str) -> Iterator[Edit]:
    first = next(name for name in own(context.listing.scope(use), ast.Name) if name.id == use.id)
    statement = context.listing.outermost(first)
    if any(
        isinstance(loop, ast.For) and use.id in assigns(loop.target)
        for loop in own(context.listing.scope(use), ast.For)
    ):
        starts, cost = ["0", "-1"], 3.6
    else:
        starts, cost = ["0", "[]", "''", "1", "False", "True", "{}", "()"], 2.2
    for start in starts:
        yield context.edit(pattern, cost, use, context.patch.before(statement, f"{use.id} = {start}"))
