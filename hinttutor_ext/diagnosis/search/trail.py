"""A version of the program together with the edits that led to it."""

from dataclasses import dataclass

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.edit import Edit

_TAKEN_ON_TRUST = 1.5
_FREEDOM_TO_COMBINE = 0.6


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
