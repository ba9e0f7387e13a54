"""Tries edits in order of cost, and builds on those that bring the checks nearer to passing."""

import gc
import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from math import log

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.context import Edit, EditContext
from hinttutor_ext.diagnosis.costs import EVIDENT, FREE, PLAIN, Costing
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.reference.alignment import Reference
from hinttutor_ext.diagnosis.search.judge import Judge
from hinttutor_ext.diagnosis.search.screening import NO_BETTER, Screen, Screened
from hinttutor_ext.diagnosis.search.suspicion import Ranked, ranked_edits
from hinttutor_ext.diagnosis.trail.replay import Trail, take_trail
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.profile import Profile, blank_lines_reached, take_profile
from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.exercises.readings import UNSET, Reading

_FREEDOM_TO_COMBINE = 0.6

_WITHOUT_CHECKS = 1.2
_BASE = 2.0
_MOST = 6.5
"""Beyond this a fix is a rewrite, however many checks it passes."""

_MAX_EDITS = 5
_MOST_COMBINATIONS = 1_800
"""Candidates of several edits. Few fixes come later, and those are long shots."""
_EACH_FURTHER_EDIT = 0.8
_LOOK_ON = 1.0
"""After a fix is found, edits that rank this much lower still get their turn."""
_RANKS_ALIKE = 0.15
_NO_GAIN = 3.6
_FIRST_EDIT = 1.5
_STEPS_FOR_A_PROFILE = 10_000


@dataclass(frozen=True, eq=False)
class Move:
    """One edit, and what it did for the tests."""

    edit: Edit
    listing: Listing
    """The version that the edit was made to."""
    mended: frozenset[int]
    """The tests that it made pass."""
    helps_others: bool
    """Whether it also brought nearer a test that still fails."""


@dataclass(frozen=True)
class Candidate:
    """A version of the program, with the edits that led to it."""

    text: str
    moves: tuple[Move, ...] = ()
    cost: float = 0.0
    objection: Costing = FREE
    """The part of the cost that the judge added."""

    def dearest_edit(self, strength: float) -> float:
        """The most that a further edit may cost, if to pass checks of this strength is more than luck."""
        costs = [move.edit.cost for move in self.moves]
        used = sum(max(cost - PLAIN, 0) + _FREEDOM_TO_COMBINE * (cost > 2) for cost in costs)
        return PLAIN + strength - used if used <= strength else 0


def strength_of(tests: list[Test], profile: Profile) -> float:
    """How much doubt about a fix, in units of cost, passing these checks can outweigh."""
    if all(test.is_bare_run for test in tests):
        return _WITHOUT_CHECKS
    readings = {reading.call: reading for verdict in profile.verdicts for reading in verdict.readings}
    never_started = sum(not verdict.readings for verdict in profile.verdicts)
    further_asserts = sum(max(test.check.source.count("assert ") - 1, 0) for test in tests if test.check)
    return min(_BASE + never_started + further_asserts + sum(map(_weight, readings.values())), _MOST)


def _weight(reading: Reading) -> float:
    expected = reading.expected
    if isinstance(expected, bool | None):
        return 0.45
    return 1.0 if expected is UNSET or (isinstance(expected, int) and abs(expected) < 10) else 2.0


@dataclass
class SearchResult:
    fixes: list[Candidate] = field(default_factory=list)
    """Best first."""
    lead: Candidate | None = None
    """The single edit that did the most good without doing harm."""
    candidates_tried: int = 0


class Search:
    def __init__(self, harness: Harness, judge: Judge, reference: Reference | None, strength: float) -> None:
        self._harness, self._judge, self._reference, self._strength = harness, judge, reference, strength
        self._queue: list[tuple[float, int, Iterator[float]]] = []
        self._order = count()
        self._seen: set[int] = set()
        self._behaviours: Counter[tuple[float, ...]] = Counter()
        self._found = SearchResult()
        self._lead_merit = 0.0
        self._combinations_left = _MOST_COMBINATIONS
        self._into_blanks: set[int] = set()
        """Tests of unwritten functions, some of which any constant would pass."""

    def run(self, version: Version, profile: Profile, trail: Trail | None, budget: int) -> SearchResult:
        """Search until the budget is spent, or no better fix is likely.

        The queue holds a generator for each version: it tries a few edits, and yields the next one's rank.
        """
        self._seen.add(hash(version.listing.text))
        self._into_blanks = set(blank_lines_reached(version.listing, profile))
        self._enqueue(0, self._try_edits(Candidate(version.listing.text), 0, version, profile, trail))
        work_limit, rank_limit = self._harness.spent + budget, float("inf")
        while self._queue and self._harness.spent < work_limit and not self._harness.trials.out_of_time():
            rank, _, edits = heapq.heappop(self._queue)
            if rank > rank_limit:
                break
            known = len(self._found.fixes)
            if (next_rank := next(edits, None)) is not None:
                self._enqueue(next_rank, edits)
            for fix in self._found.fixes[known:]:
                doubt = max(fix.cost - sum(move.edit.cost for move in fix.moves), 0)
                rank_limit = min(rank_limit, rank + _LOOK_ON + doubt)
                work_limit = min(work_limit, self._harness.spent + int(work.AFTER_FIRST_FIX * (1 + doubt)))
        self._found.fixes.sort(key=lambda fix: fix.cost)
        return self._found

    def _enqueue(self, rank: float, edits: Iterator[float]) -> None:
        heapq.heappush(self._queue, (rank, next(self._order), edits))

    def _expand(self, parent: Candidate, base: float) -> Iterator[float]:
        version = self._harness.version(parent.text) if self._combinations_left > 0 else None
        if version and parent.moves[-1].edit.cost > PLAIN and self._judge.brings_in_a_fault(version.listing):
            return  # To mend that next would be to name a bug that the student's code does not have.
        profile = version and take_profile(self._harness, version, _STEPS_FOR_A_PROFILE, seconds=1)
        if version and profile and profile.failing:
            test = version.tests[profile.failing[0]]
            trail = take_trail(self._harness, version, test) if self._harness.expects_data else None
            yield from self._try_edits(parent, base, version, profile, trail)

    def _try_edits(
        self, parent: Candidate, base: float, version: Version, profile: Profile, trail: Trail | None
    ) -> Iterator[float]:
        # What is kept from here on would make each full collection long enough to look like a hang.
        gc.freeze()
        self._harness.charge(work.SURVEYED_CHARACTER * len(version.listing.text))
        context = EditContext(version.listing, profile, self._reference)
        if trail and self._harness.expects_data:
            context = DataContext(trail, profile, self._reference)
        edits = ranked_edits(context, self._harness.charge, parent.dearest_edit(self._strength))
        screen = Screen(self._harness, version, profile)
        for batch in _batches(edits, screen.batch_size):
            yield base + batch[0][0]
            if parent.moves and self._combinations_left <= 0:
                return
            self._combinations_left -= len(batch) if parent.moves else 0
            patched = [(cost, edit, version.program.patched(edit.patches)) for cost, edit in batch]
            unseen = [one for one in patched if self._is_new(one[2])]
            results = screen([(edit, program) for _, edit, program in unseen])
            for (cost, edit, program), screened in zip(unseen, results, strict=True):
                if screened is NO_BETTER and edit.cost > EVIDENT:
                    continue
                move = _move(edit, version.listing, profile, screened.scores or profile.scores)
                total = parent.cost + cost + (_EACH_FURTHER_EDIT if parent.moves else 0)
                child = Candidate(program.text, (*parent.moves, move), total)
                self._follow(child, base + cost / 2, screened, profile.scores)

    def _is_new(self, program: Program) -> bool:
        """If it is, it counts as tried from now on."""
        if (key := hash(program.text)) in self._seen:
            return False
        self._seen.add(key)
        self._found.candidates_tried += 1
        self._harness.charge(work.COMPILED_CHARACTER * program.size_of_changes)
        return True

    def _follow(self, child: Candidate, base: float, screened: Screened, before: list[float]) -> None:
        edit = child.moves[-1].edit
        if screened.scores and min(screened.scores) == 1:
            if (objection := self._judge.objection(child.text)) is not None:
                self._found.fixes.append(
                    replace(child, cost=child.cost + objection.total, objection=objection)
                )
            return
        if len(child.moves) == 1 and screened.scores:
            self._weigh_lead(child, screened.scores, before)
        setback = self._setback(edit, screened, before)
        has_room = len(child.moves) < _MAX_EDITS and child.dearest_edit(self._strength) >= EVIDENT
        if setback is not None and has_room:
            self._enqueue(base + setback + _FIRST_EDIT, self._expand(child, base + setback))

    def _setback(self, edit: Edit, screened: Screened, before: list[float]) -> float | None:
        """How far back in the queue the edits that build on this one start; None for not at all."""
        if screened.scores is None:
            if edit.cost <= EVIDENT:
                return 1.0
            return _NO_GAIN if screened.behaves_anew and edit.cost < 3.5 else None
        gain = _gain(before, screened.scores)
        harmed = sum(old == 1 > new for old, new in zip(before, screened.scores, strict=True))
        self._behaviours[behaviour := tuple(screened.scores)] += 1
        if edit.cost <= EVIDENT and not harmed:
            return 0.0
        shortfall = min(-0.7 * log(gain), _NO_GAIN - 0.8) if gain > 0 else _NO_GAIN - 0.5
        return shortfall + (0.7 if harmed else 0) + 0.8 * log(self._behaviours[behaviour])

    def _weigh_lead(self, child: Candidate, scores: list[float], before: list[float]) -> None:
        move = child.moves[0]
        if any(old == 1 > new for old, new in zip(before, scores, strict=True)):
            return
        if self._into_blanks and move.mended <= self._into_blanks:
            return
        mended = len(move.mended) / sum(old < 1 for old in before)
        merit = 4 * mended + 2 * _gain(before, scores) + 3 - child.cost
        if merit > self._lead_merit:
            self._found.lead, self._lead_merit = child, merit


def _batches(edits: Iterator[Ranked], size: int) -> Iterator[list[Ranked]]:
    """Runs of edits that rank about alike."""
    batch: list[Ranked] = []
    for ranked in edits:
        if batch and (len(batch) == size or ranked[0] > batch[0][0] + _RANKS_ALIKE):
            yield batch
            batch = []
        batch.append(ranked)
    if batch:
        yield batch


def _move(edit: Edit, listing: Listing, before: Profile, scores: list[float]) -> Move:
    mended = frozenset(index for index in before.failing if scores[index] == 1)
    helps = any(old + 0.05 < new < 1 for old, new in zip(before.scores, scores, strict=True))
    return Move(edit, listing, mended, helps)


def _gain(before: list[float], after: list[float]) -> float:
    """The share of the way to passing that was covered."""
    return (sum(after) - sum(before)) / (len(before) - sum(before))
