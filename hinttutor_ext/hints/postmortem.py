"""Scores a student's explanation of a bug against the change that they really made."""

from hinttutor_ext.diagnosis.changes import Change, changes_between
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import lesson_of, shared
from hinttutor_ext.hints.edits import stop_shift
from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.prose import Prose
from hinttutor_ext.hints.records import HintRequest, Score, ScoredReply
from hinttutor_ext.hints.relevance import Relevance, relevance
from hinttutor_ext.hints.wording import choose

MIN_ANCHORED_WORDS = 4
MIN_UNANCHORED_WORDS = 7
"""A cause that names nothing in the code has to say more to count."""
MAX_CHANGED_LINES = 8
"""Past this it is a rewrite, and nearly any words would touch some part of it."""

_WENT_TOO_FAR = ("too many|far", "past|beyond .. end")
_STOPPED_SHORT = ("too few", "stop|end .. early|short|soon")

_SCORES: dict[str, Score] = {
    "explained": "explained",
    "half_explained": "partly",
    "symptom_only": "partly",
    "not_yet": "not_yet",
    "unscored": "unscored",
}


def score_explanation(text: str, before: Submission, after: Submission, diagnosis: Diagnosis) -> ScoredReply:
    changes = changes_between(before.code, after.code)
    found = diagnosis.place
    is_about = not found or found.is_touched_by(changes, before.offset(found.cell), diagnosis.basis)
    pattern, place = (diagnosis.pattern, diagnosis.place) if is_about else (None, None)
    reply = _judge(Prose(text), relevance(text, before, changes, pattern, place), before, changes)
    lines = {before.locate(change.line)[1] for change in changes}
    is_one_line = len(lines) == 1 and all(len(change.before) == 1 for change in changes)
    facts = {
        "lesson": pattern and lesson_of(pattern),
        "changed": f"line {min(lines)}" if is_one_line else None,
    }
    passing = Diagnosis("passed")
    guard = Guard(after, passing, level=4)
    return ScoredReply(
        _SCORES[reply], choose(shared().replies[reply], facts, HintRequest(after, passing, 4), guard) or ""
    )


def _judge(prose: Prose, found: Relevance, before: Submission, changes: tuple[Change, ...]) -> str:
    if not prose.is_english(before.code):
        return "unscored"
    length, is_operand = len(set(prose.words)), found.removed or found.added
    is_anchored = is_operand or found.place
    says_enough = length >= MIN_ANCHORED_WORDS if is_anchored else length >= MIN_UNANCHORED_WORDS
    if found.cause and says_enough and (is_anchored or not found.elsewhere):
        return "half_explained" if _is_the_wrong_way(prose, changes) else "explained"
    if not changes or sum(max(len(c.before), len(c.after)) for c in changes) > MAX_CHANGED_LINES:
        return "unscored" if length >= MIN_ANCHORED_WORDS else "not_yet"
    if is_operand and found.reasons:
        return "explained"
    if is_operand or ((found.place or found.cause) and not found.elsewhere):
        return "half_explained"
    return "symptom_only" if found.symptom and not found.elsewhere else "not_yet"


def _is_the_wrong_way(prose: Prose, changes: tuple[Change, ...]) -> bool:
    shift = sum(map(stop_shift, changes))
    claimed = prose.mentions_any(_STOPPED_SHORT) - prose.mentions_any(_WENT_TOO_FAR)
    return shift * claimed < 0
