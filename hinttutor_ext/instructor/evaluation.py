"""The cases of `hinttutor evaluate`: reads each from its line of JSON, and makes its line of results."""

import ast
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter

import msgspec

from hinttutor_ext.diagnosis.records import Basis, Diagnosis, Status
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.instructor.batch import climb
from hinttutor_ext.notebook.text import plain_source
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.coach import Coach

MAX_CASE_CHARACTERS = 2_000_000

_LEVEL_OF_DRAFTS = 3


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
    """Read a case file, in which a bad line costs only itself. Raises UnicodeDecodeError if not UTF-8."""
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


@dataclass(frozen=True)
class CaseResult:
    id: str | int | None
    status: Status
    line: int | None = None
    pattern: str | None = None
    basis: Basis | None = None
    fix: str | None = None
    hints: tuple[str, ...] = ()
    drafts_allowed: tuple[bool, ...] = ()
    seconds: float = 0.0
    error: str | None = None


def evaluate_case(
    runner: Runner, coach: Coach, case: Case | BadCase
) -> tuple[CaseResult, tuple[Advice, ...]]:
    if isinstance(case, BadCase):
        return CaseResult(case.id, "error", error=case.reason), ()
    started, advice = perf_counter(), tuple[Advice, ...]()
    try:
        ladder = climb(runner, case.submission, coach=coach)
        advice = ladder.advice
        result = replace(_result(case, ladder.diagnosis), hints=tuple(one.hint.text for one in advice))
    except Exception as fault:  # One case must not cost the others their rows.
        refused = (False,) * len(case.drafts or ())
        result = CaseResult(
            case.id, "error", drafts_allowed=refused, error=f"{type(fault).__name__}: {fault}"
        )
    return replace(result, seconds=round(perf_counter() - started, 3)), advice


def _result(case: Case, diagnosis: Diagnosis) -> CaseResult:
    guard = Guard(case.submission, diagnosis, _LEVEL_OF_DRAFTS)
    return CaseResult(
        case.id,
        diagnosis.status,
        line=diagnosis.place.line if diagnosis.place else None,
        pattern=diagnosis.pattern,
        basis=diagnosis.basis,
        fix=diagnosis.fix.program if diagnosis.fix else None,
        drafts_allowed=tuple(guard.refusal(draft) is None for draft in case.drafts or ()),
        error=diagnosis.trouble,
    )
