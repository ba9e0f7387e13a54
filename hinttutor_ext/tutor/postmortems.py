"""Takes a post-mortem from the student's sentence, through one question if need be, to the two runs."""

import re
from dataclasses import dataclass, replace
from uuid import uuid4

from hinttutor_ext.diagnosis.evidence.comparison import compare_runs
from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.questions.typed import is_shrug, matches
from hinttutor_ext.hints.records import ScoredReply
from hinttutor_ext.hints.review import follow_up, review_of
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.events import Explained
from hinttutor_ext.tutor.history import Episode
from hinttutor_ext.tutor.records import Work

_MAX_ANSWER_WORDS = 6
"""A longer text is another try at the explanation, even if it holds a number."""
_ASKING = {
    "unscored": "I cannot tell from those words, so here is one question about your old code.",
    "partly": "That may be part of it. Here is one question about your old code.",
}


@dataclass(frozen=True)
class FixedBug:
    before: Submission
    after: Submission
    diagnosis: Diagnosis
    runs: Comparison | None
    asked: frozenset[str] = frozenset()
    """The keys of the questions whose answers the student has been told."""


def runs_around(work: Work, before: tuple[Cell, ...], after: tuple[Cell, ...]) -> Comparison | None:
    """Run two versions of the code on the checks of a failure.

    None where that cannot be done, as when the failure's variables were too large to keep.
    """
    if before == after:
        return None
    old, new = (replace(work.submission, cells=cells, observed=None, lapses=()) for cells in (before, after))
    old = replace(old, observed=work.submission.observed)  # It says which check the student saw fail.
    with Runner() as runner:
        runs = compare_runs(runner, old, new, work.folder)
    # The new code works in the kernel. Where it does not in the worker, neither run can be trusted.
    return None if not runs or runs.new.has_failed else runs


def explanation_of(text: str, verdict: ScoredReply, bug: FixedBug, episode: Episode, now: float) -> Explained:
    """A student who has seen the review could read the answer off it, so they get no follow-up."""
    has_seen = any(said.review and not said.follow_up for said in episode.explanations)
    may_ask = verdict.score in _ASKING and not has_seen
    question = follow_up(bug.before, bug.after, bug.diagnosis, bug.runs, bug.asked) if may_ask else None
    return Explained(
        at=now,
        run=episode.last_failure.id,
        text=text.strip(),
        score=verdict.score,
        reply=_ASKING[verdict.score] if question else verdict.reply,
        follow_up=question,
        review=review_of(bug.before, bug.after, bug.diagnosis, bug.runs),
    )


def answer_to_follow_up(text: str, asked: Explained, now: float) -> Explained | None:
    """None where no question is open, or the text is no answer to it."""
    question = asked.follow_up
    if question is None or len(re.findall(r"(?<![,:]) ", text.strip())) >= _MAX_ANSWER_WORDS:
        return None
    is_right = matches(text, question.form, question.answer, question.text)
    if is_right is None and not is_shrug(text):
        return None
    verdict = "That answer is right, and it counts: in the old run," if is_right else "In the old run,"
    return replace(
        asked,
        at=now,
        id=uuid4().hex,
        score="explained" if is_right else asked.score,
        reply=f"{verdict} {question.fact}. Check your own sentence against what follows.",
        follow_up=None,
        answer=text.strip(),
    )
