"""What the executor runs, here or on a Dask worker. Each starts sealed jobs and waits for them.

Student code can read all that its process holds. So a job that is given the key yields a yes or no, or a
diagnosis that is narrowed, and the values that hints show come from a job that never had it.
"""

from pathlib import Path
from typing import Any

from hinttutor_ext.diagnosis.jobs import BACKSTOP_SECONDS, start_trial_of
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.unproven import diagnose_without_running
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hub.sandbox.narrowing import is_sound, narrowed
from hinttutor_ext.hub.sandbox.records import Budgeted, Case
from hinttutor_ext.runner.client import Failure
from hinttutor_ext.tutor.executors import Kind, borrowed_runner

_JOBS = "hinttutor_ext.hub.sandbox.jobs"
_NO_VERDICT = Failure("the run gave no verdict")
"""A failure's own reason is one more text that student code could have written."""


def find_fix(case: Case, seconds: float) -> Diagnosis | Failure:
    if not case.fails_in_sight:
        own = diagnose_without_running(case.submission)
    elif found := _search("sealed", case.submission, case, seconds / 2 if case.key else seconds):
        own = found
    else:
        return _NO_VERDICT
    if not case.key or (own.fix and _trial("secret", case.with_key, case, own.fix.program)):
        return own
    keyed = _search("secret", case.with_key, case, seconds / 2 if case.fails_in_sight else seconds)
    if keyed and (keyed.basis == "proven" or own.basis != "proven"):
        return narrowed(keyed, own, case.submission)
    return own


def try_fix(case: Case, program: str) -> Diagnosis | Failure:
    """Prove or reject a fix that a model proposed."""
    keyed = _trial("secret", case.with_key, case, program) if case.key else None
    if case.key and not keyed:
        return _NO_VERDICT
    if keyed and not case.fails_in_sight:
        return narrowed(keyed, diagnose_without_running(case.submission), case.submission)
    return _trial("sealed", case.submission, case, program) or _NO_VERDICT


def run_checks(case: Case) -> Outcome | Failure:
    outcome = _run("sealed", "run_checks", case.submission, Outcome, case.files)
    return outcome if isinstance(outcome, Outcome) else _NO_VERDICT


def passes_hidden_checks(case: Case) -> bool | Failure | None:
    verdict = _run("secret", "passes_hidden_checks", case.with_key, bool | None, case.files)
    return _NO_VERDICT if isinstance(verdict, Failure) else verdict


def find_trouble(store: Path) -> str | None:
    """Why the sandbox cannot be trusted here, if it cannot. No student code runs in this job."""
    can_read = _run("sealed", "can_read", str(store), bool, None)
    if isinstance(can_read, Failure):
        return can_read.reason
    return "its folder lies among Python's libraries, which all code may read" if can_read else None


def _search(kind: Kind, submission: Submission, case: Case, seconds: float) -> Diagnosis | None:
    found = _run(kind, "search", Budgeted(submission, seconds), Diagnosis, case.files)
    return found if isinstance(found, Diagnosis) and is_sound(found, submission) else None


def _trial(kind: Kind, submission: Submission, case: Case, program: str) -> Diagnosis | None:
    """None unless the program is proven."""
    with borrowed_runner(kind) as runner:
        found = start_trial_of(runner, submission, program, case.files).wait()
    return found if isinstance(found, Diagnosis) and found.fix and is_sound(found, submission) else None


def _run(kind: Kind, job: str, argument: object, result_type: Any, folder: Path | None) -> Any:
    with borrowed_runner(kind) as runner:
        return runner.start(
            f"{_JOBS}:{job}", argument, result_type, folder=folder, seconds=BACKSTOP_SECONDS
        ).wait()
