"""Joins what a kernel sent to what the service holds, and runs the checks that the kernel lacks."""

from dataclasses import replace

from hinttutor_ext.exercises.files.records import AnswerKey
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hub.sandbox.queue import Sandbox
from hinttutor_ext.hub.sandbox.records import HIDDEN_FAILURE, Key, KeyedSubmission
from hinttutor_ext.hub.teaching.courses import Held


def case_of(sent: Submission, held: Held, sandbox: Sandbox) -> KeyedSubmission:
    """The sandbox runs code that was not `observed`. A pickle or a key from a kernel is dropped unread."""
    checks = tuple(check for check in sent.checks if not check.hidden)
    case = KeyedSubmission(replace(sent, checks=checks, reference=None, variables=b""), files=held.files)
    if spec := held.spec:
        case = replace(case, key=Key(tuple(check for check in spec.checks if check.hidden), spec.reference))
        if not checks and sent.observed in (None, Outcome()):
            visible = replace(spec, key=AnswerKey()).applied_to(replace(case.submission, observed=None))
            case = replace(case, submission=visible)
    outcome = case.submission.observed or sandbox.run_checks(case)
    if case.key.hidden_checks and not outcome.failed and sandbox.passes_hidden_checks(case) is False:
        outcome = Outcome((*outcome.checks, HIDDEN_FAILURE))
    return replace(case, submission=replace(case.submission, observed=outcome))


def reference_passes(held: Held, sandbox: Sandbox) -> bool | None:
    """As `passes_hidden_checks`, whose workers alone may hold a reference. True where there is none."""
    if not (held.spec and held.spec.reference):
        return True
    answer = held.spec.applied_to(Submission((Cell(held.spec.reference),)))
    return sandbox.passes_hidden_checks(KeyedSubmission(answer, files=held.files))
