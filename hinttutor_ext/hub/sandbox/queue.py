"""Shares the cores among a class. Under load, searches get shorter, and then give way to rules."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Semaphore, Thread
from typing import TypeVar

from hinttutor_ext.diagnosis.records import SURE, Diagnosis
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.hub.health import Health
from hinttutor_ext.hub.sandbox import tasks
from hinttutor_ext.hub.sandbox.tasks import KeyedSubmission
from hinttutor_ext.instructor.executors import Cores
from hinttutor_ext.runner.client import Failure, Job
from hinttutor_ext.tutor.refusals import Unavailable

Result = TypeVar("Result")
Search = Callable[[], Diagnosis | Failure]

FULL_SEARCH_SECONDS = 8.0
SHORTEST_SEARCH_SECONDS = 0.2
SEARCH_WAIT_SECONDS = 6.0
"""A student takes longer than this and a short search to write a hypothesis, and so waits for neither."""
SEARCHES_PER_CORE = 20
CHECK_WAIT_SECONDS = 20.0
_TASK_SECONDS = 60
"""Jobs have a shorter clock of their own. This one covers a cluster that has lost all its workers."""
_SHED = Failure("the service is busy")

_log = logging.getLogger(__name__)


class Sandbox:
    def __init__(self, cores: Cores, health: Health, store: Path) -> None:
        self._cores, self._health = cores, health
        # A cell waits for its checks, so they do not queue behind the searches.
        self._search_turns, self._check_turns = Semaphore(cores.count), Semaphore(cores.count)
        health.slots = cores.count
        health.sandbox_trouble = cores.executor.submit(tasks.find_trouble, store).result()

    @property
    def works(self) -> bool:
        return self._health.sandbox_trouble is None

    def start_search(self, case: KeyedSubmission) -> Job[Diagnosis]:
        return self._start(lambda: partial(tasks.find_fix, case, self._budget()))

    def start_proof(self, case: KeyedSubmission, program: str) -> Job[Diagnosis]:
        return self._start(lambda: partial(tasks.try_fix, case, program))

    def run_checks(self, case: KeyedSubmission) -> Outcome:
        return self._check(partial(tasks.run_checks, case))

    def passes_hidden_checks(self, case: KeyedSubmission) -> bool | None:
        return self._check(partial(tasks.passes_hidden_checks, case))

    def _budget(self) -> float:
        """Each core's worth of searches in the queue quarters it."""
        waiting = max(0, self._health.searches - self._cores.count)
        return max(SHORTEST_SEARCH_SECONDS, FULL_SEARCH_SECONDS * 0.25 ** (waiting / self._cores.count))

    def _start(self, make_task: Callable[[], Search]) -> Job[Diagnosis]:
        job: Job[Diagnosis] = Job()
        if self._health.searches >= SEARCHES_PER_CORE * self._cores.count:
            self._finish(job, _SHED)
        else:
            Thread(target=self._take_turn, args=(job, make_task), daemon=True).start()
        return job

    def _take_turn(self, job: Job[Diagnosis], make_task: Callable[[], Search]) -> None:
        with self._health.counting("searches"):
            if not self._search_turns.acquire(timeout=SEARCH_WAIT_SECONDS):
                self._finish(job, _SHED)
                return
            if not job.done():  # A newer attempt may have cancelled it.
                self._finish(job, self._run(make_task()))
            self._search_turns.release()

    def _finish(self, job: Job[Diagnosis], result: Diagnosis | Failure) -> None:
        if isinstance(result, Diagnosis):
            self._health.count("proven" if result.basis in SURE else "unproven")
        else:
            self._health.count("shed" if result is _SHED else "failed")
        job.finish(result)

    def _check(self, task: Callable[[], Result | Failure]) -> Result:
        if not self.works:
            raise Unavailable(
                f"The service runs no code, as it has no sandbox: {self._health.sandbox_trouble}."
            )
        if not self._check_turns.acquire(timeout=CHECK_WAIT_SECONDS):
            raise Unavailable(
                "The service is too busy to run this exercise's checks. Run the cell again soon."
            )
        result = self._run(task)
        self._check_turns.release()
        if isinstance(result, Failure):
            raise Unavailable("The service could not finish this exercise's checks. Run the cell again.")
        return result

    def _run(self, task: Callable[[], Result | Failure]) -> Result | Failure:
        try:
            future = self._cores.executor.submit(task)
            try:
                return future.result(_TASK_SECONDS)
            finally:
                future.cancel()
        except Exception as error:
            _log.warning("A task failed with %s", type(error).__name__)  # Its message could quote a fix.
            return Failure("the task failed")
