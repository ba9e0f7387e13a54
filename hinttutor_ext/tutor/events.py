"""All that is stored. Field names and `KINDS` are the store's format: add to them, never change them."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import uuid4

from hinttutor_ext.diagnosis.records import Basis, Place
from hinttutor_ext.exercises.identity import Origin
from hinttutor_ext.exercises.outcome import CheckResult, NotRun, Raised
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hints.records import Mark, Question, Review, Score, Warmth

UNCLASSIFIED = "unclassified"

State = Literal["not_started", "failing", "passing", "unchecked"]


@dataclass(frozen=True, kw_only=True)
class Event:
    at: float
    """Seconds since 1970, by the tutor's clock."""
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass(frozen=True)
class Typo:
    line: int | None
    explanation: str


@dataclass(frozen=True)
class Unmet:
    """A failure in another cell, which has not been run since."""

    origin: Origin
    call: str


@dataclass(frozen=True, kw_only=True)
class Ran(Event):
    state: State
    version: str
    """Equal for runs of the same code, whatever its comments, spacing and checks."""
    cells: tuple[Cell, ...] = ()
    checks: int = 0
    failed: int = 0
    failures: tuple[CheckResult, ...] = ()
    """The first few of the checks that failed."""
    error: Raised | None = None
    typo: Typo | None = None
    """Set for a syntax error that was explained at once. No gate counts such a run."""
    origin: Origin = field(default_factory=Origin)
    not_run: tuple[NotRun, ...] = ()
    unmet: tuple[Unmet, ...] = ()
    revision: str = ""
    is_doubted: bool = False
    """Nothing fails, but the student thinks that the result is wrong. A slip, if found, makes it failing."""

    @property
    def verdict(self) -> State:
        """The exercise's state, which other cells have a say in."""
        return "failing" if self.unmet and self.state == "unchecked" else self.state


@dataclass(frozen=True, kw_only=True)
class Diagnosed(Event):
    run: str
    pattern: str
    basis: Basis | None = None
    place: Place | None = None
    moved_on: bool = False
    """The bug last hinted at is gone, and this is another."""


@dataclass(frozen=True, kw_only=True)
class Cleared(Event):
    """No slip was found in a run that the student doubted."""

    run: str


@dataclass(frozen=True, kw_only=True)
class Skipped(Event):
    """The student has passed over a post-mortem, or has taken back their doubt of a run."""

    run: str


@dataclass(frozen=True, kw_only=True)
class Held(Event):
    """A hypothesis that came before the struggle timer had run out."""

    hypothesis: str


@dataclass(frozen=True, kw_only=True)
class Hinted(Event):
    run: str
    level: int
    hypothesis: str
    text: str
    line: int | None = None
    source: Literal["template", "model"] = "template"
    warmth: Warmth | None = None
    drafts_refused: int = 0
    seconds: float = 0.0
    trouble: str | None = None
    """Why the hint is a template's although a model was asked."""
    mark: Mark | None = None
    question: Question | None = None
    readings: tuple[str, ...] = ()
    """What the hypothesis may mean, where the student is asked to choose."""


@dataclass(frozen=True, kw_only=True)
class Answered(Event):
    """The student's answer to something that a hint asked."""

    hint: str
    text: str
    reply: str
    about: Literal["case", "question", "theory"] = "case"
    """The edge case of level 4, the hint's question with an answer, or which reading was meant."""


@dataclass(frozen=True, kw_only=True)
class Rated(Event):
    hint: str
    helpful: bool


@dataclass(frozen=True, kw_only=True)
class Explained(Event):
    run: str
    """The last failing run before the fix."""
    text: str
    score: Score
    reply: str
    follow_up: Question | None = None
    """Asked where the text alone does not show that the student has understood."""
    answer: str = ""
    """To the follow-up of the event before, whose `text` this one repeats."""
    review: Review | None = None


@dataclass(frozen=True, kw_only=True)
class Stated(Event):
    """What the student says that a call should give, or print."""

    call: str
    """`it` for what the whole cell prints."""
    value: str
    is_printed: bool = False


@dataclass(frozen=True, kw_only=True)
class Withdrawn(Event):
    """The student has taken a stated check back."""

    call: str


KINDS: dict[str, type[Event]] = {
    "ran": Ran,
    "diagnosed": Diagnosed,
    "cleared": Cleared,
    "skipped": Skipped,
    "held": Held,
    "hinted": Hinted,
    "answered": Answered,
    "rated": Rated,
    "explained": Explained,
    "stated": Stated,
    "withdrawn": Withdrawn,
}
