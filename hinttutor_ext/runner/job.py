"""The caller's handle on a job."""

from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Failure:
    """Why a job has no result."""

    reason: str


CANCELLED = Failure("the job was cancelled")
LATE = Failure("the job ran out of time")
NO_ROOM = Failure("there is too little memory left")


class Job(Generic[Result]):
    """Any thread may use it. The first outcome stands: cancelling a finished job changes nothing."""

    def __init__(self) -> None:
        self._outcome: Future[Result | Failure] = Future()
        self._hurry: Future[None] = Future()
        self.was_cut_short = False
        """Whether it heeded `hurry`, and so might have found more."""

    def wait(self, timeout: float | None = None) -> Result | Failure | None:
        """None if the job is still running after `timeout` seconds."""
        try:
            return self._outcome.result(timeout)
        except TimeoutError:
            return None

    def done(self) -> bool:
        return self._outcome.done()

    def cancel(self) -> None:
        self.finish(CANCELLED)

    def hurry(self) -> None:
        """Ask it to finish soon, with the best that it has."""
        with suppress(InvalidStateError):
            self._hurry.set_result(None)

    def add_hurry_callback(self, callback: Callable[[], object]) -> None:
        self._hurry.add_done_callback(lambda _: callback())

    def finish(self, outcome: Result | Failure) -> None:
        with suppress(InvalidStateError):
            self._outcome.set_result(outcome)

    def add_done_callback(self, callback: Callable[["Job[Result]"], object]) -> None:
        """Call it with this job, on the thread that ends the job, or at once if the job has ended."""
        self._outcome.add_done_callback(lambda _: callback(self))
