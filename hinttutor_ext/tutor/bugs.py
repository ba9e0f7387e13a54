"""The bugs that a student has met, each counted once, and the weak spots that they add up to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from hinttutor_ext.diagnosis.changes import changes_between
from hinttutor_ext.diagnosis.records import Place
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.catalog import template_of, title_of
from hinttutor_ext.hints.prose import Prose
from hinttutor_ext.hints.records import CLASS_LEVEL
from hinttutor_ext.tutor.events import UNCLASSIFIED, Ran
from hinttutor_ext.tutor.history import Episode, History
from hinttutor_ext.tutor.records import PastBug, WeakSpot

UNNAMED = "not_named_yet"
"""Stands for the pattern of an open bug, until the ladder has told the student."""


@dataclass(frozen=True)
class Bug:
    pattern: str
    run: Ran
    """One in which it was found."""
    place: Place | None
    episode: Episode
    is_open: bool = False
    thought: str = ""

    @property
    def is_in_a_helper(self) -> bool:
        return self.place is not None and bool(self.run.cells[self.place.cell + 1 :])

    def is_same_as(self, other: "Bug") -> bool:
        """Whether two exercises failed through the one line at the one time."""
        if not (self.place and other.place) or self.place.code != other.place.code:
            return False
        function, episodes = self.place.region.function, (self.episode, other.episode)
        sources = {bug.run.cells[bug.place.cell].source for bug in (self, other) if bug.place}
        ends = [episode.fixed_by.at for episode in episodes if episode.fixed_by]
        return (function == other.place.region.function and (bool(function) or len(sources) == 1)) and max(
            episode.failures[0].at for episode in episodes
        ) <= min(ends, default=float("inf"))


def bugs_in(history: History, episode: Episode) -> list[Bug]:
    """The bugs of one episode, oldest first and one for each pattern."""
    bugs: dict[str, Bug] = {}
    for run in episode.failures:
        if bug := _bug_of(history, episode, run):
            bugs[bug.pattern] = replace(bug, thought=bug.thought or bugs.get(bug.pattern, bug).thought)
    if len(bugs) > 1 and (unknown := bugs.get(UNCLASSIFIED)) and not unknown.is_open:
        del bugs[UNCLASSIFIED]  # It is more likely one of the others than one more.
    return list(bugs.values())


def main_failure(history: History, episode: Episode) -> Ran:
    """The run that a post-mortem is about: the last bug's, unless that was a slip on top of another."""
    main, *later = bugs_in(history, episode)
    for bug in later:
        if bug.thought or not bug.place or bug.place.code in Submission(main.run.cells).code:
            main = bug
    return main.run


def counted_once(histories: Mapping[Exercise, History]) -> dict[Exercise, list[Bug]]:
    """Each exercise's bugs. One that several fail through goes to the exercise whose code holds it."""
    met = [(ex, bug) for ex, h in histories.items() for episode in h.episodes for bug in bugs_in(h, episode)]
    by_line: defaultdict[object, list[Bug]] = defaultdict(list)
    counted: dict[Exercise, list[Bug]] = {exercise: [] for exercise in histories}
    for exercise, bug in sorted(met, key=lambda pair: (pair[1].is_open, pair[1].is_in_a_helper)):
        seen = by_line[exercise.course, bug.place and bug.place.code]
        others = (other for other in seen if other.episode is not bug.episode)
        if not any(
            (bug.is_in_a_helper or other.is_in_a_helper) and bug.is_same_as(other) for other in others
        ):
            counted[exercise].append(bug)
        seen.append(bug)
    return counted


def weak_spots_of(histories: Mapping[Exercise, History]) -> tuple[WeakSpot, ...]:
    """The student's own view of their bugs, the most frequent pattern first."""
    by_pattern: defaultdict[str, list[tuple[Exercise, Bug]]] = defaultdict(list)
    for exercise, bugs in counted_once(histories).items():
        named = _pattern_named_in(histories[exercise])
        shown = [bug for bug in bugs if not bug.is_open or bug.pattern == named]
        for bug in shown:
            by_pattern[bug.pattern].append((exercise, bug))
        if (still_open := [bug for bug in bugs if bug.is_open]) and still_open[-1] not in shown:
            by_pattern[UNNAMED].append((exercise, still_open[-1]))
    spots = [
        WeakSpot(
            pattern,
            title_of(pattern),
            len(met),
            sum(bug.episode.is_explained for _, bug in met),
            sum(bug.is_open for _, bug in met),
            tuple(sorted(_past_bugs(met), key=lambda bug: -bug.fixed_at)),
        )
        for pattern, met in by_pattern.items()
    ]
    return tuple(sorted(spots, key=lambda spot: (spot.pattern == UNNAMED, -spot.times, spot.pattern)))


def _bug_of(history: History, episode: Episode, run: Ran) -> Bug | None:
    """None for a run that was only a step on the way, or whose bug the student never mended."""
    found, hints = history.diagnoses.get(run.id), [hint for hint in history.hints if hint.run == run.id]
    is_last, is_left_behind = run is episode.last_failure, run.id in episode.left_behind
    was_met = found and (hints or (run is episode.failures[0] and found.basis == "proven"))
    if not (is_last or is_left_behind or was_met):
        return None
    if run.is_doubted and not (is_left_behind or episode.fixed_by):
        return None  # Until the student mends it, it may be just what they meant.
    place = found.place if found and found.basis != "guess" else None
    bug = Bug(
        found.pattern if found else UNCLASSIFIED,
        run,
        place,
        episode,
        is_open=not (is_left_behind or episode.fixed_by),
        thought=hints[-1].hypothesis if hints else "",
    )
    if is_left_behind or not (found and episode.fixed_by):
        return bug
    before, after = Submission(run.cells), Submission(episode.fixed_by.cells)
    changes = changes_between(before.code, after.code)
    if not found.place or found.place.is_touched_by(changes, before.offset(found.place.cell), found.basis):
        return bug
    return replace(bug, pattern=UNCLASSIFIED, place=None) if is_last else None


def _pattern_named_in(history: History) -> str | None:
    """The pattern of the open bug, once the ladder has told the student."""
    latest = history.ladder.latest
    found = history.diagnoses.get(latest.run) if latest and latest.level >= CLASS_LEVEL else None
    if not (latest and found):
        return None
    third = [hint for hint in history.hints if hint.level == CLASS_LEVEL][-1:] or [latest]
    return found.pattern if Prose(third[0].text).mentions_any(template_of(found.pattern).names) else None


def _past_bugs(met: list[tuple[Exercise, Bug]]) -> Iterator[PastBug]:
    """An open bug gets no card: its line is the ladder's to give."""
    for exercise, bug in met:
        if fix := bug.episode.fixed_by:
            said = bug.episode.explanations[-1].text if bug.episode.explanations else ""
            code = bug.place.code if bug.place else ""
            is_explained, notebook = bug.episode.is_explained, fix.origin.notebook.strip("-")
            yield PastBug(bug.pattern, exercise.name, fix.at, bug.thought, code, said, is_explained, notebook)
