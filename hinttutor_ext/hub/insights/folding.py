"""Reduces one history to the facts that the figures count."""

from hinttutor_ext.hub.insights.records import Belief, Bug, HintFacts, Progress
from hinttutor_ext.hub.insights.terms import terms_of
from hinttutor_ext.tutor.events import Hinted
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.standings import weak_spots_of


def progress_of(history: History) -> Progress | None:
    """None for starter code, and for a cell that has only ever run without checks."""
    tries = [run for run in history.runs.values() if run.state in ("failing", "passing")]
    if not tries or history.last_run is None:
        return None
    fixes = [episode.fixed_by for episode in history.episodes if episode.fixed_by]
    solved_at = min((run.at for run in (*tries, *fixes) if run.state != "failing"), default=None)
    return Progress(
        started_at=tries[0].at,
        active_at=max(event.at for event in (history.last_run, *history.hints[-1:])),
        is_failing=history.last_run.state == "failing",
        solved_at_level=None if solved_at is None else _highest_level(history.hints, solved_at),
        fixed_a_bug=bool(fixes),
        explained_a_bug=any(episode.is_explained for episode in history.episodes),
        bugs=tuple(Bug(spot.pattern, spot.times, spot.explained > 0) for spot in weak_spots_of([history])),
    )


def hint_facts_of(history: History) -> list[HintFacts]:
    return [_facts(hint, history) for hint in history.hints]


def beliefs_of(history: History) -> list[Belief]:
    return [Belief(hint.hypothesis, terms_of(hint.hypothesis), hint.warmth) for hint in history.hints]


def _highest_level(hints: list[Hinted], until: float) -> int:
    return max((hint.level for hint in hints if hint.at <= until), default=0)


def _facts(hint: Hinted, history: History) -> HintFacts:
    diagnosed, helpful = history.diagnoses.get(hint.run), history.ratings.get(hint.id)
    # A far-off theory often gets no verdict. Counting only verdicts would flatter the class.
    on_track = hint.warmth in ("warm", "partly") if diagnosed and diagnosed.basis == "proven" else None
    fell_back = hint.source == "template" and hint.trouble is not None
    seconds = hint.seconds if fell_back or hint.source == "model" else None
    return HintFacts(hint.at, on_track, seconds, fell_back, hint.drafts_refused, helpful)
