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
    may_be_earlier = is_open or any(line <= submission.offset(-1) for line in diagnosis.evidence.partners)
    if may_be_earlier and run["raised_here"] and place["is_this_cell"]:
        place = {**place, "region": "this cell or an earlier one that it builds on"}
    return {
        "is": verb,
        "kind_is": _kind_is(diagnosis) or verb,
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


def _kind_is(diagnosis: Diagnosis) -> str | None:
    """The checks prove that a change works. What kind of bug it mends is only read off that change."""
    if diagnosis.status != "failed":
        return None
    if diagnosis.basis == "rule":
        return "is, going by the error," if diagnosis.is_a_crash else "could be"
    return "is most likely" if diagnosis.basis == "proven" else None
