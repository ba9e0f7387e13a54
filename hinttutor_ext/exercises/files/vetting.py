"""Finds the mistakes in a file's Python without running it."""

import ast
import re

from hinttutor_ext.exercises.claims import cannot_fail
from hinttutor_ext.exercises.files.mistakes import WrongValue
from hinttutor_ext.exercises.files.records import WrittenCheck
from hinttutor_ext.exercises.files.spec import as_checks, as_code
from hinttutor_ext.exercises.running import compile_cell, headline

CHECK_LISTS = ("checks", "hidden_checks")


def check_code(record: object) -> None:
    """Raises WrongValue. A starter is left alone: its blanks need not be Python."""
    for key in ("setup", "reference"):
        _compile(key, as_code(getattr(record, key, "")))
    for key in CHECK_LISTS:
        for number, written in enumerate(getattr(record, key, ()), 1):
            _check_one(key, number, written)


def _check_one(key: str, number: int, written: WrittenCheck) -> None:
    try:
        checks = as_checks([written])
    except ValueError as error:
        raise WrongValue(key, f"check {number} of `{key}`: {error}") from None
    for check in checks:
        if check.kind == "doctest":
            _compile(key, headline(check).call)
        elif check.kind == "script":
            _compile(key, check.source)
            _check_it_can_fail(key, check.source)


def _compile(key: str, code: str) -> None:
    try:
        compile_cell(code, "<unknown>")
    except SyntaxError as error:
        cause = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
        line = code.split("\n")[(error.lineno or 1) - 1]
        raise WrongValue(key, f"Python cannot read this code in `{key}`: {cause}", line) from None
    except (ValueError, RecursionError, MemoryError):
        raise WrongValue(key, f"Python cannot read the code in `{key}`") from None


def _check_it_can_fail(key: str, code: str) -> None:
    match ast.parse(code).body:
        case [ast.Expr(value=ast.Compare())]:
            raise WrongValue(key, "a comparison alone never fails. Put `assert` before it", code)
        case [ast.Assert() as check] if cannot_fail(check):
            raise WrongValue(key, "this assert is of a pair, which is always true. Drop the brackets", code)
