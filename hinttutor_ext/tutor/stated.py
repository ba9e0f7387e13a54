"""Checks that the student states in words, for a cell that has none."""

import ast
import re

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.claims import is_literal

_LINK = re.compile(r"\s+should\s+(?:have\s+)?(?:given?|returne?d?|been|be|equal)\s+|\s*==\s*", re.IGNORECASE)


def read_statement(text: str) -> tuple[str, str] | None:
    """The call and the value in `double(2) should give 4` or `double(2) == 4`."""
    text = text.strip().removeprefix("assert ").removesuffix(".")
    for link in _LINK.finditer(text):
        try:
            call, value = (
                ast.parse(part.strip("` "), mode="eval").body
                for part in (text[: link.start()], text[link.end() :])
            )
            ast.literal_eval(value)
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            continue
        if not is_literal(call):
            return ast.unparse(call), ast.unparse(value)
    return None


def check_of(call: str, value: str) -> Check:
    """Nobody can state the last digit of a float, so one that is near enough passes."""
    if isinstance(number := ast.literal_eval(value), float):
        return Check(f"assert abs(({call}) - {value}) <= {1e-9 * max(1, abs(number))}")
    return Check(f"assert ({call}) == {value}")
