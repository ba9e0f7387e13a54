"""What is believed of a diagnosis that came from a process in which student code ran."""

from dataclasses import replace

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.places import place_of
from hinttutor_ext.diagnosis.records import Diagnosis, Evidence, Place
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.syntax.mending import syntax_error
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import patterns


def is_sound(diagnosis: Diagnosis, submission: Submission) -> bool:
    """Its pattern goes to the instructors' pages, so it must not be a text of the student's choosing."""
    return (
        diagnosis.status in ("failed", "syntax_error")
        and diagnosis.pattern in patterns()
        and (diagnosis.place is None or _exists(diagnosis.place, submission))
    )


def narrowed(keyed: Diagnosis, own: Diagnosis, submission: Submission) -> Diagnosis:
    """Takes from `keyed`, whose process held the key, a pattern, a line and the fix, which is never shown.

    Every text that a student can see comes from their source or from `own`, whose process held no secret.
    """
    if not (is_sound(keyed, submission) and keyed.pattern and keyed.basis and keyed.place):
        return own
    found = replace(own, pattern=keyed.pattern, basis=keyed.basis, fix=keyed.fix)
    if own.place and (own.place.cell, own.place.line) == (keyed.place.cell, keyed.place.line):
        return found
    if syntax_error(submission.code):
        return own
    line = submission.offset(keyed.place.cell) + keyed.place.line
    place = place_of(submission, Suspect(keyed.pattern, line, keyed.basis, 1), Listing(submission.code))
    return replace(found, place=place, evidence=_about_no_line(own.evidence))


def _exists(place: Place, submission: Submission) -> bool:
    cells = submission.cells
    return 0 <= place.cell < len(cells) and 1 <= place.line <= cells[place.cell].line_count


def _about_no_line(evidence: Evidence) -> Evidence:
    return replace(evidence, line_runs=None, loop=None, departure=None)
