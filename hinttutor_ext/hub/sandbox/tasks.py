"""What the executor runs, here or on a Dask worker. Each starts sealed jobs and waits for them.

Student code can read all that its process holds. So a job that is given the key yields a yes or no, or a
diagnosis that is narrowed, and the values that hints show come from a job that never had it.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hinttutor_ext.diagnosis import entry
from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import SURE, DataEvidence, Diagnosis
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.syntax.mending import syntax_error
from hinttutor_ext.diagnosis.unproven import diagnose_without_running
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import HIDDEN, CheckResult, Outcome
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import patterns
from hinttutor_ext.hub.sandbox import jobs
from hinttutor_ext.instructor.executors import Kind, borrowed_runner
from hinttutor_ext.runner.client import Failure

HIDDEN_FAILURE = CheckResult(HIDDEN, passed=False, hidden=True)
"""It stands for all the hidden checks that fail: even their number is kept back."""

_NO_VERDICT = Failure("the run gave no verdict")
"""A failure's own reason is one more text that student code could have written."""


@dataclass(frozen=True)
class Key:
    hidden_checks: tuple[Check, ...] = field(default=(), repr=False)
    reference: str | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return bool(self.hidden_checks or self.reference)


@dataclass(frozen=True)
class KeyedSubmission:
    submission: Submission
    """It holds nothing of the key."""
    key: Key = field(default_factory=Key)
    files: Path | None = None
    """The folder of data files that the code may read."""
    is_by_instructor: bool = False
    """The code may be the reference itself."""

    @property
    def workers(self) -> Kind:
        """Where it runs without the key."""
        return "secret" if self.is_by_instructor else "sealed"

    @property
    def fails_in_sight(self) -> bool:
        observed = self.submission.observed or Outcome()
        return observed.error is not None or any(not check.hidden for check in observed.failures)

    @property
    def is_only_doubted(self) -> bool:
        return self.submission.is_doubted and not (self.submission.observed or Outcome()).failed

    @property
    def with_key(self) -> Submission:
        return replace(
            self.submission,
            checks=(*self.submission.checks, *self.key.hidden_checks),
            reference=self.key.reference,
            observed=self.submission.observed if self.fails_in_sight else None,
        )


def find_fix(case: KeyedSubmission, seconds: float) -> Diagnosis | Failure:
    if case.is_only_doubted:
        return _search(case.workers, case.submission, case, seconds) or _NO_VERDICT
    if not case.fails_in_sight:
        own = diagnose_without_running(case.submission)
    elif found := _search(case.workers, case.submission, case, seconds / 2 if case.key else seconds):
        own = found
    else:
        return _NO_VERDICT
    if not case.key or (own.fix and _proof("secret", case.with_key, case, own.fix.program)):
        return own
    keyed = _search("secret", case.with_key, case, seconds / 2 if case.fails_in_sight else seconds)
    if keyed and (keyed.basis == "proven" or own.basis not in SURE):
        return narrowed(keyed, own, case.submission)
    return own


def try_fix(case: KeyedSubmission, program: str) -> Diagnosis | Failure:
    """Prove or reject a fix that a model proposed."""
    keyed = _proof("secret", case.with_key, case, program) if case.key else None
    if case.key and not keyed:
        return _NO_VERDICT
    if keyed and not case.fails_in_sight:
        return narrowed(keyed, diagnose_without_running(case.submission), case.submission)
    return _proof(case.workers, case.submission, case, program) or _NO_VERDICT


def run_checks(case: KeyedSubmission) -> Outcome | Failure:
    with borrowed_runner(case.workers) as runner:
        outcome = entry.run_checks(runner, case.submission, case.files)
    return outcome if isinstance(outcome, Outcome) else _NO_VERDICT


def printed_by(case: KeyedSubmission) -> str:
    with borrowed_runner(case.workers) as runner:
        printed = runner.start(
            jobs.printed_by, case.submission, str, folder=case.files, seconds=entry.BACKSTOP_SECONDS
        ).wait()
    return printed if isinstance(printed, str) else ""


def passes_hidden_checks(case: KeyedSubmission) -> bool | Failure | None:
    yes_no_or_none: Any = bool | None
    with borrowed_runner("secret") as runner:
        verdict: bool | Failure | None = runner.start(
            jobs.passes_hidden_checks,
            case.with_key,
            yes_no_or_none,
            folder=case.files,
            seconds=entry.BACKSTOP_SECONDS,
        ).wait()
    return _NO_VERDICT if isinstance(verdict, Failure) else verdict


def find_trouble(store: Path) -> str | None:
    """Why the sandbox cannot be trusted here, if it cannot. No student code runs in this job."""
    with borrowed_runner("sealed") as runner:
        can_read = runner.start(
            jobs.can_read, str(store), bool, folder=None, seconds=entry.BACKSTOP_SECONDS
        ).wait()
    if isinstance(can_read, Failure):
        return can_read.reason
    return "its folder lies among Python's libraries, which all code may read" if can_read else None


def _search(kind: Kind, submission: Submission, case: KeyedSubmission, seconds: float) -> Diagnosis | None:
    with borrowed_runner(kind) as runner:
        found = entry.start_search(runner, submission, case.files, seconds=seconds).wait()
    return found if isinstance(found, Diagnosis) and is_sound(found, submission) else None


def _proof(kind: Kind, submission: Submission, case: KeyedSubmission, program: str) -> Diagnosis | None:
    """Try a program as the fix, and return its diagnosis only if it is proven."""
    with borrowed_runner(kind) as runner:
        found = entry.start_proof(runner, submission, program, case.files).wait()
    if not isinstance(found, Diagnosis) or not found.fix or found.basis != "proven":
        return None
    return found if is_sound(found, submission) else None


def is_sound(diagnosis: Diagnosis, submission: Submission) -> bool:
    """Whether it names a known pattern and a real line: no text of a student's may reach the pages."""
    place, cells = diagnosis.place, submission.cells
    if place and not (0 <= place.cell < len(cells) and 1 <= place.line <= cells[place.cell].line_count):
        return False
    return diagnosis.status in ("failed", "syntax_error") and diagnosis.pattern in patterns()


def narrowed(keyed: Diagnosis, own: Diagnosis, submission: Submission) -> Diagnosis:
    """Takes from `keyed`, whose process held the key, a pattern, a line and the fix, which is never shown.

    Every text that a student can see comes from their source or from `own`, whose process held no secret.
    """
    if not (is_sound(keyed, submission) and keyed.pattern and keyed.basis and keyed.place):
        return own
    evidence = own.evidence if own.pattern == keyed.pattern else replace(own.evidence, detail=None)
    found = replace(own, pattern=keyed.pattern, basis=keyed.basis, evidence=evidence, fix=keyed.fix)
    if own.place and (own.place.cell, own.place.line) == (keyed.place.cell, keyed.place.line):
        return found
    if syntax_error(submission.code):
        return own
    line = submission.offset(keyed.place.cell) + keyed.place.line
    place = place_of(submission, Suspect(keyed.pattern, line, keyed.basis, 1), Listing(submission.code))
    data = own.evidence.data and DataEvidence(own.evidence.data.used)
    about_no_line = replace(own.evidence, line_runs=None, loop=None, departure=None, data=data)
    return replace(found, place=place, evidence=replace(about_no_line, detail=None))
