"""Expressions and statements of the reference, in the student's names."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product

from hinttutor_ext.diagnosis.code.listing import Function, Listing, own
from hinttutor_ext.diagnosis.code.names import defined_functions
from hinttutor_ext.diagnosis.code.phrases import is_starting_value
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.diagnosis.reference.alignment import Reference
from hinttutor_ext.notebook.text import tokens

COST = Rows("borrowed")

_ROLES = {"test": "wrong_condition", "iter": "wrong_value", "value": "wrong_value"}
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)
_MAX_STATEMENTS = 30


def propose_rare(context: EditContext) -> Iterator[Edit]:
    reference = context.reference
    if reference is None:
        return
    theirs = defined_functions(reference.listing)
    for function in context.functions():
        if function.name in theirs:
            mine = _statements_of(context.listing, function)
            for lent in _statements_of(reference.listing, theirs[function.name]):
                yield from _parts(context, reference, lent, mine)
                yield from _statements(context, reference, lent, mine)


def _statements_of(listing: Listing, function: Function) -> list[ast.stmt]:
    return listing.editable(own(function, ast.stmt))[:_MAX_STATEMENTS]


def _parts(
    context: EditContext, reference: Reference, lent: ast.stmt, mine: list[ast.stmt]
) -> Iterator[Edit]:
    """The reference's condition, range or value in a statement of the same kind."""
    alike = [statement for statement in mine if type(statement) is type(lent)]
    for role, pattern in _ROLES.items():
        part = getattr(lent, role, None)
        for text, statement in product(reference.wordings(part) if part else (), alike):
            own_part = getattr(statement, role, None)
            if own_part and (kept := _kept(context.text(own_part), text)):
                kind = "initial_value" if is_starting_value(context.listing, own_part) else pattern
                yield context.replace(kind, COST.part - COST.own_tokens_kept * kept, own_part, text)


@lru_cache(maxsize=4096)
def _kept(before: str, after: str) -> float:
    """The share of the student's tokens that stay. With none, it is the reference's answer and no fix."""
    return SequenceMatcher(None, tokens(before), tokens(after)).ratio()


def _statements(
    context: EditContext, reference: Reference, lent: ast.stmt, mine: list[ast.stmt]
) -> Iterator[Edit]:
    depth = len(reference.listing.loops(lent))
    # An `if` inside a loop is the heart of the answer: to add it is to replace the student's approach.
    is_guard = isinstance(lent, ast.If) and not lent.orelse and len(lent.body) == 1 and depth == 0
    if not isinstance(lent, _SIMPLE) and not is_guard:
        return
    pattern = (
        "missing_return" if isinstance(lent, ast.Return) else "missing_case" if is_guard else "missing_step"
    )
    for rank, text in enumerate(reference.wordings(lent)):
        # Adding what the student has nearly written already would only make their version idle.
        is_begun = any(type(s) is type(lent) and _kept(context.text(s), text) > 0.7 for s in mine)
        for statement in mine:
            if context.listing.is_elif(statement):
                continue
            cost = (
                COST.statement
                + COST.less_likely_names * rank
                + COST.other_depth * abs(len(context.listing.loops(statement)) - depth)
            )
            yield context.add_after(pattern, cost + COST.already_begun * is_begun, statement, text)
            if statement is context.listing.siblings(statement)[0] and not isinstance(lent, ast.Return):
                yield context.add_before(pattern, cost + COST.already_begun * is_begun, statement, text)
            is_replaceable = isinstance(statement, _SIMPLE) and not is_guard
            if is_replaceable and (kept := _kept(context.text(statement), text)):
                yield context.replace(
                    "wrong_value", cost + COST.in_place_of_own - COST.own_tokens_kept * kept, statement, text
                )
