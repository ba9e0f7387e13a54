"""Signs that a fix only makes up for the bug, somewhere else. It still counts, and ranks lower."""

import ast
import re
from collections import Counter

from hinttutor_ext.diagnosis.changes import Change, changes_between
from hinttutor_ext.diagnosis.code.listing import LOOPS, Listing, own
from hinttutor_ext.diagnosis.code.names import assigns, called_name, changed_names
from hinttutor_ext.diagnosis.code.phrases import integer
from hinttutor_ext.diagnosis.costs import FREE, Costing, Rows
from hinttutor_ext.exercises.claims import is_literal
from hinttutor_ext.notebook.text import tokens

COST = Rows("detours")

_REVERSAL = re.compile(r"\[::-1\]|\breversed?\(")
_SORTING = re.compile(r"\b(?:sort|sorted|set)\(")
"""A set of small numbers happens to come in order."""


def detours(original: Listing, fixed: Listing) -> Costing:
    changes = changes_between(original.text, fixed.text)
    cost = COST.at_each_use * any(gained > 1 for gained in (_wrapped(fixed) - _wrapped(original)).values())
    if _REVERSAL.search(fixed.text) and not _REVERSAL.search(original.text) and original.find(*LOOPS):
        cost += COST.reversal_after_other_changes if len(changes) > 1 else COST.reversal
    if _SORTING.search(fixed.text) and not _SORTING.search(original.text) and _ranks_by_hand(original):
        cost += COST.sort_beside_own_ranking
    for change in changes:
        cost += COST.line_written_twice * _repeats_its_neighbour(original, change)
        cost += COST.given_value if _is_to_a_given_value(original, change) else FREE
    return cost


def _ranks_by_hand(listing: Listing) -> bool:
    """Whether a loop within a loop asks which of two values is the greater."""
    orderings = (
        one
        for one in listing.find(ast.Compare)
        if isinstance(one.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
    )
    return any(len(listing.loops(one)) > 1 for one in orderings)


def _wrapped(listing: Listing) -> Counter[str]:
    """Each small step on a variable that the code itself sets, such as `int(age)` or `i - 1`."""
    names = listing.find(ast.Name)
    set_here = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    steps: Counter[str] = Counter()
    for name in (name for name in names if name.id in set_here):
        match parent := listing.parent[name]:
            case ast.Call(args=[only]) if only is name and called_name(parent) != "print":
                steps[listing.of(parent)] += 1
            case ast.BinOp(right=amount) if integer(amount) is not None:
                steps[ast.unparse(parent)] += 1
            case ast.Attribute(attr=method) if hasattr(str, method):
                steps[listing.of(parent)] += 1
    return steps


def _repeats_its_neighbour(original: Listing, change: Change) -> bool:
    """Whether it adds a line that the student has right beside it, only indented otherwise."""
    if change.before or len(change.after) != 1:
        return False
    above = list(filter(None, map(tokens, original.lines[: change.line - 1])))[-1:]
    below = list(map(tokens, original.lines[change.line - 1 : change.line]))
    return tokens(change.after[0]) in above + below


def _is_to_a_given_value(original: Listing, change: Change) -> bool:
    """Whether it changes a value that the top level writes out and leaves as it is: likely the input."""
    statement = original.statement_at(change.line) if change.before else None
    if not (isinstance(statement, ast.Assign) and statement in original.tree.body):
        return False
    others = (one for one in own(original.tree, ast.stmt) if one is not statement)
    is_changed_later = any(changed_names(one).intersection(assigns(statement)) for one in others)
    is_only_retyped = re.sub("['\"]", "", change.before[0]) == re.sub("['\"]", "", "".join(change.after))
    is_plain = is_literal(statement.value) and not own(statement, ast.BinOp)
    return is_plain and not is_changed_later and not is_only_retyped
