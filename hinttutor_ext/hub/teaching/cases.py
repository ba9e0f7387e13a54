"""Joins what a kernel sent to what the service holds, and runs the checks that the kernel lacks."""

from dataclasses import replace

from hinttutor_ext.exercises.files.spec import NO_FILE
from hinttutor_ext.exercises.outcome import HIDDEN, NotRun, Outcome
from hinttutor_ext.exercises.running import headline
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hub.sandbox.queue import Sandbox
from hinttutor_ext.hub.sandbox.tasks import HIDDEN_FAILURE, Key, KeyedSubmission
from hinttutor_ext.hub.teaching.courses import ServedExercise
from hinttutor_ext.tutor.records import Work


def case_of(
    work: Work, served: ServedExercise, sandbox: Sandbox, *, is_live: bool, is_exam: bool
) -> KeyedSubmission:
    """The work with the verdict of every check. A pickle or a key from a kernel is dropped unread."""
    sent, spec = work.submission, served.assignment.spec or NO_FILE
    checks = tuple(check for check in sent.checks if not check.hidden)
    missing = tuple(check for check in spec.without_key().checks if check not in checks)
    setup = (spec.setup * (not sent.setup.startswith(spec.setup))) + sent.setup + "\n" + (work.recipe or "")
    own = replace(
        sent, checks=checks, setup=setup, reference=None, variables=b"", task=spec.sheet.task or sent.task
    )
    hidden = tuple(check for check in spec.checks if check.hidden)
    key = Key() if is_exam else Key(hidden, spec.reference)  # The verdict of a hidden check is a hint too.
    outcome = sent.observed or Outcome()
    is_due = not outcome.failed and (bool(outcome.checks) or not work.is_watched)
    if is_due and missing and is_live:
        outcome += Outcome(
            not_run=tuple(NotRun(headline(check).call, "needs_the_notebook") for check in missing)
        )
    elif is_due and (missing or sent.observed is None):  # The Try page, or a kernel with an older copy.
        own = replace(own, checks=checks + missing, inputs=own.inputs or spec.sheet.inputs, observed=None)
        outcome = sandbox.run_checks(KeyedSubmission(own, files=served.files))
    case = KeyedSubmission(replace(own, observed=outcome), key, served.files)
    if hidden and is_due and not outcome.failed:
        passes = None if is_exam or work.recipe is None else sandbox.passes_hidden_checks(case)
        if passes is None:
            outcome += Outcome(not_run=(NotRun(HIDDEN, "exam" if is_exam else "needs_the_notebook"),))
        else:
            outcome += Outcome((replace(HIDDEN_FAILURE, passed=passes),))
    return replace(case, submission=replace(own, observed=outcome))


def reference_passes(served: ServedExercise, sandbox: Sandbox) -> bool | None:
    """As `passes_hidden_checks`, whose workers alone may hold a reference. True where there is none."""
    spec = served.assignment.spec
    if not (spec and spec.reference):
        return True
    answer = spec.applied_to(Submission((Cell(spec.reference),)))
    return sandbox.passes_hidden_checks(KeyedSubmission(answer, files=served.files))
