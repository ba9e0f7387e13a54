"""Checks that the student states in words, for a cell that has none."""

import ast
import re
from contextlib import suppress
from typing import NamedTuple

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.claims import is_literal

_LINK = re.compile(r"\s+should\s+(?:have\s+)?(?:given?|returne?d?|been|be|equal)\s+|\s*==\s*", re.IGNORECASE)
_PRINTS = re.compile(r"`?([\w.]+\(.*\))`?\s+should\s+(?:have\s+)?print(?:ed)?\s+(.+)", re.IGNORECASE)
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


class Statement(NamedTuple):
    call: str
    value: str
    """A literal."""
    is_printed: bool = False


def read_statement(text: str) -> Statement | None:
    """Reads `double(2) should give 4`, `double(2) == 4` or `greet() should print Hello`."""
    if found := _PRINTS.fullmatch(text.strip()):
        with suppress(*_UNREADABLE):
            return Statement(ast.unparse(ast.parse(found[1], mode="eval")), repr(_text_of(found[2])), True)
    text = text.strip().removeprefix("assert ").removesuffix(".")
    for link in _LINK.finditer(text):
        try:
            call, value = (
                ast.parse(part.strip("` "), mode="eval").body
                for part in (text[: link.start()], text[link.end() :])
            )
            ast.literal_eval(value)
        except _UNREADABLE:
            continue
        if not is_literal(call):
            return Statement(ast.unparse(call), ast.unparse(value))
    return None


def _text_of(typed: str) -> str:
    with suppress(*_UNREADABLE):
        if isinstance(text := ast.literal_eval(typed), str):
            return text
    return typed


def is_about(check: Check, call: str) -> bool:
    return f"({call})" in check.source or check.source.startswith(f">>> {call}\n")


def check_of(call: str, value: str, is_printed: bool = False) -> Check:
    """Nobody can state the last digit of a float, so one that is near enough passes."""
    if is_printed:
        lines = [line if line.strip() else "<BLANKLINE>" for line in ast.literal_eval(value).splitlines()]
        return Check("\n".join([f">>> {call}", *lines, ""]), "doctest")
    if isinstance(number := ast.literal_eval(value), float):
        return Check(f"assert abs(({call}) - {value}) <= {1e-9 * max(1, abs(number))}")
    return Check(f"assert ({call}) == {value}")
