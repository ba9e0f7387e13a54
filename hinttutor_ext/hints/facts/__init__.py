"""The facts that wordings are filled from. Each is a phrase, a truth, or None where it is not known."""

from typing import get_args

from hinttutor_ext.diagnosis.records import Detail, Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.causes import explain_cause
from hinttutor_ext.hints.facts.data import data_facts
from hinttutor_ext.hints.facts.place import place_facts
from hinttutor_ext.hints.facts.run import failure_facts, run_facts
from hinttutor_ext.hints.wording import Facts

_IS = {"proven": "is", "observed": "is", "rule": "seems to be"}
_KIND_IS = {"proven": "is most likely", "rule": "could be"}
"""The checks prove that a change works. What kind of bug it mends is only read off that change."""
_LAPSES = {
    "cell_failed": ("cell_failed",),
    "not_run": ("never_ran", "set_further_down"),
    "worked_over": ("ran_twice", "changed_below", "left_over"),
}


def facts_of(submission: Submission, diagnosis: Diagnosis) -> Facts:
    verb = "is" if diagnosis.status == "syntax_error" else _IS.get(diagnosis.basis or "", "may be")
    place = place_facts(submission, diagnosis.place, on_data=diagnosis.evidence.data is not None)
    explanation = explain_cause(diagnosis)
    cause = diagnosis.cause and diagnosis.cause.reason
    run = run_facts(submission, diagnosis)
    # With nothing but the error to go by, the line that stops may only be where an earlier slip shows.
    is_open = verb != "is" and not diagnosis.fix and bool(submission.cells[1:])
    partners = diagnosis.place.partners if diagnosis.place else ()
    may_be_earlier = is_open or any(line <= submission.offset(-1) for line in partners)
    if may_be_earlier and run["raised_here"] and place["is_this_cell"]:
        place = {**place, "region": "this cell or an earlier one that it builds on"}
    elif diagnosis.place and any(n <= submission.offset(diagnosis.place.cell) for n in partners):
        place = {**place, "region": f"{place['region']}, or in what that builds on"}
    # One check can be met by a change in another place than the one that was meant.
    rests_on_one = diagnosis.basis == "proven" and len(diagnosis.outcome.checks) == 1
    return {
        "is": "is most likely" if rests_on_one else verb,
        "kind_is": _KIND_IS.get(diagnosis.basis or "", verb) if diagnosis.status == "failed" else verb,
        **{detail: detail == diagnosis.evidence.detail for detail in get_args(Detail)},
        "proven": diagnosis.basis == "proven",
        "explanation": explanation,
        **{name: cause in keys for name, keys in _LAPSES.items()},
        "unreadable": f"Python cannot read {place['where']}. {explanation}".rstrip(),
        **place,
        **failure_facts(submission, diagnosis),
        **run,
        **data_facts(diagnosis, raised_here=bool(run["raised_here"])),
    }
