"""The bugs behind each weak spot, once they are fixed: what the student thought, and what it was."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.records import Exercise, PastBug, WeakSpot
from hinttutor_ext.tutor.status import UNCLASSIFIED, weak_spots_of


def weak_spots_with_bugs(histories: Mapping[Exercise, History]) -> tuple[WeakSpot, ...]:
    bugs = [bug for exercise, history in histories.items() for bug in _bugs(exercise.name, history)]
    bugs.sort(key=lambda bug: -bug.fixed_at)
    return tuple(
        replace(spot, bugs=tuple(bug for bug in bugs if bug.pattern == spot.pattern))
        for spot in weak_spots_of(histories.values())
    )


def _bugs(name: str, history: History) -> Iterator[PastBug]:
    """One for each pattern, as weak spots count. An open bug has none: its line is the ladder's to give."""
    order, since = {run: number for number, run in enumerate(history.runs)}, -1
    for episode in history.episodes:
        if not episode.fixed_by:
            continue
        bugs = {}
        for run in *episode.left_behind, episode.last_failure.id:
            thoughts = [h.hypothesis for h in history.hints if since < order.get(h.run, -1) <= order[run]]
            diagnosed, since = history.diagnoses.get(run), order[run]
            place = diagnosed.place if diagnosed and diagnosed.basis != "guess" else None
            pattern = diagnosed.pattern if diagnosed else UNCLASSIFIED
            bugs[pattern] = PastBug(
                pattern,
                name,
                episode.fixed_by.at,
                thought=thoughts[-1] if thoughts else "",
                code=place.code if place else "",
                explanation=episode.explanations[-1].text if episode.explanations else "",
                is_explained=episode.is_explained,
            )
        yield from bugs.values()
