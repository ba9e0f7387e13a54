"""The running service, apart from HTTP: its store, and one tutor for each student."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from hinttutor_ext.hub.callers import Caller, Student, caller_of
from hinttutor_ext.hub.health import Health
from hinttutor_ext.hub.settings import INSTRUCTOR_SCOPE, Settings
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.hub.storage.members import all_cohorts, enrol
from hinttutor_ext.hub.storage.students import StudentStore
from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.records import Rules

_THREADS = 512
"""A request for a hint holds one while it waits for its search."""


class Service:
    def __init__(self, settings: Settings, clock: Callable[[], float] = time.time) -> None:
        self.settings, self.clock = settings, clock
        settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.database = Database(settings.folder / "store.sqlite")
        self.health = Health(since=clock())
        self.threads = ThreadPoolExecutor(_THREADS, "hinttutor-request")
        self._enrolled: dict[str, tuple[Caller, bool]] = {}

    def admit(self, user: Mapping[str, Any], *, by_login: bool) -> Caller:
        cohorts = []
        if INSTRUCTOR_SCOPE in user["scopes"]:
            with self.database.reading() as connection:
                cohorts = all_cohorts(connection)
        caller = caller_of(user, cohorts)
        if self._enrolled.get(caller.name) != (caller, by_login):
            with self.database.writing() as connection:
                enrol(connection, caller, shows_all_scopes=by_login)
            self._enrolled[caller.name] = caller, by_login
        return caller

    def store_of(self, student: str) -> StudentStore:
        return StudentStore(self.database, student, lambda *_: None)

    def tutor_of(self, student: Student) -> LocalTutor:
        return LocalTutor(self.store_of(student.name), lambda _: Rules(), clock=self.clock)

    def close(self) -> None:
        self.threads.shutdown()
        self.database.close()
