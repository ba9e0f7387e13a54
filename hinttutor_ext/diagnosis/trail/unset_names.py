"""Finds why a name that a line reads has no value."""

import ast
import sys
from difflib import get_close_matches

from hinttutor_ext.diagnosis.code.listing import own
from hinttutor_ext.diagnosis.code.names import assigns, bindings, called_name, defined_functions, variables
from hinttutor_ext.diagnosis.library import nicknames
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail.crash import Crash

_ALIKE = 0.8


def unset_name(crash: Crash) -> Suspect | None:
    if not isinstance(crash.error, NameError) or not isinstance(crash.node, ast.Name):
        return None
    name, is_target = crash.node.id, isinstance(crash.node.ctx, ast.Store)
    explanations = [_never_started] if is_target else [_not_imported, _local, _on_no_branch, _a_column]
    return next(filter(None, (explain(crash, name) for explain in explanations)), None)


def _never_started(crash: Crash, name: str) -> Suspect | None:
    """A running total that nothing gives a first value, and that has no namesake outside its function."""
    is_set = any(name in assigns(statement) for statement in crash.listing.find(ast.Assign))
    return None if is_set else crash.here("initial_value", sought=name)


def _not_imported(crash: Crash, name: str) -> Suspect | None:
    for statement in crash.listing.find(ast.ImportFrom):
        if hasattr(sys.modules.get(statement.module or ""), name):
            return crash.blame(statement, "missing_import", sought=name)
    for plain in crash.listing.find(ast.Import):
        if any(alias.name == nicknames().get(name) for alias in plain.names):
            return crash.blame(plain, "missing_import", sought=name)
    own_names = [one.casefold() for one in bindings(crash.listing.tree)]
    if name in nicknames() and name not in own_names:
        return crash.here("missing_import", sought=name)
    is_a_class = (
        name[0].isupper() and isinstance(crash.node, ast.Name) and crash.listing.is_callee(crash.node)
    )
    is_misspelt = get_close_matches(name.casefold(), own_names, 1, _ALIKE)
    return crash.here("missing_import", "rule", name) if is_a_class and not is_misspelt else None


def _local(crash: Crash, name: str) -> Suspect | None:
    """A function's own variable, read outside it."""
    listing = crash.listing
    is_outside = crash.node is not None and listing.function(crash.node) is None
    for function in defined_functions(listing).values() if is_outside else ():
        if name in variables(function):
            calls = [s.value for s in own(listing.tree, ast.Expr) if called_name(s.value) == function.name]
            return (
                crash.blame(calls[-1], "scope", sought=name) if calls else crash.here("scope", "rule", name)
            )
    return None


def _on_no_branch(crash: Crash, name: str) -> Suspect | None:
    """A variable that only the branches of an `if` set, on a run that took none of them."""
    assert crash.node
    above = (s for s in own(crash.listing.scope(crash.node), ast.Assign) if s.lineno < crash.node.lineno)
    stores = [statement for statement in above if name in assigns(statement)]
    branches = [outer for store in stores if isinstance(outer := crash.listing.parent[store], ast.If)]
    if branches and len(branches) == len(stores) and crash.trail.of(branches[-1].test):
        return crash.blame(branches[-1], "missing_case", sought=name)
    return None


def _a_column(crash: Crash, name: str) -> Suspect | None:
    """The name of a column, typed without its quotes."""
    is_one = any(name in seen.sketch.columns for seen in crash.trail.variables().values())
    return (
        crash.here("wrong_name", sought=name) if is_one and name not in bindings(crash.listing.tree) else None
    )
