"""Runs the searches of failing exercises in the background, one at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread, Timer
from time import monotonic
from typing import Protocol

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.runner.client import Job, Runner
from hinttutor_ext.runner.copies import release
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.records import Work

PATIENCE_SECONDS = 6.0
"""How long a hint waits for a search, before it makes do with the best so far."""


class Searcher(Protocol):
    """It is given one job at a time."""

    @property
    def patience(self) -> float:
        """The seconds that a hint waits for a job before it hurries it."""

    def start_search(self, work: Work) -> Job[Diagnosis]: ...

    def start_proof(self, work: Work, program: str) -> Job[Diagnosis]: ...

    def close(self) -> None: ...


class OwnWorker:
    """Imports on first use, on the search's thread, so that the student's cell does not wait for it."""

    @property
    def patience(self) -> float:
        return PATIENCE_SECONDS

    def __init__(self, hurry_after: float | None = None) -> None:
        """`hurry_after` is for results that go to someone who waits only so many seconds."""
        self._runner, self._hurry_after = Runner(), hurry_after

    def start_search(self, work: Work) -> Job[Diagnosis]:
        from hinttutor_ext.diagnosis.entry import start_search

        job = start_search(self._runner, work.submission, work.folder)
        if self._hurry_after is not None:
            timer = Timer(self._hurry_after, job.hurry)
            timer.start()
            job.add_done_callback(lambda _: timer.cancel())
        return job

    def start_proof(self, work: Work, program: str) -> Job[Diagnosis]:
        from hinttutor_ext.diagnosis.entry import start_proof

        return start_proof(self._runner, work.submission, program, work.folder)

    def close(self) -> None:
        self._runner.close()


class BackgroundSearch:
    def __init__(self, run: Ran, work: Work, patience: float, on_impatience: Callable[[], None]) -> None:
        self.run, self.work, self._patience = run, work, patience
        self.is_cancelled = self.is_hurried = False
        self.job: Job[Diagnosis] | None = None
        self.found: Diagnosis | None = None
        self.is_over = Event()
        """A search that was cut short for a hint goes on afterwards, and may change `found`."""
        self._on_impatience = on_impatience
        self._has_answered = Event()
        self._fault: Exception | None = None

    def wait(self) -> Diagnosis | None:
        """None if the search was cancelled."""
        self.join()
        if self._fault:
            raise self._fault
        return self.found

    def join(self) -> None:
        """Wait for its result, or after a while for the best that it has."""
        if not self._has_answered.wait(self._patience):
            self._on_impatience()
            self._has_answered.wait()

    def answer(self, fault: Exception | None = None) -> None:
        self._fault = fault
        self.is_cancelled |= fault is not None  # So that running the cell again makes a fresh start.
        self._has_answered.set()

    def hurry(self) -> None:
        self.is_hurried = True
        if self.job:
            self.job.hurry()

    def cancel(self) -> None:
        self.is_cancelled = True
        if self.job:
            self.job.cancel()


class Searches:
    """A newer attempt cancels the search of its own exercise; another exercise's search waits its turn."""

    def __init__(
        self,
        searcher: Searcher,
        record: Callable[[Exercise, Ran, Diagnosis], object],
        on_start: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_start` is called on each search's own thread, so the cell does not wait for it."""
        self._searcher, self._record, self._on_start = searcher, record, on_start
        self._turn = Lock()
        self._latest: dict[Exercise, BackgroundSearch] = {}

    def start(self, exercise: Exercise, run: Ran, work: Work) -> None:
        if earlier := self.of(exercise):
            if (earlier.run, earlier.work) == (run, work) and not earlier.is_cancelled:
                return
            earlier.cancel()
        search = self._latest[exercise] = BackgroundSearch(run, work, self._searcher.patience, self._hurry)
        Thread(target=self._conduct, args=(exercise, search), name="hinttutor-search", daemon=True).start()

    def of(self, exercise: Exercise) -> BackgroundSearch | None:
        return self._latest.get(exercise)

    def wait_for_all(self) -> None:
        for search in list(self._latest.values()):
            search.is_over.wait()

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

    def _hurry(self) -> None:
        """All of them, since the one that is awaited may stand behind the others."""
        for search in list(self._latest.values()):
            search.hurry()

    def _conduct(self, exercise: Exercise, search: BackgroundSearch) -> None:
        with suppress(Exception):  # The hint meets the same fault, and reports it.
            self._on_start()
        try:
            with _releasing(search.work):
                self._search(exercise, search)
                while _is_unfinished(search):
                    search.is_hurried = False
                    search.answer()
                    with suppress(Exception):  # What it has already found stands.
                        self._search(exercise, search)
            search.answer()
        except Exception as fault:  # It is reported to whoever asks for the hint.
            search.answer(fault)
        finally:
            search.is_over.set()

    def _search(self, exercise: Exercise, search: BackgroundSearch) -> None:
        # Imported on this thread, so that the student's cell does not wait for the rules to load.
        from hinttutor_ext.diagnosis.entry import conclude

        with self._turn:
            if search.is_cancelled:
                return
            job = search.job = self._searcher.start_search(search.work)
            if search.is_hurried:
                job.hurry()
            if search.is_cancelled:
                job.cancel()
            result = job.wait()
        is_no_better = search.found and (search.found.fix or not isinstance(result, Diagnosis))
        if not (search.is_cancelled or is_no_better):
            search.found = conclude(search.work.submission, result)
            with suppress(Exception):  # The hint records it if this could not, and then reports any fault.
                self._record(exercise, search.run, search.found)


def _is_unfinished(search: BackgroundSearch) -> bool:
    """Whether a hint cut it short before it had a fix. Searches repeat themselves, so it can start over."""
    was_cut_short = search.is_hurried and search.job is not None and search.job.was_cut_short
    return was_cut_short and not search.is_cancelled and search.found is not None and not search.found.fix


@contextmanager
def _releasing(work: Work) -> Iterator[None]:
    """The work is kept for its hints, which need none of its data."""
    try:
        yield
    finally:
        release(work.submission.variables)
