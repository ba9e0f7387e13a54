"""How a job runs student code: in trials, each with a time limit and the student's files restored."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from hinttutor_ext.exercises.readings import Stopped
from hinttutor_ext.runner.ledger import Ledger

Result = TypeVar("Result")


class Trials(Protocol):
    """A job must make the same calls to `run`, in the same order, each time that it is started."""

    def run(self, run: Callable[[], Result], seconds: float) -> Result:
        """Call `run`, which executes student code, with the files as the student left them.

        Past `seconds` of processor time, or of sleep, `Stopped` is raised inside it. If it ignores that, or
        takes the process down, the job starts over in a new process, where this call only raises `Stopped`.
        """

    def out_of_time(self) -> bool:
        """Whether the job should now return the best that it has, being hurried or nearly out of time."""


class TimedTrials:
    def __init__(self, ledger: Ledger, skipped: frozenset[int], restore_files: Callable[[], None]) -> None:
        self._ledger = ledger
        self._skipped = skipped
        self._restore_files = restore_files
        self._count = 0

    def run(self, run: Callable[[], Result], seconds: float) -> Result:
        self._count += 1
        if self._count in self._skipped:
            raise Stopped
        self._restore_files()
        self._ledger.seconds = seconds
        try:
            self._ledger.trial = self._count
            return run()
        finally:
            self._ledger.trial = 0

    def out_of_time(self) -> bool:
        return self._ledger.out_of_time
