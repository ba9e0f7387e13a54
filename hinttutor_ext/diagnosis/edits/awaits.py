"""A missing `await`."""

import ast
from collections.abc import Iterator
from inspect import iscoroutine

from hinttutor_ext.diagnosis.context import EditContext
from hinttutor_ext.diagnosis.edit import EVIDENT, Edit


def propose(context: EditContext) -> Iterator[Edit]:
    for call in context.flagged("missing_await", ast.Call):
        awaited = context.patch.replace(call, f"await {context.text(call)}")
        yield context.edit("missing_await", EVIDENT, call, awaited)
        if isinstance(function := context.listing.function(call), ast.FunctionDef):
            yield context.edit(
                "missing_await", 2, call, context.patch.keyword(function, "", "async "), awaited
            )
    if _met_a_coroutine(context):
        for call in context.find(ast.Call):
            yield context.replace("missing_await", 1.6, call, f"await {context.text(call)}")


def _met_a_coroutine(context: EditContext) -> bool:
    """A coroutine function from another cell or a library is only known by what its result causes."""
    is_in_an_error = any("coroutine" in error.message for error in context.errors)
    return is_in_an_error or any(iscoroutine(reading.got) for reading in context.wrong_answers)
