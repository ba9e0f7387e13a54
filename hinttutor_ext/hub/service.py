"""The running service, apart from HTTP: its store, its sandbox, and one tutor for each student."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Lock
from typing import Any

from cachetools import TTLCache

from hinttutor_ext.exercises.files.spec import NO_FILE
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.models.model import DEFAULT_TIMEOUT_SECONDS
from hinttutor_ext.hub.callers import Allowances, Caller, Student, caller_of
from hinttutor_ext.hub.health import Health
from hinttutor_ext.hub.insights.summaries import prepare_summaries
from hinttutor_ext.hub.sandbox.queue import Sandbox
from hinttutor_ext.hub.sandbox.tasks import KeyedSubmission
from hinttutor_ext.hub.settings import INSTRUCTOR_SCOPE, ServiceSettings
from hinttutor_ext.hub.storage.cohorts import all_cohorts, enrol
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.hub.storage.students import StudentStore
from hinttutor_ext.hub.teaching.courses import COHORTS, Courses
from hinttutor_ext.hub.teaching.tutor import BoundedCoach, ClassServices, ClassTutor
from hinttutor_ext.hub.wire import check_size
from hinttutor_ext.notebook.magics import read_tutor_cell
from hinttutor_ext.notebook.text import plain_source
from hinttutor_ext.tutor.coach import choose_coach
from hinttutor_ext.tutor.records import ExerciseStatus, Work

_THREADS = 512
"""A request for a hint holds one while it waits for its search."""
_TUTORS_KEPT, _IDLE_SECONDS = 5000, 3600
"""A tutor holds only its searches. If it is gone, the client sends its run again."""


class Service:
    def __init__(self, settings: ServiceSettings, clock: Callable[[], float] = time.time) -> None:
        self.settings, self.clock = settings, clock
        settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings.folder.chmod(0o700)
        (settings.folder / COHORTS).mkdir(exist_ok=True)
        self.health = Health(since=clock())
        self.allowances = Allowances()
        self.courses = Courses(settings.folder)
        with ExitStack() as parts:
            self.database = parts.enter_context(closing(Database(settings.folder / "store.sqlite")))
            with self.database.writing() as connection:
                prepare_summaries(connection)
            self.sandbox = parts.enter_context(
                closing(Sandbox(settings.scheduler, self.health, self.database.path))
            )
            self.threads = parts.enter_context(ThreadPoolExecutor(_THREADS, "hinttutor-request"))
            self._parts = parts.pop_all()
        coach = choose_coach(settings.model, settings.model_url, DEFAULT_TIMEOUT_SECONDS)
        coach = BoundedCoach(coach, self.health) if settings.model else coach
        self._shared = ClassServices(self.database, self.courses, self.sandbox, coach, clock)
        self._enrolled: dict[str, tuple[Caller, bool]] = {}
        self._tutors: TTLCache[str, ClassTutor] = TTLCache(_TUTORS_KEPT, _IDLE_SECONDS)
        self._tutors_lock = Lock()

    def recognise(self, user: Mapping[str, Any], *, by_login: bool) -> Caller | None:
        """The caller, if that takes no look at the store: they were admitted, and nothing has changed."""
        caller = caller_of(user, ())
        is_known = INSTRUCTOR_SCOPE not in user["scopes"] and self._enrolled.get(caller.name) == (
            caller,
            by_login,
        )
        return caller if is_known else None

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
        return StudentStore(self.database, student)

    def tutor_of(self, student: Student) -> ClassTutor:
        with self._tutors_lock:
            tutor = self._tutors.get(student.name) or ClassTutor(
                student, self.store_of(student.name), self._shared
            )
            tutor.student = student  # Their cohorts may have changed.
            self._tutors[student.name] = tutor
        return tutor

    def try_out(self, student: Student, exercise: Exercise, source: str) -> ExerciseStatus:
        """Run a cell in the sandbox, for a student who has no kernel."""
        cell = read_tutor_cell(source)  # It may have been pasted from a notebook.
        submission = Submission((Cell("\n".join(cell.lines) + "\n" if cell else plain_source(source)),))
        check_size(submission)
        return self.tutor_of(student).submit(exercise, Work(submission))

    def printed_by(self, student: Student, exercise: Exercise, cells: tuple[Cell, ...]) -> str:
        """What an instructor's code prints as it runs with the exercise's visible checks."""
        served = self.courses.look_up(student, exercise)
        spec = (served.assignment.spec or NO_FILE).without_key()
        case = KeyedSubmission(spec.applied_to(Submission(cells)), files=served.files, is_by_instructor=True)
        return self.sandbox.printed_by(case)

    def forget(self, student: str) -> int:
        """Delete a student's records, and say how many there were."""
        self.dismiss(student)
        return self.store_of(student).delete()

    def dismiss(self, student: str) -> None:
        """Drop what is in memory of a student, as a restart would."""
        with self._tutors_lock:
            tutor = self._tutors.pop(student, None)
        if tutor:
            tutor.close()

    def close(self) -> None:
        for student in list(self._tutors):
            self.dismiss(student)
        self._parts.close()
