"""What an audit finds. It quotes the reference, so it is for instructors only."""

from dataclasses import dataclass
from typing import Literal

from hinttutor_ext.exercises.outcome import Outcome


@dataclass(frozen=True)
class PlantedBug:
    pattern: str
    line: int
    """In the exercise's own reference."""
    change: str
    """In words, such as "`<` for `<=`"."""
    source: str
    """That reference with the bug in it."""
    caught_by: Literal["visible", "hidden"] | None = None
    witness: str | None = None
    """For a bug that no check catches, a check that would, if one was found."""


@dataclass(frozen=True)
class Audit:
    reference: Outcome
    bugs: tuple[PlantedBug, ...] = ()
    is_cut_short: bool = False
