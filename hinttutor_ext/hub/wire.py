"""The JSON that passes between a kernel and the service. Either may be the older: only add fields."""

from dataclasses import astuple, dataclass
from typing import Any, TypeVar, get_args

import msgspec

from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.identity import MAX_HELPERS, AnswerCell, Assignment, Exercise
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.tutor.events import Event
from hinttutor_ext.tutor.records import Circumstances, ExerciseStatus
from hinttutor_ext.tutor.refusals import Refusal, Unavailable

URL_VARIABLE = "HINTTUTOR_URL"
REQUEST_HEADER = "Idempotency-Key"
MAX_REQUEST_BYTES = 2**20
MAX_CODE_CHARACTERS = 30_000
MAX_NAME_CHARACTERS = 500

Made = TypeVar("Made", bound=Event)


class Declined(Unavailable):
    """The service is well, and it is the request that will not do."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Identified(Exercise):
    """An older kernel reads this as the exercise alone."""

    assignment: Assignment | None = None
    """None where the service keeps no exercises for the course, so that the student's own files count."""


@dataclass(frozen=True)
class About:
    exercise: Exercise

    def __post_init__(self) -> None:
        check_names(self.exercise.course, self.exercise.notebook, self.exercise.name)
        if len(self.exercise.helpers) > MAX_HELPERS:
            raise ValueError(f"an exercise may have at most {MAX_HELPERS} helpers")


@dataclass(frozen=True)
class CellToIdentify(AnswerCell):
    def __post_init__(self) -> None:
        check_names(
            self.course, self.notebook, self.name or "", self.mark, self.subject, *astuple(self.origin)[:-1]
        )


@dataclass(frozen=True)
class InCourse:
    course: str


@dataclass(frozen=True)
class Look(About):
    wait: bool = False


@dataclass(frozen=True)
class Said(About):
    text: str


@dataclass(frozen=True)
class Explanation(Said):
    failure: str = ""
    runs: Comparison | None = None
    """Of that failure and of its fix, from the student's own worker, which alone has their files."""


@dataclass(frozen=True)
class Rating(About):
    helpful: bool


@dataclass(frozen=True)
class Run(About, Circumstances):
    submission: Submission
    is_live: bool = False
    """The code needs the notebook's variables or files."""


class Received(msgspec.Struct, frozen=True, rename={"status": "standing"}):
    status: ExerciseStatus
    wants_report: bool
    """The student's own worker is to search, and send a `Report`."""


@dataclass(frozen=True)
class Report(About):
    run: str
    diagnosis: Diagnosis


@dataclass(frozen=True)
class Result:
    """An event or a refusal, with the name of its class."""

    kind: str
    fields: dict[str, Any]

    @classmethod
    def of(cls, result: Event | Refusal) -> "Result":
        return cls(type(result).__name__, msgspec.to_builtins(result))

    def unpack(self, event: type[Made]) -> Made | Refusal:
        kinds = {kind.__name__: kind for kind in (event, *get_args(Refusal))}
        if self.kind not in kinds:
            raise Unavailable("The service is newer than this kernel's hinttutor-ext. Upgrade it.")
        result: Made | Refusal = msgspec.convert(self.fields, kinds[self.kind])
        return result


def check_names(*names: str) -> None:
    if max(map(len, names)) > MAX_NAME_CHARACTERS:
        raise ValueError(f"a name may have at most {MAX_NAME_CHARACTERS} characters")


def check_size(submission: Submission) -> None:
    if not submission.cells:
        raise Declined(400, "There is no code to look at.")
    # A cell's last line end is not the student's.
    if (
        sum(len(cell.source.removesuffix("\n")) for cell in submission.cells if cell.is_run)
        > MAX_CODE_CHARACTERS
    ):
        raise Declined(
            413, f"The service takes at most {MAX_CODE_CHARACTERS:,} characters of code at a time."
        )
