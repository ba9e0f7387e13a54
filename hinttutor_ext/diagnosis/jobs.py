"""Starts a diagnosis in the worker. The search itself is never imported by the caller's process."""

from dataclasses import dataclass
from pathlib import Path

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.client import Job, Runner

BACKSTOP_SECONDS = 15.0
"""The search counts steps, and ends well before this unless the machine is very busy or the code is slow."""


@dataclass(frozen=True)
class Commission:
    submission: Submission
    share: float
    """Of the search's usual budget. With none, only the rules and the run itself count."""


@dataclass(frozen=True)
class Proposal:
    submission: Submission
    program: str


def start_diagnosis(
    runner: Runner, submission: Submission, folder: Path | None, share: float = 1.0
) -> Job[Diagnosis]:
    job = "hinttutor_ext.diagnosis.pipeline:carry_out"
    return runner.start(
        job, Commission(submission, share), Diagnosis, folder=folder, seconds=BACKSTOP_SECONDS
    )


def start_trial_of(
    runner: Runner, submission: Submission, program: str, folder: Path | None
) -> Job[Diagnosis]:
    """Prove or reject a whole program that a model proposed as the fix."""
    job = "hinttutor_ext.diagnosis.pipeline:try_proposal"
    return runner.start(
        job, Proposal(submission, program), Diagnosis, folder=folder, seconds=BACKSTOP_SECONDS
    )
