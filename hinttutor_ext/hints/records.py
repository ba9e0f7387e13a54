"""What is asked of the hints, and what comes back."""

from dataclasses import dataclass
from typing import Literal

from hinttutor_ext.diagnosis.records import DataEvidence, Diagnosis
from hinttutor_ext.exercises.submission import Submission

LINE_LEVEL = 2
CLASS_LEVEL = 3
"""The levels from which a hint may name the line, and the class of bug."""
EDGE_CASE_LEVEL = 4

Warmth = Literal["warm", "partly", "cold"]
Score = Literal["explained", "partly", "not_yet", "unscored"]
Form = Literal["value", "count", "items", "names", "shape", "truth", "line", "kind", "contents"]
"""What sort of answer a question takes."""


@dataclass(frozen=True)
class Question:
    """One concrete question about the student's own run, with what that run shows. Nothing is of a fix."""

    key: str
    """The same for the same question, however it is worded."""
    text: str
    form: Form
    answer: str
    fact: str
    """The answer as a clause, such as "`big` is `0` after the first pass"."""


@dataclass(frozen=True)
class HintRequest:
    submission: Submission
    diagnosis: Diagnosis
    level: int
    hypothesis: str = ""
    """What the student typed: their theory of the bug, or their answer to a level 4 hint."""
    earlier: tuple[str, ...] = ()
    """The texts of the hints and replies already given on this exercise, oldest first."""
    avoid: tuple[str, ...] = ()
    """Concepts that the course has not taught yet."""
    pointed: int | None = None
    """The line of `Submission.code` that the student has pointed at."""


@dataclass(frozen=True)
class Mark:
    """The lines that a hint has told the student about, for an editor to shade."""

    source: str
    """Their cell, which a front end finds by this text."""
    kind: Literal["region", "line"]
    first: int
    last: int
    expression: str | None = None


@dataclass(frozen=True)
class Hint:
    text: str
    level: int
    line: int | None = None
    """In the cell that holds the bug. A first hint has none, unless it explains a syntax error."""
    source: Literal["template", "model"] = "template"
    warmth: Warmth | None = None
    """How near the hypothesis came, where a sure diagnosis can tell."""
    drafts_refused: int = 0
    seconds: float = 0.0
    mark: Mark | None = None
    question: Question | None = None
    readings: tuple[str, ...] = ()
    """What the hypothesis may mean, where it can be read in more than one way."""


@dataclass(frozen=True)
class Review:
    """What a student is shown of a bug once they have fixed it, and have said why it happened."""

    changes: tuple[tuple[str, str, str], ...] = ()
    """Each place that they changed, with its code before and after."""
    call: str = ""
    steps: tuple[tuple[str, str], ...] = ()
    """The old run beside the new one, from where they part."""
    cause: str = ""


@dataclass(frozen=True)
class ScoredReply:
    score: Score
    reply: str


def data_of(diagnosis: Diagnosis) -> DataEvidence:
    """What a hint may tell of the data: nothing from a run on a hidden check's input."""
    data, check = diagnosis.evidence.data, diagnosis.evidence.check
    return data if data and not (check and check.hidden) else DataEvidence()
