"""What goes into a tutor, and what comes out. Nothing here can hold a fix."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from hinttutor_ext.diagnosis.evidence.run import Run
from hinttutor_ext.diagnosis.records import Step
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.identity import Exercise, Origin
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.records import Mark, Question
from hinttutor_ext.tutor.events import Answered, Explained, Hinted, Ran, State, Stated


@dataclass(frozen=True)
class Rules:
    """What an instructor may set for each exercise."""

    struggle_minutes: float = 2
    highest_level: int = 4
    typos: Literal["explained", "gated"] = "explained"
    avoid: tuple[str, ...] = ()
    """Concepts that the course has not taught yet."""
    exam: bool = False

    @classmethod
    def of(cls, settings: Settings) -> "Rules":
        chosen = {rule.name: getattr(settings, rule.name) for rule in fields(cls)}
        return cls(**{name: value for name, value in chosen.items() if value is not None})


@dataclass(frozen=True, kw_only=True)
class Circumstances:
    """What a kernel says of a run, beside its code."""

    starter: str = ""
    """The code that the exercise begins with, which is no attempt."""
    origin: Origin = field(default_factory=Origin)
    is_watched: bool = False
    """The student did not ask for the tutor, so a run that changes nothing is not recorded."""
    deleted_tests: tuple[str, ...] = ()
    """The digests of test cells that failed, and that the notebook no longer has."""
    recipe: str | None = ""
    """Code that makes `submission.variables` again, for hidden checks. None if there is no such code."""
    revision: str = ""
    """That of the exercise's file."""


@dataclass(frozen=True)
class Work(Circumstances):
    """One run in the kernel. `submission.observed` says how it went."""

    submission: Submission
    folder: Path | None = None
    """Where the code ran, for the files that it reads."""


def circumstances_of(run: Circumstances) -> dict[str, Any]:
    return {one.name: getattr(run, one.name) for one in fields(Circumstances)}


@dataclass(frozen=True)
class GivenHint:
    """A hint, with what came of it."""

    hint: Hinted
    is_current: bool
    """Whether it is about the code as last run."""
    helpful: bool | None = None
    answer: Answered | None = None
    """The latest on the edge case. It is all that a kernel of the first release reads."""
    answers: tuple[Answered, ...] = ()

    @property
    def open_question(self) -> Question | None:
        return self.hint.question if self._awaits("question") else None

    @property
    def open_readings(self) -> tuple[str, ...]:
        return self.hint.readings if self._awaits("theory") else ()

    def _awaits(self, about: str) -> bool:
        return self.is_current and all(answer.about != about for answer in self.answers)


@dataclass(frozen=True)
class Referral:
    """What came of the student's latest "Ask a TA" on an exercise, if there was one."""

    is_waiting: bool = False
    reply: str = ""
    replied_by: str = ""


@dataclass(frozen=True)
class ExerciseStatus:
    """Where one exercise stands."""

    exercise: Exercise
    run: Ran | None = None
    attempts: int = 0
    level: int = 1
    """That of the next hint."""
    seconds_left: int = 0
    hints: tuple[GivenHint, ...] = ()
    is_climbing: bool = False
    """Whether the latest hint is about a bug that is still there."""
    held: str = ""
    """A hypothesis that came too early, and that the next request may use."""
    asks_why: bool = False
    explanation: Explained | None = None
    """The latest post-mortem of the bug that has just been fixed."""
    trace: tuple[Step, ...] = ()
    """What a kernel of the first release shows in place of `own_run`."""
    traced: str = ""
    """The call that `trace` follows."""
    trace_is_cut: bool = False
    stated: tuple[Check, ...] = ()
    """The checks that the student stated, for the kernel to run."""
    statements: tuple[Stated, ...] = ()
    """The same, as they were stated."""
    mark: Mark | None = None
    referral: Referral | None = None
    """None where there is no TA to ask."""
    exam: bool = False
    """Hints are off. Only the run is then filled in."""
    own_run: Run | None = None
    """The student's own run on the smallest failing input, once they have had a hint on this code."""

    @property
    def state(self) -> State:
        return self.run.verdict if self.run else "not_started"

    @property
    def is_doubted(self) -> bool:
        """Whether nothing fails, but the student doubts the result and a step of it looks like a slip."""
        return self.run is not None and self.run.is_doubted and self.run.state == "failing"

    @property
    def hint_in_view(self) -> GivenHint | None:
        is_stuck = self.run is not None and self.run.state == "failing" and not self.run.typo
        return self.hints[-1] if is_stuck and self.is_climbing else None

    @property
    def takes_edge_case(self) -> bool:
        """The reply to an answer asks on, so a level 4 hint may be answered more than once."""
        return bool(self.hint_in_view and self.hint_in_view.hint.level == 4)

    @property
    def takes_answer(self) -> bool:
        given = self.hint_in_view
        return self.takes_edge_case or bool(given and (given.open_question or given.open_readings))

    @property
    def follow_up(self) -> Question | None:
        return self.explanation.follow_up if self.explanation and self.asks_why else None

    @property
    def awaits_edge_case(self) -> bool:
        return self.takes_edge_case and not self.hints[-1].answer


@dataclass(frozen=True)
class PastBug:
    pattern: str
    exercise: str
    fixed_at: float
    thought: str
    """The last hypothesis on it. Like the next two, empty if there is none."""
    code: str
    """The student's own line that held it."""
    explanation: str
    is_explained: bool
    notebook: str = ""


@dataclass(frozen=True)
class WeakSpot:
    pattern: str
    title: str
    times: int
    explained: int
    still_open: int
    bugs: tuple[PastBug, ...] = ()
    """Those that are fixed, the latest first."""

    @property
    def tally(self) -> str:
        times = f"{self.times} time{'s' * (self.times != 1)}"
        still_open = f", {self.still_open} still open" if self.still_open else ""
        return f"{times}, explained {self.explained} of {self.times}{still_open}"
