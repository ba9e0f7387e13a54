"""Another attribute of the same live object: one that is spelt alike, or that does a related job."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from inspect import isfunction

from hinttutor_ext.diagnosis.code.names import called_name
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.library import libraries, meaning_of
from hinttutor_ext.diagnosis.trail.replay import Seen
from hinttutor_ext.diagnosis.trials.installed import is_from_a_library, package_of

COST = Rows("attributes")

_NAMESAKES_TRIED = 4


def propose_for_data(context: DataContext) -> Iterator[Edit]:
    for access in context.ran(ast.Attribute):
        owner = context.trail.of(access.value)
        if owner and isinstance(access.ctx, ast.Load):
            yield from _renamed(context, access, owner)
            yield from _called_or_not(context, access)
    named: list[ast.Constant | ast.Name] = context.ran(ast.Constant, ast.Name)
    for node in named:
        yield from _other_aggregate(context, node)


def _renamed(context: DataContext, access: ast.Attribute, owner: Seen) -> Iterator[Edit]:
    def rename(pattern: str, cost: Costing, name: str) -> Edit:
        return context.edit(pattern, cost, access, context.patch.rename(access, name))

    subject = owner.value if owner.sketch.kind in ("module", "class") else owner.type
    offered, typed = [name for name in dir(subject) if not name.startswith("_")], access.attr
    is_missing = access is context.trail.failed_at
    if is_missing and owner.sketch.is_data and not context.listing.is_callee(access):
        # A method that is not called would only hide the error.
        offered = [name for name in offered if not isfunction(getattr(subject, name, None))]
    misspelt = "method_name" if context.listing.is_callee(access) and owner.sketch.is_data else "wrong_name"
    for name in get_close_matches(typed, [*offered, *owner.sketch.columns], 3) if is_missing else ():
        yield rename("wrong_label" if name in owner.sketch.columns else misspelt, COST.respelt, name)
    call = context.listing.parent[access]
    is_for_its_effect = context.sketch(call).kind == "nothing"  # With another name it would only do nothing.
    if not is_from_a_library(subject) or (is_for_its_effect and owner.sketch.is_data):
        return
    for pattern, group in _relatives(package_of(subject), typed):
        yield from (
            rename(pattern, COST.relative + COST.less_related * rank, name)
            for rank, name in enumerate(group)
            if name in offered
        )
    namesakes = sorted((name for name in offered if _is_namesake(typed, name)), key=len)
    pattern = misspelt if is_missing else meaning_of(call) or "wrong_function"
    for name in namesakes[:_NAMESAKES_TRIED]:
        yield rename(
            pattern,
            COST.namesake_for_missing
            if is_missing
            else COST.namesake_at_crash
            if context.has_raised(access)
            else COST.namesake,
            name,
        )


def _relatives(package: str | None, name: str) -> Iterator[tuple[str, list[str]]]:
    for library in libraries():
        for pattern, names in library.relatives if package in (*library.packages, None) else ():
            if name in names.split():
                yield pattern, [other for other in names.split() if other != name]


def _is_namesake(one: str, other: str) -> bool:
    """As `transform` is of `fit_transform`, and `subplot` of `subplots`."""
    short, long = sorted((one, other), key=len)
    return long in (f"{short}s", f"nan{short}") or long.startswith(f"{short}_") or long.endswith(f"_{short}")


def _called_or_not(context: DataContext, access: ast.Attribute) -> Iterator[Edit]:
    parent, kind = context.listing.parent[access], context.sketch(access).kind
    is_handed_over = isinstance(parent, ast.keyword) or access in getattr(parent, "args", ())
    if context.listing.is_callee(access):
        if (
            parent is context.trail.failed_at
            and not callable(context.value(access))
            and isinstance(parent, ast.Call)
        ):
            yield context.replace("type_mismatch", COST.not_called, parent, context.text(access))
    elif kind == "function":
        yield context.wrap(
            "missing_call", COST.called_when_handed_over if is_handed_over else COST.called, access, "{}()"
        )


def _other_aggregate(context: DataContext, node: ast.Constant | ast.Name) -> Iterator[Edit]:
    """A function that is handed to a library by its name, as in `agg('sum')` or `group('day', sum)`."""
    parent = context.listing.parent[node]
    if context.sketch(node).kind == "class" and isinstance(parent, ast.Assign):
        yield context.wrap("missing_call", COST.called, node, "{}()")
    if context.listing.is_callee(node) or called_name(parent) == "print":
        return
    name = node.id if isinstance(node, ast.Name) and context.sketch(node).kind == "function" else None
    numpy = context.name_of("numpy") or "__import__('numpy')"
    for pattern, group in _relatives("numpy" if name else "pandas", name or str(getattr(node, "value", ""))):
        for other in group if pattern == "wrong_aggregate" else ():
            yield context.replace(
                pattern, COST.other_aggregate, node, f"{numpy}.{other}" if name else repr(other)
            )
    if name and any(_relatives("numpy", name)):
        yield context.replace("wrong_aggregate", COST.count_for_aggregate, node, "len")
