"""The one way to a diagnosis: for the panel, the Hub, `review`, `check` and `evaluate`."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from hinttutor_ext.diagnosis.containment import is_contained
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.requests import Proposal, SearchRequest
from hinttutor_ext.diagnosis.trail.kernel_trail import with_history
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.client import Failure, Job, Runner
from hinttutor_ext.runner.warmth import LIBRARIES

Result = TypeVar("Result")

BACKSTOP_SECONDS = 15.0
"""Of processor time. The search counts steps, and ends well before this unless the code is very slow."""


def diagnose(runner: Runner, submission: Submission, folder: Path | None, share: float = 1.0) -> Diagnosis:
    """Search, wait and conclude. Where no kernel has run the code, the worker's run stands for that."""
    searched = start_search(runner, submission, folder, share).wait()
    if isinstance(searched, Failure) and submission.observed is None:
        outcome = run_checks(runner, submission, folder)
        if isinstance(outcome, Failure):
            return Diagnosis("error", trouble=outcome.reason)
        submission = replace(submission, observed=outcome)
    return conclude(submission, searched)


def conclude(submission: Submission, searched: Diagnosis | Failure | None) -> Diagnosis:
    """What the search found, or else what the rules make of the run: the one fallback."""
    has_failed = submission.observed is not None and submission.observed.failed
    if isinstance(searched, Diagnosis) and not (has_failed and searched.status in ("passed", "error")):
        return with_history(submission, searched)
    from hinttutor_ext.diagnosis.unproven import diagnose_without_running

    return with_history(submission, diagnose_without_running(submission))


def start_search(
    runner: Runner,
    submission: Submission,
    folder: Path | None,
    share: float = 1.0,
    seconds: float | None = None,
) -> Job[Diagnosis]:
    """Start the search for a fix. `conclude` takes its result."""
    return _start(runner, "search", SearchRequest(submission, share, seconds), Diagnosis, submission, folder)


def start_proof(runner: Runner, submission: Submission, program: str, folder: Path | None) -> Job[Diagnosis]:
    """Start to prove or reject a whole program that a model proposed as the fix."""
    return _start(runner, "prove", Proposal(submission, program), Diagnosis, submission, folder)


def run_checks(
    runner: Runner, submission: Submission, folder: Path | None, *, only_given: bool = False
) -> Outcome | Failure:
    """Run the code and its checks once, confined, and wait for how that went."""
    job = "run_given_checks" if only_given else "run_checks"
    outcome = _start(runner, job, submission, Outcome, submission, folder).wait()
    return outcome or Failure("the job gave no result")


def _start(
    runner: Runner, job: str, argument: object, gives: type[Result], of: Submission, folder: Path | None
) -> Job[Result]:
    """The job is named and not imported, so that only the worker loads the search."""
    return runner.start(
        f"hinttutor_ext.diagnosis.jobs:{job}",
        argument,
        gives,
        folder=folder,
        seconds=BACKSTOP_SECONDS,
        libraries=_libraries_of(of),
        is_contained=not runner.forks and is_contained(of),
    )


def _libraries_of(submission: Submission) -> tuple[str, ...]:
    """Those that its code or its pickled variables name."""
    code = submission.setup + submission.code
    return tuple(name for name in LIBRARIES if name in code or name.encode() in submission.variables)
