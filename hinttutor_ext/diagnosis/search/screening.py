"""Runs a candidate as little as it takes to learn whether it is any better than its parent."""

from typing import NamedTuple

from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.search.reach import Reach
from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile, blank_lines_reached, score
from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.diagnosis.trials.quick_runs import Codes, QuickRuns, Scorer
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.trials.verdict import Verdict

_BATCH_SIZE = 32
_FOCUS_SIZE = 3
_LIKELY = 2.6
"""An edit that costs no more gets more steps from the start."""
_MIN_STEPS = 1_500
_PATIENCE = 20
"""How many times more steps a candidate gets once it has shown promise."""
_MAX_STEPS = 1_500_000
_MIN_SECONDS = 0.05


class Screened(NamedTuple):
    scores: list[float] | None
    """For every test; None where the candidate did no better on the first few."""
    behaves_anew: bool = False


NO_BETTER, _ONLY_DIFFERENT = Screened(None), Screened(None, behaves_anew=True)


class Screen:
    def __init__(self, harness: Harness, version: Version, profile: Profile) -> None:
        self._harness, self._tests, self._parent = harness, version.tests, version.program
        self._focus = [
            (index, profile.scores[index], _usual_limit(profile.verdicts[index]))
            for index in _focus(version, profile)
        ]
        finished = [verdict.steps for verdict in profile.verdicts if not verdict.was_stopped]
        self.patient_limit = min(_PATIENCE * max([_MIN_STEPS, *finished]), _MAX_STEPS)
        self.seconds = _MIN_SECONDS + 5 * profile.seconds
        self._quick = QuickRuns.of(harness, version, profile)
        self._scores, self._reach = profile.scores, Reach(version.listing, profile)

    @property
    def batch_size(self) -> int:
        """How many candidates may be tried between two looks at the budget."""
        return _BATCH_SIZE if self._quick else 1

    def __call__(self, batch: list[tuple[Edit, Program]]) -> list[Screened]:
        """Screen the programs that these edits make of the parent."""
        if not (runs := self._quick):
            return [self._in_a_session(*candidate) for candidate in batch]
        # All are compiled before any runs: to do one kind of work many times in a row is a quarter quicker.
        codes = [runs.compiled(program) if self._can_tell(edit) else None for edit, program in batch]
        return [
            self._quickly(runs, edit, own) if runs.suits(program) else self._in_a_session(edit, program)
            for (edit, program), own in zip(batch, codes, strict=True)
        ]

    def _can_tell(self, edit: Edit) -> bool:
        return not all(self._reach.misses(index, edit.patches) for index, _, _ in self._focus)

    def _in_a_session(self, edit: Edit, program: Program) -> Screened:
        def run(session: Session) -> Screened:
            return self._judge(edit, lambda index, limit: score(session.run(self._tests[index], limit)))

        return self._harness.trial(program, run, self.seconds, screened_from=self._parent) or NO_BETTER

    def _quickly(self, runs: QuickRuns, edit: Edit, codes: Codes | None) -> Screened:
        def run(scorer: Scorer) -> Screened:
            def scored(index: int, limit: int) -> float:
                return (
                    self._scores[index] if self._reach.misses(index, edit.patches) else scorer(index, limit)
                )

            return self._judge(edit, scored)

        return (codes and runs.trial(codes, run, self.seconds)) or NO_BETTER

    def _judge(self, edit: Edit, scorer: Scorer) -> Screened:
        behaves_anew, least_steps = False, self.patient_limit // 2 if edit.cost <= _LIKELY else 0
        for index, before, limit in self._focus:
            self._harness.charge(work.TEST)
            value = scorer(index, max(limit, least_steps))
            if value > before + 1e-9:
                return Screened(self._all_scores(scorer, {index: value}))
            if value < 0.1 <= before or value == 0:
                return NO_BETTER  # It crashes, or never ends.
            behaves_anew |= value != before
        return _ONLY_DIFFERENT if behaves_anew else NO_BETTER

    def _all_scores(self, scorer: Scorer, known: dict[int, float]) -> list[float]:
        """A test that has just run is not run again: it may have written to a file."""
        scores: list[float] = []
        for index in range(len(self._tests)):
            is_flawless = min(scores[-3:], default=1) == 1
            limit = self.patient_limit // (1 if is_flawless else _PATIENCE // 2)
            scores.append(known[index] if index in known else scorer(index, limit))
        self._harness.charge(work.TEST * len(scores))
        return scores


def _usual_limit(before: Verdict) -> int:
    return _MIN_STEPS + (0 if before.was_stopped else 4 * before.steps)


def _focus(version: Version, profile: Profile) -> list[int]:
    """A few quick failing tests, as different from one another as they come."""
    by_kind: dict[tuple[object, ...], int] = {}
    into_blanks = blank_lines_reached(version.listing, profile)
    telling = [index for index in profile.failing if index not in into_blanks] or profile.failing
    quickest = sorted(telling, key=lambda index: profile.verdicts[index].steps)
    for index in quickest:
        path = frozenset(profile.coverage[index] - version.lines.of_checks)
        by_kind.setdefault((profile.errors[index], path), index)
    return sorted(list(dict.fromkeys([*by_kind.values(), *quickest[:2]]))[:_FOCUS_SIZE])
