"""The one way to a diagnosis: for the panel, the Hub, `review`, `check` and `evaluate`."""

from dataclasses import replace
from pathlib import Path

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.requests import Proposal, SearchRequest
from hinttutor_ext.diagnosis.trail.kernel_trail import with_history
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.client import Failure, Job, Runner
from hinttutor_ext.runner.warmth import LIBRARIES

_JOBS = "hinttutor_ext.diagnosis.jobs"
"""Named and not imported, so that only the worker loads the search."""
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
    request = SearchRequest(submission, share, seconds)
    libraries = _libraries_of(submission)
    return runner.start(
        f"{_JOBS}:search", request, Diagnosis, folder=folder, seconds=BACKSTOP_SECONDS, libraries=libraries
    )


def start_proof(runner: Runner, submission: Submission, program: str, folder: Path | None) -> Job[Diagnosis]:
    """Start to prove or reject a whole program that a model proposed as the fix."""
    proposal = Proposal(submission, program)
    return runner.start(f"{_JOBS}:prove", proposal, Diagnosis, folder=folder, seconds=BACKSTOP_SECONDS)


def run_checks(
    runner: Runner, submission: Submission, folder: Path | None, *, only_given: bool = False
) -> Outcome | Failure:
    """Run the code and its checks once, confined, and wait for how that went."""
    job = f"{_JOBS}:run_given_checks" if only_given else f"{_JOBS}:run_checks"
    outcome = runner.start(job, submission, Outcome, folder=folder, seconds=BACKSTOP_SECONDS).wait()
    return outcome or Failure("the job gave no result")


def _libraries_of(submission: Submission) -> tuple[str, ...]:
    """Those that its code or its pickled variables name."""
    code = submission.setup + submission.code
    return tuple(name for name in LIBRARIES if name in code or name.encode() in submission.variables)
