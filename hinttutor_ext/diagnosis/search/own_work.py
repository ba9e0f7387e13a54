"""How much of the student's own computation a fix leaves in use. One that goes round it is no fix."""

import ast

from hinttutor_ext.diagnosis.changes import line_origins
from hinttutor_ext.diagnosis.code.listing import LOOPS, Listing, Loop, own
from hinttutor_ext.diagnosis.code.names import (
    called_name,
    changed_names,
    defined_functions,
    self_calls,
    unread_variables,
)
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.diagnosis.trials.session import Session

COST = Rows("own_work")

_STEPS = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.If, *LOOPS)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MOST_LINES_LOST = 2
_MOST_DECISIONS = 4


def lines_lost(original: Listing, before: Profile, fixed: Listing, after: Profile) -> Costing | None:
    """The cost of the lines that the fix keeps from running; None if they are the heart of the work."""
    origins, reached = line_origins(original.text, fixed.text), after.reached
    statements: list[ast.stmt] = fixed.find(*_STEPS)
    entered = {fixed.scope(s) for s in statements if s.lineno in reached}
    in_use = [s for s in statements if fixed.scope(s) in entered]
    dead = [s for s in in_use if s.lineno not in reached]
    reached_before = before.reached
    lost = [s for s in statements if s.lineno not in reached and origins.get(s.lineno) in reached_before]
    loses_its_method = any(isinstance(s, Loop) for s in lost) or _methods(original) - _methods(fixed)
    if loses_its_method or len(lost) > _MOST_LINES_LOST or 2 * len(dead) > len(in_use):
        return None
    return COST.line_no_longer_run * len(lost) + COST.line_never_run * len(dead)


def _methods(listing: Listing) -> set[tuple[int, str]]:
    """For each function by its position, whether it works by recursion or by a comprehension."""
    functions = list(enumerate(defined_functions(listing).values()))
    recursive = {(n, "recursion") for n, function in functions if self_calls(function)}
    return recursive | {(n, "comprehension") for n, function in functions if own(function, *_COMPREHENSIONS)}


def values_lost(original: Listing, fixed: Listing) -> Costing | None:
    """The cost of the variables that the fix leaves unused; None if a loop built one of them."""
    wasted = _unused(fixed) - _unused(original)
    loops: list[Loop] = fixed.find(*LOOPS)
    built_in_loops = {name for loop in loops for statement in loop.body for name in changed_names(statement)}
    if any(name in built_in_loops for _, name in wasted):
        return None
    return COST.variable_no_longer_used * len(wasted)


def _unused(listing: Listing) -> set[tuple[str, str]]:
    functions = defined_functions(listing).items()
    return {
        (name, variable) for name, function in functions for variable in unread_variables(listing, function)
    }


def does_the_work_itself(harness: Harness, original: Listing, before: Profile, fixed: Version) -> bool:
    """Whether a call that the fix brings in, such as `sorted`, makes the decisions in the loops pointless.

    Each of them is switched off in turn. If the checks pass all the same, the call is doing their work.
    """
    listing, ran = fixed.listing, before.reached
    reached = {line for line, origin in line_origins(original.text, listing.text).items() if origin in ran}
    known = set(map(called_name, original.find(ast.Call)))
    scopes = {listing.scope(call) for call in listing.find(ast.Call) if called_name(call) not in known}
    branches: list[ast.If | ast.While] = listing.find(ast.If, ast.While)
    taken = [one for one in branches if listing.loops(one) and one.body[0].lineno in reached]
    decisions = [one.test for one in taken if listing.scope(one) in scopes]
    return 0 < len(decisions) <= _MOST_DECISIONS and all(
        _passes_without(harness, listing, decision) for decision in decisions
    )


def _passes_without(harness: Harness, listing: Listing, decision: ast.expr) -> bool:
    start, end = listing.span(decision)
    version = harness.version(f"{listing.text[:start]}(False){listing.text[end:]}")
    if version is None:
        return False

    def passes(session: Session) -> bool:
        return all(session.run(test, STEP_LIMIT // 10).passed for test in version.tests)

    return bool(harness.trial(version.program, passes, seconds=1))
