"""Runs one candidate as little as it takes to learn whether it is any better than its parent."""

from functools import partial
from typing import NamedTuple

from hinttutor_ext.diagnosis.trials import work
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.profile import Profile, blank_lines_reached, score
from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.diagnosis.trials.session import Session

_FOCUS_SIZE = 3
_MIN_STEPS = 1_500
_PATIENCE = 20
"""How many times more steps a candidate gets once it has shown promise."""
_MAX_STEPS = 1_500_000
_MIN_SECONDS = 0.05


class Screened(NamedTuple):
    scores: list[float] | None
    """For every test; None where the candidate did no better on the first few."""
    behaves_anew: bool = False


class Screen:
    def __init__(self, harness: Harness, version: Version, profile: Profile) -> None:
        self._harness, self._tests, self._profile = harness, version.tests, profile
        self._parent = version.program
        self._focus = _focus(version, profile)
        finished = [verdict.steps for verdict in profile.verdicts if not verdict.was_stopped]
        self.patient_limit = min(_PATIENCE * max([_MIN_STEPS, *finished]), _MAX_STEPS)
        self.seconds = _MIN_SECONDS + 5 * profile.seconds

    def __call__(self, program: Program, is_likely: bool) -> Screened:
        run = partial(self._run, is_likely=is_likely)
        result = self._harness.trial(program, run, self.seconds, screened_from=self._parent)
        return result or Screened(None)

    def _run(self, session: Session, is_likely: bool) -> Screened:
        behaves_anew = False
        for index in self._focus:
            before = self._profile.verdicts[index]
            limit = _MIN_STEPS + (0 if before.was_stopped else 4 * before.steps)
            value = self._score(session, index, max(limit, self.patient_limit // 2) if is_likely else limit)
            if value > self._profile.scores[index] + 1e-9:
                return Screened(self._all_scores(session))
            if value < 0.1 <= self._profile.scores[index] or value == 0:
                return Screened(None)  # It crashes, or never ends.
            behaves_anew |= value != self._profile.scores[index]
        return Screened(None, behaves_anew)

    def _all_scores(self, session: Session) -> list[float]:
        scores: list[float] = []
        for index in range(len(self._tests)):
            is_flawless = all(value == 1 for value in scores[-3:])
            limit = self.patient_limit // (1 if is_flawless else _PATIENCE // 2)
            scores.append(self._score(session, index, limit))
        return scores

    def _score(self, session: Session, index: int, limit: int) -> float:
        self._harness.charge(work.TEST)
        return score(session.run(self._tests[index], limit))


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
