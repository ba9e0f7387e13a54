"""A diagnosis that runs none of the student's code: for syntax errors, and when the worker cannot help."""

import ast
import re

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import Cause, Diagnosis, Evidence
from hinttutor_ext.diagnosis.selection import select
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.syntax.mending import Mended, mend, syntax_error
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.starter import is_unstarted
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.notebook.text import tokens


def diagnose_without_running(submission: Submission) -> Diagnosis:
    if error := syntax_error(submission.code):
        return diagnose_syntax(submission, error, next(mend(submission.code, error), None))
    listing, outcome = Listing(submission.code), submission.observed or Outcome()
    if is_not_started(submission, outcome) and (outcome.failed or not outcome.checks):
        return Diagnosis("not_started", "not_started", "rule", outcome=outcome)
    if submission.observed is None:
        return Diagnosis("error", trouble="it was not run")
    if not outcome.failed:
        return Diagnosis("passed", outcome=outcome)
    visible = [check for check in outcome.failures if not check.hidden]
    evidence = Evidence(check=min(visible, key=lambda check: len(check.call), default=None))
    suspect, cause = _stale_state(submission, outcome) or (select(listing, outcome), None)
    place = place_of(submission, suspect, listing)
    return Diagnosis("failed", suspect.pattern, suspect.basis, place, evidence, outcome, cause)


def is_not_started(submission: Submission, outcome: Outcome) -> bool:
    """Whether the cell that was run is still blank. Finished helpers in earlier cells make no start."""
    last = ast.parse(submission.cells[-1].source)
    return is_unstarted(last if last.body else ast.parse(submission.code), outcome)


def diagnose_syntax(submission: Submission, error: SyntaxError, mended: Mended | None) -> Diagnosis:
    line = min(max(error.lineno or 1, 1), submission.code.count("\n"))
    if mended:
        suspect, cause = Suspect("syntax_error", mended.repairs[0].line, "rule", 0.5), mended.repairs[0].cause
    else:
        # Python's own message may name a line, which it counts in the whole program.
        message = re.sub(r" *\(?(detected at|on) line \d+\)?", "", error.msg)
        suspect, cause = (
            Suspect("syntax_error", line, "guess", 0.5),
            Cause("unreadable", {"message": message}),
        )
    outcome = Outcome(error=Raised(type(error).__name__, error.msg, line))
    place = place_of(submission, suspect, None)
    return Diagnosis("syntax_error", suspect.pattern, suspect.basis, place, Evidence(), outcome, cause)


def _stale_state(submission: Submission, outcome: Outcome) -> tuple[Suspect, Cause] | None:
    if not submission.stale:
        return None
    stale, error = submission.stale[0], outcome.first_error
    uses = [
        number for number, text in enumerate(submission.code.split("\n"), 1) if stale.name in tokens(text)
    ]
    line = next((use for use in uses if error and use == error.line), next(iter(uses), 1))
    suspect = Suspect("stale_state", line, "rule", 0.9, stale.name, stale.name)
    return suspect, Cause(stale.reason, {"name": stale.name})
