"""How one test went, and a set of them as an `Outcome`."""

from dataclasses import dataclass, field

from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.program import STUDENT_FILE
from hinttutor_ext.exercises.outcome import Outcome, Raised
from hinttutor_ext.exercises.readings import Reading, Stopped, describe_error


@dataclass(slots=True)
class Verdict:
    readings: list[Reading] = field(default_factory=list)
    crash: BaseException | None = None
    """Raised by the program itself, before the check could start."""
    steps: int = 0

    @property
    def failed_reading(self) -> Reading | None:
        for reading in self.readings:
            if reading.failure is not None:
                return reading
        return None

    @property
    def passed(self) -> bool:
        return self.crash is None and self.failed_reading is None

    @property
    def exception(self) -> BaseException | None:
        """What kept the check from getting a value, if anything did."""
        reading = self.failed_reading
        if reading is None or isinstance(reading.failure, AssertionError):
            return self.crash
        return reading.failure

    @property
    def was_stopped(self) -> bool:
        return isinstance(self.exception, Stopped)


class StudentLines:
    """A `LineFinder` that passes over the lines of the cell's own checks."""

    def __init__(self, check_lines: set[int]) -> None:
        self.of_checks = check_lines

    def __call__(self, filename: str, line: int) -> int | None:
        return line if filename == STUDENT_FILE and line not in self.of_checks else None

    def raised(self, verdict: Verdict) -> Raised | None:
        return None if verdict.exception is None else describe_error(verdict.exception, self)


def summarise(tests: list[Test], verdicts: list[Verdict], lines: StudentLines) -> Outcome:
    results = [
        reading.result(lines, hidden=test.is_hidden)
        for test, verdict in zip(tests, verdicts, strict=True)
        for reading in verdict.readings
    ]
    crashes = [(test.is_hidden, v.crash) for test, v in zip(tests, verdicts, strict=True) if v.crash]
    if not crashes:
        return Outcome(tuple(results))
    is_hidden, crash = min(crashes, key=lambda pair: pair[0])
    error = describe_error(crash, lines)
    # The message of an error can quote the hidden input that caused it.
    return Outcome(tuple(results), Raised(error.kind, "", error.line) if is_hidden else error)
