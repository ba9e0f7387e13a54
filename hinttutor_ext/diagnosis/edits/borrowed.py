"""Expressions and statements of the reference, in the student's names."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.diagnosis.code.listing import own
from hinttutor_ext.diagnosis.code.names import defined_functions
from hinttutor_ext.diagnosis.code.phrases import is_starting_value
from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import Edit
from hinttutor_ext.diagnosis.reference.model_answer import ModelAnswer

_ROLES = {"test": "wrong_condition", "iter": "wrong_value", "value": "wrong_value"}
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)
_MAX_STATEMENTS = 30


def propose_rare(context: EditContext) -> Iterator[Edit]:
    answer = context.model_answer
    if answer is None:
        return
    models = defined_functions(answer.listing)
    for function in context.functions():
        if function.name in models:
            mine = list(filter(context.listing.is_editable, own(function, ast.stmt)))[:_MAX_STATEMENTS]
            for model in list(filter(answer.listing.is_editable, own(models[function.name], ast.stmt)))[
                :_MAX_STATEMENTS
            ]:
                yield from _parts(context, answer, model, mine)
                yield from _statements(context, answer, model, mine)


def _parts(
    context: EditContext, answer: ModelAnswer, model: ast.stmt, mine: list[ast.stmt]
) -> Iterator[Edit]:
    """The model's condition, range or value in a statement of the same kind."""
    for role, pattern in _ROLES.items():
        part = getattr(model, role, None)
        for text in answer.wordings(part) if part else ():
            for statement in mine:
                own_part = getattr(statement, role, None)
                if (
                    own_part
                    and type(statement) is type(model)
                    and (kept := _kept(context.text(own_part), text))
                ):
                    kind = "initial_value" if is_starting_value(context.listing, own_part) else pattern
                    yield context.replace(kind, 5.4 - 2 * kept, own_part, text)


@lru_cache(maxsize=4096)
def _kept(before: str, after: str) -> float:
    """The share of the student's tokens that stay. With none, it is the reference's answer and no fix."""
    return SequenceMatcher(None, tokens(before), tokens(after)).ratio()


def _statements(
    context: EditContext, answer: ModelAnswer, model: ast.stmt, mine: list[ast.stmt]
) -> Iterator[Edit]:
    depth = len(answer.listing.loops(model))
    # An `if` inside a loop is the heart of the answer: to add it is to replace the student's approach.
    is_guard = isinstance(model, ast.If) and not model.orelse and len(model.body) == 1 and depth == 0
    if not isinstance(model, _SIMPLE) and not is_guard:
        return
    pattern = (
        "missing_return" if isinstance(model, ast.Return) else "missing_case" if is_guard else "missing_step"
    )
    for rank, text in enumerate(answer.wordings(model)):
        # Adding what the student has nearly written already would only make their version idle.
        is_begun = any(type(s) is type(model) and _kept(context.text(s), text) > 0.7 for s in mine)
        for statement in mine:
            if context.listing.is_elif(statement):
                continue
            cost = 4 + 0.4 * rank + 0.8 * abs(len(context.listing.loops(statement)) - depth)
            yield context.add_after(pattern, cost + 3 * is_begun, statement, text)
            if statement is context.listing.siblings(statement)[0] and not isinstance(model, ast.Return):
                yield context.add_before(pattern, cost + 3 * is_begun, statement, text)
            if (
                isinstance(statement, _SIMPLE)
                and not is_guard
                and (kept := _kept(context.text(statement), text))
            ):
                yield context.replace("wrong_value", cost + 1.8 - 2 * kept, statement, text)
