"""Folds the events of one exercise into the facts that gates and dashboards read."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TypeVar

from hinttutor_ext.exercises.submission import only_run
from hinttutor_ext.notebook.statements import binds_of, statements_of
from hinttutor_ext.tutor.events import (
    Answered,
    Cleared,
    Diagnosed,
    Event,
    Explained,
    Held,
    Hinted,
    Ran,
    Rated,
    Skipped,
    Stated,
    Withdrawn,
)

Holder = TypeVar("Holder")


@dataclass
class Ladder:
    """The hints on one bug."""

    latest: Hinted | None = None
    failed_attempts: int = 0
    """Since the first hint at the level of the latest."""


@dataclass
class Episode:
    """The stretch from a first failing run to the run that passes."""

    failures: list[Ran]
    left_behind: list[str] = field(default_factory=list)
    """Runs whose hinted bug was fixed while the exercise went on failing."""
    check_restated: bool = False
    fixed_by: Ran | None = None
    explanations: list[Explained] = field(default_factory=list)
    is_skipped: bool = False

    @property
    def last_failure(self) -> Ran:
        return self.failures[-1]

    @property
    def is_explained(self) -> bool:
        return any(explanation.score == "explained" for explanation in self.explanations)

    def was_a_wrong_check(self, ending: Ran) -> bool:
        """Whether the checks changed, or changed what they look at. If not, stale state was a bug."""
        failure = self.last_failure
        test_changed = failure.origin.test_digest not in ("", ending.origin.test_digest)
        was_edited = (only_run(failure.cells), failure.revision) != (only_run(ending.cells), ending.revision)
        has_effect = any(s.changes for check in failure.failures for s in statements_of(check.call))
        checks_changed = self.check_restated or test_changed or was_edited or has_effect or failure.is_doubted
        return checks_changed and failure.version == ending.version and not self.left_behind

    def is_ended_by(self, run: Ran) -> bool:
        """Deleting the checks or the call fixes nothing, and neither does a check that could not be run."""
        failure = self.last_failure
        failed, not_run = ({check.call for check in checks} for checks in (failure.failures, run.not_run))
        is_withdrawal = self.check_restated and failure.version == run.version
        had_checks = failure.checks and not failure.origin.is_call and not is_withdrawal
        is_untried = not run.checks and (had_checks or has_lost_a_call(failure, run))
        return not (run.unmet or failed & not_run or is_untried)


def has_lost_a_call(before: Ran, after: Ran) -> bool:
    """Whether the cell no longer tries its functions out, or tries the same ones less."""
    if before.origin.is_call:
        return False  # The call is in another cell.
    old, new = (statements_of("".join(c.source for c in run.cells[-1:])) for run in (before, after))
    defined = binds_of(statement for statement in (*old, *new) if statement.is_definition)
    old_calls, calls = (
        {s.text for s in code if s.needs & defined and not s.is_definition} for code in (old, new)
    )
    is_unchanged = {s.text for s in old if s.is_definition} == {s.text for s in new if s.is_definition}
    return calls < old_calls and (is_unchanged or (not calls and any(s.is_definition for s in new)))


def _with_own_contents(holder: Holder) -> Holder:
    """A copy whose lists, sets and the like can change apart from the original's."""
    twin, changing = copy(holder), (list, set, dict, Ladder)
    vars(twin).update({name: copy(part) for name, part in vars(holder).items() if isinstance(part, changing)})
    return twin


class History:
    """A pure function of the events, made in one pass over them."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.last_run: Ran | None = None
        self.runs: dict[str, Ran] = {}
        self.versions: set[str] = set()
        self.first_failed_at: float | None = None
        self._passed: set[str] = set()
        self.ladder = Ladder()
        self.episodes: list[Episode] = []
        self.diagnoses: dict[str, Diagnosed] = {}
        self.hints: list[Hinted] = []
        self.held = ""
        self.answers: dict[str, list[Answered]] = {}
        self.ratings: dict[str, bool] = {}
        self.stated: dict[str, Stated] = {}
        self.cleared: set[str] = set()
        """The doubted runs in which no slip was found."""
        self._fixed: dict[str, Episode] = {}
        for event in events:
            self._take(event)

    def extended(self, events: Sequence[Event]) -> "History":
        """The history after these further events. This one, which another thread may be reading, stays."""
        if not events:
            return self
        later = _with_own_contents(self)
        named = (self._fixed.get(event.run) for event in events if isinstance(event, Explained | Skipped))
        own = {id(one): _with_own_contents(one) for one in (self.open_episode, *named) if one}
        later.episodes = [own.get(id(episode), episode) for episode in self.episodes]
        later._fixed |= {one.last_failure.id: one for one in own.values() if one.fixed_by}
        for event in events:
            later._take(event)
        return later

    @property
    def has_passed(self) -> bool:
        """Code that passed one test cell and then failed the next has not."""
        return bool(self._passed)

    @property
    def open_episode(self) -> Episode | None:
        return self.episodes[-1] if self.episodes and not self.episodes[-1].fixed_by else None

    @property
    def just_fixed(self) -> Episode | None:
        """The episode that a post-mortem is about. Another check of the mended code does not close it."""
        run, fixed = self.last_run, [episode for episode in self.episodes[-2:] if episode.fixed_by]
        if not (run and fixed and (fix := fixed[-1].fixed_by)):
            return None
        works = run.verdict in ("passing", "unchecked") and not self.open_episode
        is_another_check = run.version == fix.version and not run.origin.has_same_test(fix.origin)
        return fixed[-1] if works or is_another_check else None

    def is_current(self, hint: Hinted) -> bool:
        """Whether a hint is about the code as it was last run."""
        run = self.runs.get(hint.run)
        last = self.last_run
        return run is not None and last is not None and only_run(run.cells) == only_run(last.cells)

    def _take(self, event: Event) -> None:
        match event:
            case Ran():
                self._take_run(event)
            case Diagnosed():
                self._take_diagnosis(event)
            case Cleared():
                self._take_clearance(event)
            case Skipped():
                self._take_skip(event)
            case Hinted():
                self._take_hint(event)
            case Held():
                self.held = event.hypothesis
            case Answered():
                self.answers[event.hint] = [*self.answers.get(event.hint, ()), event]
            case Rated():
                self.ratings[event.hint] = event.helpful
            case Explained() if event.run in self._fixed:
                self._fixed[event.run].explanations.append(event)
            case Stated() | Withdrawn():
                self._take_statement(event)

    def _take_run(self, run: Ran) -> None:
        self.last_run = self.runs[run.id] = run
        if run.typo or run.state == "not_started" or (run.is_doubted and run.state != "failing"):
            return  # A doubted run counts once its search has ended.
        is_attempt = run.version not in self.versions
        self.versions.add(run.version)
        if run.state != "failing":
            if run.state == "passing":
                self._passed.add(run.version)
            self._end_episode(run)
            return
        self._passed.discard(run.version)
        if self.first_failed_at is None:
            self.first_failed_at = run.at
        self.ladder.failed_attempts += is_attempt
        if episode := self.open_episode:
            episode.failures.append(run)
        else:
            self.episodes.append(Episode([run]))

    def _end_episode(self, run: Ran) -> None:
        episode = self.open_episode
        if episode is None or not episode.is_ended_by(run):
            return
        self.ladder, self.held = Ladder(), ""
        if episode.was_a_wrong_check(run):
            self.episodes.pop()
        else:
            episode.fixed_by = run
            self._fixed[episode.last_failure.id] = episode

    def _take_diagnosis(self, diagnosed: Diagnosed) -> None:
        self.diagnoses[diagnosed.run] = diagnosed
        if (run := self._doubted(diagnosed.run)) and run.state != "failing":
            self._take_run(replace(run, state="failing"))
        if diagnosed.moved_on and self.ladder.latest and (episode := self.open_episode):
            episode.left_behind.append(self.ladder.latest.run)
            self.ladder = Ladder()

    def _take_clearance(self, cleared: Cleared) -> None:
        self.cleared.add(cleared.run)
        if run := self._doubted(cleared.run):
            self.versions.add(run.version)
            self._end_episode(run)

    def _take_skip(self, skipped: Skipped) -> None:
        if episode := self._fixed.get(skipped.run):
            episode.is_skipped = True
        elif (run := self._doubted(skipped.run)) and self.open_episode:
            self.last_run = replace(run, state="unchecked", is_doubted=False)
            self.episodes.pop()
            self.ladder, self.held = Ladder(), ""

    def _doubted(self, run: str) -> Ran | None:
        """The last run, if it is that one and is doubted."""
        last = self.last_run
        return last if last and last.id == run and last.is_doubted else None

    def _take_statement(self, stated: Stated | Withdrawn) -> None:
        if stated.call in self.stated and (episode := self.open_episode):
            episode.check_restated = True
        self.stated.pop(stated.call, None)
        if isinstance(stated, Stated):
            self.stated[stated.call] = stated

    def _take_hint(self, hint: Hinted) -> None:
        self.hints.append(hint)
        self.held = ""
        if not self.open_episode:
            return  # The bug was fixed while this hint was being written.
        if not self.ladder.latest or hint.level != self.ladder.latest.level:
            self.ladder.failed_attempts = 0
        self.ladder.latest = hint
