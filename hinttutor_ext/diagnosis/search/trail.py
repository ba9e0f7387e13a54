"""A version of the program with the edits that led to it, and how many edits the checks can vouch for."""

from dataclasses import dataclass

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.readings import UNSET, Reading

_TAKEN_ON_TRUST = 1.5
_FREEDOM_TO_COMBINE = 0.6

_WITHOUT_CHECKS = 1.2
_BASE = 2.0
_MOST = 6.5
"""Beyond this a fix is a rewrite, however many checks it passes."""


@dataclass(frozen=True, eq=False)
class Move:
    edit: Edit
    listing: Listing
    """The version that the edit was made to."""
    mended: frozenset[int]
    """The tests that it made pass."""
    helps_others: bool
    """Whether it also brought nearer a test that still fails."""


@dataclass(frozen=True)
class Trail:
    text: str
    moves: tuple[Move, ...] = ()
    cost: float = 0.0

    def dearest_edit(self, strength: float) -> float:
        """The most that a further edit may cost, if to pass checks of this strength is more than luck."""
        costs = [move.edit.cost for move in self.moves]
        used = sum(max(cost - _TAKEN_ON_TRUST, 0) + _FREEDOM_TO_COMBINE * (cost > 2) for cost in costs)
        return _TAKEN_ON_TRUST + strength - used if used <= strength else 0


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
