"""One case of `hinttutor evaluate`, from its line in the case file to its line in the results."""

from dataclasses import dataclass, replace
from time import perf_counter

from hinttutor_ext.diagnosis.records import Basis, Diagnosis, Status
from hinttutor_ext.exercises.cases import BadCase, Case
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.instructor.batch import climb
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.coach import Coach

_LEVEL_OF_DRAFTS = 3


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
