"""The service's own jobs for a sealed process. Student code runs there too, and can forge a result."""

import sys
from io import StringIO
from pathlib import Path

from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT, take_baseline
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.exercises.files.spec import names_asked_by
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.notebook.slices import supplying
from hinttutor_ext.notebook.statements import needs_of, statements_of, text_of
from hinttutor_ext.runner.trials import Trials

_MAX_PRINTED_CHARACTERS = 5000
_PRINTING_SECONDS = 3


def passes_hidden_checks(submission: Submission, trials: Trials) -> bool | None:
    """None if the visible checks fail here, as they do for code that needs the notebook's data."""
    verdict = _verdict(submission.code, submission, trials)
    if verdict is not None or any(check.kind == "output" for check in submission.checks):
        return verdict
    # What needs the notebook may be a line that no check depends on.
    statements = statements_of(submission.code)
    asserts = [statement for statement in statements if statement.is_check]
    needed = {*supplying(names_asked_by(submission.checks) | needs_of(asserts), statements), *asserts}
    return _verdict(text_of(s for s in statements if s in needed), submission, trials)


def _verdict(code: str, submission: Submission, trials: Trials) -> bool | None:
    version = Version(code, submission)
    profile = take_baseline(Harness(submission, trials), version)
    if profile is None:
        return False
    if any(isinstance(verdict.exception, OSError) for verdict in profile.verdicts):
        return None  # The student's files are not here.
    failing = [version.tests[index] for index, verdict in enumerate(profile.verdicts) if not verdict.passed]
    return not failing if all(test.is_hidden for test in failing) else None


def printed_by(submission: Submission, trials: Trials) -> str:
    """The start of what the code prints, as it runs once with its checks."""
    harness = Harness(submission, trials)
    if not (version := harness.version(submission.code)):
        return ""
    take_baseline(harness, version)  # It imports the libraries, whose steps are not the code's.
    chain = (*range(len(version.program.blocks)), *submission.checks, None)

    def run(session: Session) -> str:
        session.run(Test(chain, len(chain) - 1), STEP_LIMIT)
        return sys.stdout.getvalue() if isinstance(sys.stdout, StringIO) else ""

    printed = (harness.trial(version.program, run, _PRINTING_SECONDS) or "").encode(errors="replace").decode()
    return printed[:_MAX_PRINTED_CHARACTERS] + "\u2026" * (len(printed) > _MAX_PRINTED_CHARACTERS)


def can_read(path: str, trials: Trials) -> bool:
    try:
        with Path(path).open("rb"):
            return True
    except OSError:
        return False
