"""Tries a model out by asking it for a real hint, as `hinttutor model` and `hinttutor doctor` do."""

from dataclasses import dataclass

from hinttutor_ext.diagnosis.changes import changes_between
from hinttutor_ext.diagnosis.records import Diagnosis, Evidence, Fix, Place, Region
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.models.advice import Stopwatch
from hinttutor_ext.hints.models.asking import Deadline
from hinttutor_ext.hints.models.coach import ModelCoach
from hinttutor_ext.hints.models.model import ALL_REFUSED, Model, Trouble
from hinttutor_ext.hints.records import HintRequest

_BUGGY = """\
def count_long(words):
    count = 1
    for word in words:
        if len(word) > 4:
            count += 1
    return count
"""
_FIXED = _BUGGY.replace("count = 1", "count = 0")


@dataclass(frozen=True)
class TrialHint:
    text: str | None
    """None if the model wrote whole drafts, and the guard refused them all."""
    seconds: float


def try_model(model: Model, seconds: float) -> TrialHint | Trouble:
    watch = Stopwatch()
    draft, _ = ModelCoach(model, seconds).draft(_request(), Deadline(seconds), watch)
    if isinstance(draft, str):
        return TrialHint(draft, watch.total)
    return TrialHint(None, watch.total) if draft == ALL_REFUSED else draft


def _request() -> HintRequest:
    check = CheckResult("count_long(['apple', 'fig'])", passed=False, expected="1", got="2")
    place = Place(0, 2, "count = 1", Region("function", 1, 6, "count_long"))
    fix = Fix(_FIXED, changes_between(_BUGGY, _FIXED))
    found = Diagnosis("failed", "initial_value", "proven", place, Evidence(check), Outcome((check,)), fix=fix)
    submission = Submission((Cell(_BUGGY),), task="Count the words that have more than four letters.")
    return HintRequest(submission, found, 2, "it counts the short word too")
