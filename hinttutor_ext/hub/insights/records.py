"""What the figures need to know of one student's work on one exercise."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from msgspec import Struct

from hinttutor_ext.hints.records import Warmth

Part = TypeVar("Part")


ExerciseLabel = str
"""An exercise as a class knows it: its name, with its course where two courses use that name."""
CohortWork = dict[ExerciseLabel, dict[str, Part]]
"""By exercise, then by student."""


class _Record(Struct, frozen=True, array_like=True, gc=False):
    """A page decodes these by the hundred thousand. As dataclasses they would keep the collector busy."""


class PatternCount(_Record, frozen=True):
    pattern: str
    times: int
    was_explained: bool


class Progress(_Record, frozen=True):
    started_at: float
    active_at: float
    is_failing: bool = False
    solved_at_level: int | None = None
    """The highest hint before the first success, 0 with no hint, and None if there has been no success."""
    fixed_a_bug: bool = False
    explained_a_bug: bool = False
    bugs: tuple[PatternCount, ...] = ()


class HintFacts(_Record, frozen=True):
    at: float
    on_track: bool | None = None
    """Whether the tutor saw the hypothesis to be, at least partly. None where it had no proof to judge by."""
    model_seconds: float | None = None
    """None where no model was asked."""
    fell_back: bool = False
    drafts_refused: int = 0
    helpful: bool | None = None


class Belief(_Record, frozen=True):
    text: str
    terms: tuple[str, ...]
    warmth: Warmth | None = None


@dataclass(frozen=True)
class Column(Generic[Part]):
    """Each page decodes only the part of the summaries that it shows."""

    name: str
    holds: type[Part]


PROGRESS = Column("progress", Progress)
HINTS = Column("hints", list[HintFacts])
BELIEFS = Column("beliefs", list[Belief])
