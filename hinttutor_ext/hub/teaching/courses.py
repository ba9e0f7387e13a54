"""The service's own copy of each cohort's courses, and the rules that hold for a student."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import takewhile
from pathlib import Path
from sqlite3 import Connection
from urllib.parse import quote

from hinttutor_ext.exercises.files.course import Course, is_name
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.storage.overrides import Override, exempt_students, overrides_of
from hinttutor_ext.tutor.records import Exercise, Rules
from hinttutor_ext.tutor.refusals import Unavailable

COHORTS = "cohorts"
DATA_FILES = "data"
"""The one folder of a course that code in the sandbox may read."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Held:
    """What the service holds for an exercise."""

    course: str
    """The same for all students, wherever they keep their copy."""
    settings: Settings
    spec: ExerciseSpec | None = None
    files: Path | None = None


class Courses:
    def __init__(self, service_folder: Path) -> None:
        self._root = service_folder / COHORTS

    def folder(self, cohort: str) -> Path:
        """It holds a folder for each course."""
        return self._root / quote(cohort, safe=" ").replace(".", "%2E")

    def look_up(self, student: Student, exercise: Exercise) -> Held:
        """A student's folder belongs to a course if it, or one above it, has that course's name."""
        try:
            held = [_held(folders, exercise) for folders in self._matches(student, exercise.course)]
        except FileMistake as mistake:
            # Its text may quote the answer key.
            _log.error("Exercise %r of %r has a mistake: run hinttutor check", exercise.name, exercise.course)
            raise Unavailable("This exercise's file has a mistake. Tell your instructor.") from mistake
        return max(held, key=lambda one: one.spec is not None, default=Held(exercise.course, Settings()))

    def _matches(self, student: Student, path: str) -> Iterator[tuple[Path, ...]]:
        """Each is the folders from the notebook's up to the course's."""
        parts = path.split("/")
        for start in range(len(parts)):
            names = list(takewhile(is_name, parts[start:]))
            for top in map(self.folder, student.cohorts):
                if names and (top / names[0]).is_dir():
                    yield tuple(top.joinpath(*names[:depth]) for depth in range(len(names), 0, -1))


def _held(folders: tuple[Path, ...], exercise: Exercise) -> Held:
    course = Course(folders)
    spec = None if exercise.notebook else course.find(exercise.name, with_key=True)
    top, settings = folders[-1].parent, course.settings()
    if not isinstance(spec, ExerciseSpec):
        return Held(folders[0].relative_to(top).as_posix(), settings)
    home = course.sheets()[spec.name].parent.parent
    files = home / DATA_FILES
    return Held(
        home.relative_to(top).as_posix(), spec.sheet.over(settings), spec, files if files.is_dir() else None
    )


def rules_for(connection: Connection, student: Student, exercise: Exercise, settings: Settings) -> Rules:
    """An override beats the files, and the narrowest wins, but no override lifts another's exam."""
    overrides = [
        override
        for cohort in student.cohorts
        for override in overrides_of(connection, cohort)
        if _covers(override, exercise)
    ]
    for override in overrides:
        settings = Settings(struggle_minutes=override.struggle_minutes, exam=bool(override.exam)).over(
            settings
        )
    if any(student.name in exempt_students(connection, cohort) for cohort in student.cohorts):
        settings = replace(settings, struggle_minutes=0)
    chosen = {rule.name: getattr(settings, rule.name, None) for rule in fields(Rules)}
    return Rules(**{name: value for name, value in chosen.items() if value is not None})


def _covers(override: Override, exercise: Exercise) -> bool:
    in_course = not override.course or f"{exercise.course}/".startswith(f"{override.course}/")
    return in_course and override.exercise in ("", exercise.name)
