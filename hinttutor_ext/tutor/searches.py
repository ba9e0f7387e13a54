"""Runs the searches of failing exercises in the background, one at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from time import monotonic
from typing import Protocol

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.runner.client import Job, Runner
from hinttutor_ext.runner.copies import release
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.records import Work

_BACKSTOP_SECONDS = 60
"""A job has its own, much shorter, clock. This one only covers a worker that never answers."""


class Searcher(Protocol):
    """It is given one job at a time."""

    def start_search(self, work: Work) -> Job[Diagnosis]: ...

    def start_proof(self, work: Work, program: str) -> Job[Diagnosis]: ...

    def close(self) -> None: ...


class OwnWorker:
    """Imports on first use, on the search's thread, so that the student's cell does not wait for it."""

    def __init__(self) -> None:
        self._runner = Runner()

    def start_search(self, work: Work) -> Job[Diagnosis]:
        from hinttutor_ext.diagnosis.entry import start_search

        return start_search(self._runner, work.submission, work.folder)

    def start_proof(self, work: Work, program: str) -> Job[Diagnosis]:
        from hinttutor_ext.diagnosis.entry import start_proof

        return start_proof(self._runner, work.submission, program, work.folder)

    def close(self) -> None:
        self._runner.close()


class BackgroundSearch:
    def __init__(self, run: Ran, work: Work) -> None:
        self.run, self.work = run, work
        self.is_cancelled = False
        self.job: Job[Diagnosis] | None = None
        self.found: Diagnosis | None = None
        self._ended = Event()
        self._fault: Exception | None = None

    def wait(self) -> Diagnosis | None:
        """None if the search was cancelled."""
        self.join()
        if self._fault:
            raise self._fault
        return self.found

    def join(self) -> None:
        self._ended.wait()

    def end(self, fault: Exception | None = None) -> None:
        self._fault = fault
        self.is_cancelled |= fault is not None  # So that running the cell again makes a fresh start.
        self._ended.set()

    def cancel(self) -> None:
        self.is_cancelled = True
        if self.job:
            self.job.cancel()


class Searches:
    """A newer attempt cancels the search of its own exercise; another exercise's search waits its turn."""

    def __init__(self, searcher: Searcher, record: Callable[[Exercise, Ran, Diagnosis], object]) -> None:
        self._searcher, self._record = searcher, record
        self._turn = Lock()
        self._latest: dict[Exercise, BackgroundSearch] = {}

    def start(self, exercise: Exercise, run: Ran, work: Work) -> None:
        if earlier := self.of(exercise):
            if (earlier.run, earlier.work) == (run, work) and not earlier.is_cancelled:
                return
            earlier.cancel()
        search = self._latest[exercise] = BackgroundSearch(run, work)
        Thread(target=self._conduct, args=(exercise, search), name="hinttutor-search", daemon=True).start()

    def of(self, exercise: Exercise) -> BackgroundSearch | None:
        return self._latest.get(exercise)

    def wait_for_all(self) -> None:
        for search in list(self._latest.values()):
            search.join()

    def prove(self, work: Work, program: str, seconds: float) -> Diagnosis | None:
        """Try a fix that a model proposed. None if there is no verdict in time."""
        deadline = monotonic() + seconds
        if not self._turn.acquire(timeout=max(0, seconds)):
            return None
        try:
            job = self._searcher.start_proof(work, program)
            result = job.wait(max(0, deadline - monotonic()))
            job.cancel()
        finally:
            self._turn.release()
        return result if isinstance(result, Diagnosis) else None

    def close(self) -> None:
        for search in list(self._latest.values()):
            search.cancel()
        self.wait_for_all()
        self._searcher.close()

    def _conduct(self, exercise: Exercise, search: BackgroundSearch) -> None:
        try:
            with self._turn, _releasing(search.work):
                search.found = None if search.is_cancelled else self._diagnose(search)
        except Exception as fault:  # It is reported to whoever asks for the hint.
            search.end(fault)
            return
        if search.found:
            with suppress(Exception):  # The hint records it if this could not, and then reports any fault.
                self._record(exercise, search.run, search.found)
        search.end()

    def _diagnose(self, search: BackgroundSearch) -> Diagnosis | None:
        # Imported on this thread, so that the student's cell does not wait for the rules to load.
        from hinttutor_ext.diagnosis.entry import conclude

        search.job = self._searcher.start_search(search.work)
        result = None if search.is_cancelled else search.job.wait(_BACKSTOP_SECONDS)
        search.job.cancel()
        return None if search.is_cancelled else conclude(search.work.submission, result)


@contextmanager
def _releasing(work: Work) -> Iterator[None]:
    """The work is kept for its hints, which need none of its data."""
    try:
        yield
    finally:
        release(work.submission.variables)
