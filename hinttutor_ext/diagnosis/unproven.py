"""A diagnosis that runs none of the student's code: for syntax errors, and when the worker cannot help."""

import ast
import re

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.places import place_in, place_of
from hinttutor_ext.diagnosis.records import Cause, DataEvidence, Diagnosis, Evidence
from hinttutor_ext.diagnosis.selection import select
from hinttutor_ext.diagnosis.state import cause_of, known_lapse
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.syntax.mending import Mended, mend, syntax_error
from hinttutor_ext.exercises.differences import is_only_numpy_form
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.starter import is_unstarted
from hinttutor_ext.exercises.submission import Lapse, Submission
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
    if is_only_printed_form(outcome):
        return Diagnosis("failed", "printed_form", "observed", None, _evidence(submission, outcome), outcome)
    if lapse := known_lapse(submission):
        return diagnose_lapse(submission, lapse)
    suspect = select(listing, outcome)
    place, evidence = place_of(submission, suspect, listing), _evidence(submission, outcome)
    return Diagnosis("failed", suspect.pattern, suspect.basis, place, evidence, outcome)


def is_not_started(submission: Submission, outcome: Outcome) -> bool:
    """Whether the cell that was run is still blank. Finished helpers in earlier cells make no start."""
    last = ast.parse(submission.cells[-1].source)
    return is_unstarted(last if last.body else ast.parse(submission.code), outcome)


def is_only_printed_form(outcome: Outcome) -> bool:
    """Whether each failure is a right value that NumPy prints in its own way, so that no line is at fault."""
    return outcome.error is None and all(
        is_only_numpy_form(one.got, one.expected) for one in outcome.failures
    )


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


def diagnose_lapse(submission: Submission, lapse: Lapse) -> Diagnosis:
    """The lapse, at the line at its root. Where that is gone, at the line that meets what it left."""
    outcome, (cause, basis) = submission.observed or Outcome(), cause_of(lapse, submission)
    variable = lapse.name if lapse.name.isidentifier() else None
    if lapse.cell is None:
        place = place_in(submission, *submission.locate(_line_using(lapse.name, submission)), variable)
    else:
        place = place_in(submission, lapse.cell, lapse.line, variable)
    # A line that takes over a name does the same in a fresh kernel. A cell with no id may be gone.
    is_on_the_page = lapse.cell is not None and bool(submission.cells[lapse.cell].id)
    pattern = "shadowed_name" if is_on_the_page and lapse.reason.startswith("replaced_") else "stale_state"
    return Diagnosis("failed", pattern, basis, place, _evidence(submission, outcome), outcome, cause)


def _line_using(name: str, submission: Submission) -> int:
    error, lines = submission.observed and submission.observed.first_error, submission.code.split("\n")
    uses = [number for number, text in enumerate(lines, 1) if set(tokens(name)) <= set(tokens(text))]
    return error.line if error and error.line and (error.line in uses or not uses) else (uses or [1])[-1]


def _evidence(submission: Submission, outcome: Outcome) -> Evidence:
    visible = [check for check in outcome.failures if not check.hidden]
    return Evidence(
        check=min(visible, key=lambda check: len(check.call), default=None),
        data=DataEvidence(used=submission.sketches) if submission.sketches else None,
    )
