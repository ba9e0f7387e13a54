"""The service's own jobs for a sealed process. Student code runs there too, and can forge a result."""

from pathlib import Path

from hinttutor_ext.diagnosis.trials.baseline import take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.runner.trials import Trials


def passes_hidden_checks(submission: Submission, trials: Trials) -> bool | None:
    """None if the visible checks fail here, as they do for code that needs the notebook's data."""
    version = Version(submission.code, submission)
    profile = take_baseline(Harness(submission, trials), version)
    if profile is None:
        return False
    failing = [
        test for test, verdict in zip(version.tests, profile.verdicts, strict=True) if not verdict.passed
    ]
    return not failing if all(test.is_hidden for test in failing) else None


def can_read(path: str, trials: Trials) -> bool:
    try:
        with Path(path).open("rb"):
            return True
    except OSError:
        return False
