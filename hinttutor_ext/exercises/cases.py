"""Reads a case file: JSON Lines, one submission with its tests on each line."""

import ast
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.notebook.text import plain_source

MAX_CASE_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Case:
    id: str | int
    student: str
    tests: tuple[str, ...]
    task: str | None = None
    setup: str | None = None
    reference: str | None = None
    drafts: tuple[str, ...] | None = None

    @property
    def submission(self) -> Submission:
        return Submission(
            cells=(Cell(plain_source(self.student)),),
            checks=tuple(Check(test) for test in self.tests),
            setup=self.setup or "",
            task=self.task or "",
            reference=self.reference and plain_source(self.reference),
        )


@dataclass(frozen=True)
class BadCase:
    id: str | int | None
    reason: str


@dataclass(frozen=True)
class _Named:
    id: str | int


def read_cases(path: Path) -> list[Case | BadCase]:
    """A bad line costs only itself. Raises UnicodeDecodeError for a file that is not UTF-8."""
    lines = path.read_text("utf-8-sig").split("\n")
    return [_read_case(line, f"{path.name}, line {n}") for n, line in enumerate(lines, 1) if line.strip()]


def _read_case(line: str, where: str) -> Case | BadCase:
    name: str | int | None = None
    try:
        name = msgspec.json.decode(line, type=_Named).id
        if len(line) > MAX_CASE_CHARACTERS:
            return BadCase(name, f"{where}: a case may have at most {MAX_CASE_CHARACTERS:,} characters")
        case = msgspec.json.decode(line, type=Case)
        ast.parse(case.setup or "", "setup")
        for number, test in enumerate(case.tests, 1):
            ast.parse(test, f"test {number}")
    except (ValueError, SyntaxError, RecursionError, msgspec.DecodeError) as error:
        return BadCase(name, f"{where}: {error}")
    return case
