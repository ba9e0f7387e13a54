"""A version of the program together with the edits that led to it."""

from dataclasses import dataclass

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.edit import Edit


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

    @property
    def stretch(self) -> float:
        """That of its edits, and a little for the freedom to combine each with the next."""
        return sum(stretch_of(move.edit) + 0.6 * (move.edit.cost > 2) for move in self.moves)


def stretch_of(edit: Edit) -> float:
    """How much the checks must say before passing them shows that this edit is right, and not just lucky."""
    return max(edit.cost - 1.5, 0)
