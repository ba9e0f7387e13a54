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
