"""The jobs that run in a sealed process. Student code runs there too, and can forge what they return."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import process_time
from typing import TypeVar

from hinttutor_ext.diagnosis.pipeline import diagnose
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.diagnosis.syntax.mending import syntax_error
from hinttutor_ext.diagnosis.trials.baseline import take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.verdict import summarise
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome, Raised
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hub.sandbox.records import Budgeted
from hinttutor_ext.runner.bench import Bench

Result = TypeVar("Result")


@dataclass(frozen=True)
class _ShortBench:
    bench: Bench
    seconds: float

    def trial(self, run: Callable[[], Result], seconds: float) -> Result:
        return self.bench.trial(run, seconds)

    def out_of_time(self) -> bool:
        return self.bench.out_of_time() or process_time() > self.seconds


def search(order: Budgeted, bench: Bench) -> Diagnosis:
    return diagnose(order.submission, _ShortBench(bench, order.seconds))


def run_checks(submission: Submission, bench: Bench) -> Outcome:
    if error := syntax_error(submission.code):
        return Outcome(error=Raised(type(error).__name__, error.msg, error.lineno))
    version = Version(submission.code, submission)
    profile = take_baseline(Harness(submission, bench), version)
    if profile is None:
        return Outcome(error=Raised(ENDLESS, "it did not finish"))
    return summarise(version.tests, profile.verdicts, version.lines)


def passes_hidden_checks(submission: Submission, bench: Bench) -> bool | None:
    """None if the visible checks fail here, as they do for code that needs the notebook's data."""
    version = Version(submission.code, submission)
    profile = take_baseline(Harness(submission, bench), version)
    if profile is None:
        return False
    failing = [
        test for test, verdict in zip(version.tests, profile.verdicts, strict=True) if not verdict.passed
    ]
    return not failing if all(test.is_hidden for test in failing) else None


def can_read(path: str, bench: Bench) -> bool:
    try:
        with Path(path).open("rb"):
            return True
    except OSError:
        return False
