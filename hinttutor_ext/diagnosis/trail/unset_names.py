"""Finds why a name that a line reads has no value."""

import ast
import sys
from dataclasses import replace

from hinttutor_ext.diagnosis.code.listing import own
from hinttutor_ext.diagnosis.code.names import (
    BUILTINS,
    assigns,
    bindings,
    called_name,
    defined_functions,
    variables,
)
from hinttutor_ext.diagnosis.library import nicknames
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail import contents
from hinttutor_ext.diagnosis.trail.crash import Crash
from hinttutor_ext.notebook.names import spelt_like


def unset_name(crash: Crash) -> Suspect | None:
    if isinstance(crash.node, ast.AugAssign):
        crash = replace(crash, node=crash.node.target)
    if not isinstance(crash.error, NameError) or not isinstance(crash.node, ast.Name):
        return None
    name, is_target = crash.node.id, isinstance(crash.node.ctx, ast.Store)
    of_a_reading = [_on_no_branch, _hidden_by_a_local, _not_imported, _local, _a_column, _a_value, _misspelt]
    explanations = [_hidden_by_a_local, _never_started] if is_target else of_a_reading
    return next(filter(None, (explain(crash, name) for explain in explanations)), None)


def _hidden_by_a_local(crash: Crash, name: str) -> Suspect | None:
    """A variable from outside a function, which the function makes its own by assigning to it."""
    if not isinstance(crash.error, UnboundLocalError):
        return None
    outer = [one for one in own(crash.listing.tree, ast.Assign) if name in assigns(one)]
    is_outside = bool(outer) or name in crash.trail.given
    return crash.between(crash.node, outer, "scope", sought=name) if is_outside else None


def _never_started(crash: Crash, name: str) -> Suspect | None:
    """A running total that nothing gives a first value, and that has no namesake outside its function."""
    is_set = any(name in assigns(statement) for statement in crash.listing.find(ast.Assign))
    return None if is_set else crash.here("initial_value", sought=name)


def _not_imported(crash: Crash, name: str) -> Suspect | None:
    for statement in crash.listing.find(ast.ImportFrom):
        if hasattr(sys.modules.get(statement.module or ""), name):
            return crash.blame(statement, "missing_import", sought=name)
    assert crash.node
    outer, is_called = crash.listing.parent[crash.node], crash.listing.is_callee(crash.node)  # type: ignore[arg-type]
    is_used_as_such = is_called or isinstance(outer, ast.Attribute)
    for plain in crash.listing.find(ast.Import):
        if any(alias.name == nicknames().get(name) for alias in plain.names):
            return crash.between(plain, [crash.node], "missing_import", sought=name)
        if is_used_as_such and any(_offers(alias.name, name) for alias in plain.names):
            return crash.between(crash.node, [plain], "missing_import", sought=name)
    own_names = [one.casefold() for one in bindings(crash.listing.tree)]
    is_misspelt = spelt_like(name, bindings(crash.listing.tree))
    is_of_a_collection = any(hasattr(kind, getattr(outer, "attr", "")) for kind in (list, str, dict, set))
    is_a_module = isinstance(outer, ast.Attribute) and name in sys.stdlib_module_names
    is_a_module = is_a_module and not (is_misspelt or is_of_a_collection)
    if is_a_module or (name in nicknames() and name not in own_names):
        return crash.here("missing_import", sought=name)
    is_a_class = name[0].isupper() and is_called
    return crash.here("missing_import", "rule", name) if is_a_class and not is_misspelt else None


def _offers(module: str, name: str) -> bool:
    """Whether the name is that of the module, which goes by a nickname, or that of a function in it."""
    return name == module.partition(".")[0] or callable(getattr(sys.modules.get(module), name, None))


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


def _a_value(crash: Crash, name: str) -> Suspect | None:
    """A key of a dictionary or a value in a column, typed without its quotes."""
    assert crash.node
    beside = [link.seen.value for link in crash.lineage.operands(crash.listing.parent[crash.node])]
    is_one = any(name in (one if isinstance(one, dict) else contents.texts_in(one)) for one in beside)
    return crash.between(crash.node, (), "wrong_name", "bare_word", name) if is_one else None


def _misspelt(crash: Crash, name: str) -> Suspect | None:
    """A name that is nearly one which has a value. Either of the two may be the one that was mistyped."""
    assert crash.node
    scopes = crash.listing.tree, crash.listing.scope(crash.node)
    bound = [one for scope in scopes for one in bindings(scope)]
    near = spelt_like(name, (*BUILTINS, *bound))
    if name in bound or not near:
        return None
    makers = [
        one for one in crash.listing.find(ast.Name) if isinstance(one.ctx, ast.Store) and one.id in near
    ]
    functions = [one for called, one in defined_functions(crash.listing).items() if called in near]
    return crash.between(crash.node, [*makers, *functions], "wrong_name", sought=name)
