"""Answers with no working, such as `choice = "b"`. They have no bug to find, only a value to guess."""

import ast
import re

from hinttutor_ext.diagnosis.code.listing import Function, Listing, is_docstring, within
from hinttutor_ext.diagnosis.code.names import (
    assigns,
    called_name,
    changed_names,
    defined_functions,
    parameters,
    reads,
    variables,
)
from hinttutor_ext.diagnosis.trials.harness import Version
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.claims import is_hashed, is_literal


def asks_for_a_bare_answer(version: Version, profile: Profile) -> bool:
    """Whether a failing check is on such an answer."""
    listing = version.listing
    bare = _bare_names(listing)
    classes = (owner.name for owner in listing.find(ast.ClassDef))
    own_names = {*variables(listing.tree), *defined_functions(listing), *classes}
    for index in profile.failing:
        check = version.tests[index].check
        text = " ".join([check.source if check else "", *(r.call for r in profile.verdicts[index].readings)])
        checked = own_names & set(re.findall(r"\w+", text))
        is_secret = is_hashed(text + listing.text) and not checked & set(defined_functions(listing))
        if (checked and checked <= bare) or is_secret:
            return True
    return False


def _bare_names(listing: Listing) -> set[str]:
    statements = listing.editable(listing.tree.body)
    given = [s for s in statements if isinstance(s, ast.Assign | ast.AnnAssign) and _is_plain(s.value)]
    worked_on = {name for s in statements if s not in given for name in changed_names(s)}
    calls = (
        call for call in within(listing.tree, ast.Call) if called_name(call) in defined_functions(listing)
    )
    worked_on.update(name for call in calls for name in reads(call))
    # A collection can be changed through another name, or from inside a function.
    holders = {
        name for s in given if isinstance(s.value, ast.List | ast.Set | ast.Dict) for name in assigns(s)
    }
    users = (s for s in statements if called_name(getattr(s, "value", None)) != "print")
    worked_on.update(name for statement in users for name in reads(statement) if name in holders)
    names = {name for statement in given for name in assigns(statement)} - worked_on
    return names | {s.name for s in statements if isinstance(s, Function) and _only_returns_a_literal(s)}


def _is_plain(value: ast.expr | None) -> bool:
    return value is not None and is_literal(value) and not within(value, ast.BinOp)


def _only_returns_a_literal(function: Function) -> bool:
    match [statement for statement in function.body if not is_docstring(statement)]:
        case [ast.Return(value=value)]:
            return not parameters(function) and _is_plain(value)
    return False
