"""Reads one file into its record, and refuses what could not work, without running its Python."""

import ast
import re
import tomllib
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from hinttutor_ext.exercises.claims import cannot_fail
from hinttutor_ext.exercises.files.mistakes import FileMistake, WrongValue, line_of, nearest
from hinttutor_ext.exercises.files.records import (
    FORMAT,
    AnswerKey,
    CheckTable,
    CourseSettings,
    Sheet,
    WrittenCheck,
)
from hinttutor_ext.exercises.files.spec import as_checks, as_code
from hinttutor_ext.exercises.running import compile_cell, headline
from hinttutor_ext.notebook.text import plain_source

MAX_FILE_BYTES = 1_000_000

Record = TypeVar("Record", Sheet, AnswerKey, CourseSettings)

_HOMES = {
    AnswerKey: "instructor-only/NAME.toml, which students do not get",
    Sheet: "exercises/NAME.toml",
    CourseSettings: "hinttutor.toml",
}

CHECK_LISTS = ("checks", "hidden_checks")


def read_file(path: Path, kind: type[Record]) -> Record:
    """Read a file into its record. Raises FileMistake."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FileMistake(path, None, f"a file may have at most {MAX_FILE_BYTES:,} bytes")
        return cast(Record, _read_again(path.read_text("utf-8-sig"), cast(type, kind), path))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileMistake(path, line, "this is not UTF-8 text. Save the file as UTF-8") from None
    except OSError as error:
        raise FileMistake(path, None, error.strerror or str(error)) from None


@lru_cache(maxsize=2048)
def _read_again(text: str, kind: type, path: Path) -> object:
    """A Hub reads the same files for every request."""
    return read_text(text, kind, path)


def read_text(text: str, kind: type[Record], file: object) -> Record:
    """Read TOML into a record. Raises FileMistake, which names `file`."""
    text = plain_source(text)
    table = _parse(text, file)
    try:
        _check_format(table.pop("format", FORMAT))
        _check_keys(table, kind)
        record = _convert(table, kind)
        check_code(record)
    except WrongValue as wrong:
        raise FileMistake(file, line_of(text, wrong.key, wrong.quoted), wrong.cause) from None
    return record


def _parse(text: str, file: object) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise FileMistake(file, None, "it is nested too deeply") from None
    except ValueError as error:
        place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", str(error))
        line = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
        cause = f"this is not TOML: {str(error).removesuffix(place[0] if place else '')}"
        typed = text.split("\n")[line - 1]
        if re.search("[\u2018\u2019\u201c\u201d\xa0]", typed):
            cause += ". The line holds a curly quote or a no-break space; type it again"
        elif truth := re.search(r"=\s*(true|false)\b", typed, re.IGNORECASE):
            cause += "" if truth[1].islower() else f". Write `{truth[1].lower()}` in small letters"
        raise FileMistake(file, line, cause) from None


def _check_format(version: object) -> None:
    if version != FORMAT:
        advice = "A later one may read it" if isinstance(version, int) else "Write the number without quotes"
        raise WrongValue("format", f"this release reads `format = {FORMAT}`, not {version!r}. {advice}")


def _check_keys(table: dict[str, Any], kind: type[Record]) -> None:
    for key in table:
        if key in _keys(kind):
            continue
        home = next((home for other, home in _HOMES.items() if key in _keys(other)), None)
        raise WrongValue(key, f"`{key}` belongs in {home}" if home else _unknown(key, kind))
    for name in CHECK_LISTS:
        checks = table[name] if isinstance(table.get(name), list) else []
        for key in (key for check in checks if isinstance(check, dict) for key in check):
            if key not in _keys(CheckTable):
                raise WrongValue(name, "in a check, " + _unknown(key, CheckTable), key)


def _keys(kind: type[Any]) -> list[str]:
    return [field.name for field in fields(kind)]


def _unknown(key: str, kind: type[Any]) -> str:
    meant = nearest(key, _keys(kind))
    advice = f"Did you mean `{meant}`?" if meant else f"The keys are: {', '.join(_keys(kind))}"
    return f"`{key}` is not a key. {advice}"


def _convert(table: dict[str, Any], kind: type[Record]) -> Record:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).rpartition(" - at `$.")
        key = re.split(r"\W", path)[0]
        choices = '. It is "explained" or "gated"' if key == "typos" else ""
        raise WrongValue(key, f"`{path}: {cause.replace(' | null', '')}{choices}") from None


def check_code(record: object) -> None:
    """Raise WrongValue for a mistake in a record's Python. Not in a starter, whose blanks need not parse."""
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
