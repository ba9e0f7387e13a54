"""Turns the kernel's run into the event that is stored."""

import ast
from dataclasses import replace

from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.running import compile_cell
from hinttutor_ext.exercises.starter import is_unstarted
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.tutor.events import Ran, State, Typo
from hinttutor_ext.tutor.records import Rules
from hinttutor_ext.tutor.versions import version_of

MAX_FAILURES_KEPT = 20


def describe_run(submission: Submission, rules: Rules, now: float, starter: str = "") -> Ran:
    outcome = submission.observed or Outcome()
    source = submission.cells[-1].source
    is_untouched = bool(starter) and version_of((Cell(source),)) == version_of((Cell(starter),))
    has_typo = outcome.failed and not is_untouched and not _compiles(source)
    return Ran(
        at=now,
        state="failing" if has_typo else _state(source, outcome, is_untouched),
        version=version_of(submission.cells),
        cells=submission.cells,
        checks=len(outcome.checks),
        failed=len(outcome.failures),
        failures=tuple(map(_unless_hidden, outcome.failures[:MAX_FAILURES_KEPT])),
        error=outcome.error,
        typo=_explain_typo(submission) if has_typo and rules.typos != "gated" and not rules.exam else None,
    )


def is_repeat(run: Ran, earlier: Ran) -> bool:
    return replace(run, at=earlier.at, id=earlier.id) == earlier


def submission_of(run: Ran) -> Submission:
    """As much of a run as the store holds."""
    return Submission(run.cells, observed=Outcome(run.failures, run.error))


def _compiles(source: str) -> bool:
    try:
        compile_cell(source, "<unknown>")
    except SyntaxError:
        return False
    return True


def _state(source: str, outcome: Outcome, is_untouched: bool) -> State:
    if outcome.checks and not outcome.failed:
        return "passing"
    if is_untouched or is_unstarted(ast.parse(source), outcome):
        return "not_started"
    return "failing" if outcome.failed else "unchecked"


def _unless_hidden(check: CheckResult) -> CheckResult:
    return CheckResult("a hidden check", passed=False, hidden=True) if check.hidden else check


def _explain_typo(submission: Submission) -> Typo:
    from hinttutor_ext.diagnosis.unproven import diagnose_without_running  # A passing cell needs none of it.

    diagnosis = diagnose_without_running(submission)
    return Typo(diagnosis.place.line if diagnosis.place else None, diagnosis.explanation or "")
