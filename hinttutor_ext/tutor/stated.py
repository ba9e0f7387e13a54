"""Checks that the student states in words, such as `double(2) should give 4`."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.claims import is_literal

THE_CELL = "it"
"""Stands in the place of a call, for what the whole cell prints."""

_LINK = re.compile(r"\s+should\s+(?:have\s+)?(?:given?|returne?d?|been|be|equal)\s+|\s*==\s*", re.IGNORECASE)
_PRINTS = re.compile(
    r"(?:`?([\w.]+\(.*\))`?\s+|(?:it|this|(?:the|this|my) (?:cell|code|program|script))\s+|)"
    r"should\s+(?:have\s+)?print(?:ed)?\s+(.+)",
    re.IGNORECASE,
)
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


class StatedCheck(NamedTuple):
    call: str
    value: str
    """A literal."""
    is_printed: bool = False

    def __str__(self) -> str:
        return f"{self.call} should {'print' if self.is_printed else 'give'} {self.value}"

    @property
    def check(self) -> Check:
        return replace(self._as_code(), is_stated=True)

    def _as_code(self) -> Check:
        """A float passes if it is right to the last digit that was stated."""
        call, value = self.call, ast.literal_eval(self.value)
        if self.is_printed and call == THE_CELL:
            return Check(value, "output", is_part=True)
        if self.is_printed:
            lines = [line if line.strip() else "<BLANKLINE>" for line in value.splitlines()]
            return Check("\n".join([f">>> {call}", *lines, ""]), "doctest")
        if not isinstance(value, float):
            return Check(f"assert ({call}) == {self.value}")
        digits = re.fullmatch(r"-?\d+\.(\d*[1-9]\d*)", self.value)
        margin = (0.5 / 10 ** len(digits[1]) if digits else 0) + 1e-9 * max(1, abs(value))
        return Check(f"assert abs(({call}) - {self.value}) <= {margin:.12g}")


def read_statement(text: str) -> StatedCheck | None:
    """Read `double(2) should give 4`, `double(2) == 4`, `greet() should print Hi` or `it should print 3`."""
    if found := _PRINTS.fullmatch(text.strip()):
        with suppress(*_UNREADABLE):
            call = ast.unparse(ast.parse(found[1], mode="eval")) if found[1] else THE_CELL
            return StatedCheck(call, repr(_text_of(found[2])), True)
    text = text.strip().removeprefix("assert ").removesuffix(".")
    for link in _LINK.finditer(text):
        parts = [part.strip("` ") for part in (text[: link.start()], text[link.end() :])]
        try:
            call_node, value = (ast.parse(part, mode="eval").body for part in parts)
            ast.literal_eval(value)
        except _UNREADABLE:
            continue
        if not is_literal(call_node):
            is_exact = re.fullmatch(r"-?\d+\.\d+0", parts[1])  # `3.50` says more than `3.5`.
            return StatedCheck(ast.unparse(call_node), parts[1] if is_exact else ast.unparse(value))
    return None


def _text_of(typed: str) -> str:
    with suppress(*_UNREADABLE):
        if isinstance(text := ast.literal_eval(typed), str):
            return text
    return typed.strip("`")
