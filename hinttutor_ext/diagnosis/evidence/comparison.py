"""Runs the code before and after the student's own change, for the post-mortem."""

import warnings
from dataclasses import dataclass
from pathlib import Path

from hinttutor_ext.diagnosis.evidence.gathering import failing_tests, in_the_editor, whole_run
from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.trials.baseline import take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.runner.trials import Trials

_SECONDS = 10.0


@dataclass(frozen=True)
class Versions:
    before: Submission
    after: Submission


def compare_runs(
    runner: Runner, before: Submission, after: Submission, folder: Path | None
) -> Comparison | None:
    """Record both on the smallest visible input that failed. None where either cannot be run on it."""
    job = runner.start(
        record_both, Versions(before, after), list[Comparison], folder=folder, seconds=_SECONDS
    )
    found = job.wait()
    return found[0] if isinstance(found, list) and found else None


def record_both(versions: Versions, trials: Trials) -> list[Comparison]:
    """The job. It gives one comparison or none."""
    warnings.simplefilter("ignore")
    before, after = Harness(versions.before, trials), Harness(versions.after, trials)
    old, new = before.version(versions.before.code), after.version(versions.after.code)
    profile = take_baseline(before, old) if old and new else None
    if not (old and new and profile):
        return []
    inputs = failing_tests(old, profile, new)
    # A check that is run alone need not give what it gave after the ones before it.
    for _, test, twin in sorted(
        inputs, key=lambda one: (not one.was_seen_in(versions.before), len(one.label))
    ):
        if twin is None:
            continue
        first = whole_run(before, old, test, in_the_editor(versions.before))
        second = whole_run(after, new, twin, in_the_editor(versions.after))
        if first and second and first.call == (second.call if first.call else ""):
            return [Comparison(first, second)]
    return []
