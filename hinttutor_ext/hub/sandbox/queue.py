"""Shares the cores among a class. Under load, searches get shorter, and then give way to rules."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event, Semaphore, Thread, Timer
from typing import TypeVar

from hinttutor_ext.diagnosis.records import SURE, Diagnosis
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.hub.health import Health
from hinttutor_ext.hub.sandbox import tasks
from hinttutor_ext.hub.sandbox.backlog import Backlog, Search
from hinttutor_ext.hub.sandbox.tasks import KeyedSubmission
from hinttutor_ext.instructor.executors import Cores, close_runners, open_cores
from hinttutor_ext.runner.client import Failure, Job
from hinttutor_ext.tutor.refusals import Unavailable

Result = TypeVar("Result")

SEARCH_WAIT_SECONDS, BUSY_WAIT_SECONDS = 6.0, 0.4
"""How long a hint waits for its search to start; and on a busy service, for a running one to end."""
_BUSY_BELOW_SECONDS = 2.0
CHECK_WAIT_SECONDS = 20.0
_TASK_SECONDS = 60
"""Jobs have a shorter clock of their own. This one covers a cluster that has lost all its workers."""
_CLUSTER_PATIENCE_SECONDS = 5
_RETRY_SECONDS = 5
_SHED = Failure("the service is busy")

_log = logging.getLogger(__name__)


class Sandbox:
    """Until its Dask cluster answers it runs nothing, as where the system cannot confine code."""

    def __init__(self, scheduler: str, health: Health, store: Path) -> None:
        self._health = health
        self._has_tried, self._is_closed = Event(), Event()
        self._backlog = Backlog(1)
        health.sandbox_trouble = f"it has not yet reached a Dask scheduler with workers at {scheduler}"
        self._keeper = Thread(target=self._keep_cores, args=(scheduler, store), daemon=True)
        self._keeper.start()
        self._has_tried.wait(_CLUSTER_PATIENCE_SECONDS if scheduler else None)

    @property
    def works(self) -> bool:
        return self._health.sandbox_trouble is None

    def start_search(self, case: KeyedSubmission) -> Job[Diagnosis]:
        return self._start(lambda seconds: self._run(partial(tasks.find_fix, case, seconds)))

    def start_proof(self, case: KeyedSubmission, program: str) -> Job[Diagnosis]:
        return self._start(lambda _: self._run(partial(tasks.try_fix, case, program)))

    def run_checks(self, case: KeyedSubmission) -> Outcome:
        return self._check(partial(tasks.run_checks, case))

    def printed_by(self, case: KeyedSubmission) -> str:
        return self._check(partial(tasks.printed_by, case))

    def passes_hidden_checks(self, case: KeyedSubmission) -> bool | None:
        return self._check(partial(tasks.passes_hidden_checks, case))

    def close(self) -> None:
        self._is_closed.set()
        for search in self._backlog.close():
            search.job.cancel()
        self._keeper.join(_CLUSTER_PATIENCE_SECONDS)
        close_runners("sealed", "secret")

    def _keep_cores(self, scheduler: str, store: Path) -> None:
        """Hold the cores until the sandbox is closed. A cluster that is not there is tried again."""
        while not self._is_closed.is_set():
            try:
                with open_cores(scheduler, threads_per_core=2) as cores:
                    self._use(cores, cores.executor.submit(tasks.find_trouble, store).result())
                    self._is_closed.wait()
            except Exception as error:
                cause = str(error) if isinstance(error, Unavailable) else f"its first task raised {error!r}"
                self._report(cause.removesuffix("."))
                self._is_closed.wait(_RETRY_SECONDS)

    def _use(self, cores: Cores, trouble: str | None) -> None:
        # A cell waits for its checks, so they do not queue behind the searches.
        self._cores, self._check_turns = cores, Semaphore(cores.count)
        self._backlog, self._health.slots = Backlog(cores.count), cores.count
        for _ in range(cores.count):
            Thread(target=self._work_off, args=(self._backlog,), name="hinttutor-core", daemon=True).start()
        self._report(trouble)

    def _report(self, trouble: str | None) -> None:
        if trouble and trouble != self._health.sandbox_trouble:
            _log.warning("The service runs no code, as it has no sandbox: %s.", trouble)
        self._health.sandbox_trouble = trouble
        self._has_tried.set()

    def _start(self, task: Callable[[float], Diagnosis | Failure]) -> Job[Diagnosis]:
        search = Search(Job(), task)
        self._health.move("searches", 1)
        if displaced := self._backlog.add(search):
            self._finish(displaced, _SHED)
        search.job.add_hurry_callback(partial(self._hurry, search))
        search.job.add_done_callback(lambda _: self._drop(search))
        return search.job

    def _hurry(self, search: Search) -> None:
        """A student is waiting for it. A busy service would rather give a hint from rules than a late one."""
        backlog = self._backlog
        is_busy = backlog.is_long and backlog.seconds_each() < _BUSY_BELOW_SECONDS

        def shed() -> None:
            if backlog.remove(search):
                self._finish(search, _SHED)
            elif is_busy:
                search.job.finish(_SHED)

        if is_busy and backlog.remove(search):
            self._finish(search, _SHED)
        elif not search.job.done():
            backlog.bring_forward(search)
            deadline = Timer(BUSY_WAIT_SECONDS if is_busy else SEARCH_WAIT_SECONDS, shed)
            deadline.start()
            search.job.add_done_callback(lambda _: deadline.cancel())

    def _drop(self, search: Search) -> None:
        """A newer attempt may have cancelled it."""
        if self._backlog.remove(search):
            self._health.move("searches", -1)

    def _work_off(self, backlog: Backlog) -> None:
        while search := backlog.take():
            self._finish(search, search.task(backlog.seconds_each()))

    def _finish(self, search: Search, result: Diagnosis | Failure) -> None:
        result = _SHED if search.job.wait(0) is _SHED else result
        if isinstance(result, Diagnosis):
            self._health.count("proven" if result.basis in SURE else "unproven")
        else:
            self._health.count("shed" if result is _SHED else "failed")
        self._health.move("searches", -1)
        search.job.finish(result)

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
