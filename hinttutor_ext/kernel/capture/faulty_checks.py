"""Asserts that do not test what they seem to, so that the fault is not in the code that they call."""

import ast
from collections.abc import Iterator

from hinttutor_ext.exercises.claims import cannot_fail
from hinttutor_ext.exercises.outcome import Outcome


def faulty_checks(module: ast.Module, outcome: Outcome, offset: int) -> Iterator[str]:
    """`offset` is the number of lines that the outcome counts before the cell's own."""
    lines = {None, *(offset + one.lineno for one in module.body if isinstance(one, ast.Assert))}
    for statement in module.body:
        if isinstance(statement, ast.Assert) and cannot_fail(statement):
            yield (
                f"The assert on line {statement.lineno} can never fail, because the parentheses make one"
                " value of its test and its message. Write `assert TEST, MESSAGE`."
            )
    errors = (check.error for check in outcome.failures if check.error and not check.hidden)
    if any(error.line in lines and "truth value of" in error.message for error in errors):
        yield (
            "`==` on arrays or tables gives one answer for each item, and an assert needs just one."
            " Check with `np.array_equal(a, b)`, or `a.equals(b)` in pandas."
        )
