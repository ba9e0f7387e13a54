"""The service's own copy of each cohort's courses, and the rules that hold for a student."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from sqlite3 import Connection
from urllib.parse import quote

from hinttutor_ext.exercises.files.course import SHEETS, Course, is_name
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.identity import (
    AnswerCell,
    Assignment,
    Exercise,
    LastRun,
    assignment_of,
    identify,
)
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.storage.cohorts import exempt_students, overrides_of
from hinttutor_ext.tutor.records import Rules
from hinttutor_ext.tutor.refusals import Unavailable

COHORTS = "cohorts"
DATA_FILES = "data"
"""The one folder of a course that code in the sandbox may read."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServedExercise:
    assignment: Assignment
    """With the answer key. Its course has one name for all students, wherever they keep their copy."""
    files: Path | None = None
    """What code in the sandbox may read."""
    has_exercises: bool = False
    """The service keeps the course's exercises, so the copies on students' disks do not count."""


class Courses:
    """The files are read each time, so an edit counts at once."""

    def __init__(self, service_folder: Path) -> None:
        self._root = service_folder / COHORTS

    def folder(self, cohort: str) -> Path:
        """It holds a folder for each course."""
        return self._root / quote(cohort, safe=" ").replace(".", "%2E")

    def look_up(self, student: Student, exercise: Exercise) -> ServedExercise:
        """A student's folder belongs to a course if it, or one above it, has that course's name."""
        with _without_quoting_the_key(exercise.course):
            served = [_served(folders, exercise) for folders in self._matches(student, exercise.course)]
        return max(
            served,
            key=lambda one: one.assignment.spec is not None,
            default=ServedExercise(Assignment(exercise)),
        )

    def identify(
        self, student: Student, cell: AnswerCell, last_runs: Callable[[list[str]], list[LastRun]]
    ) -> Exercise:
        """As on a student's own machine, but with the service's files. `last_runs` takes names of courses."""
        folders = next(self._matches(student, cell.course), ())
        names = [folder.relative_to(folders[-1].parent).as_posix() for folder in folders] or [cell.course]
        with _without_quoting_the_key(cell.course):
            return identify(
                cell if cell.name else replace(cell, course=names[0]), Course(folders), last_runs(names)
            )

    def _matches(self, student: Student, path: str) -> Iterator[tuple[Path, ...]]:
        """Each is the folders from the notebook's up to the course's."""
        parts = path.split("/")
        for start in range(len(parts)):
            names = list(takewhile(is_name, parts[start:]))
            for top in map(self.folder, student.cohorts):
                if names and (top / names[0]).is_dir():
                    yield tuple(top.joinpath(*names[:depth]) for depth in range(len(names), 0, -1))


def rules_for(connection: Connection, student: Student, assignment: Assignment) -> Rules:
    """An override beats the files, and the narrowest wins, but no override lifts another's exam."""
    exercise, settings = assignment.exercise, assignment.settings
    for override in (override for cohort in student.cohorts for override in overrides_of(connection, cohort)):
        if override.course and not f"{exercise.course}/".startswith(f"{override.course}/"):
            continue
        if override.exercise in ("", exercise.name, exercise.file_name):
            settings = Settings(struggle_minutes=override.struggle_minutes).over(settings)
        if override.exam and override.exercise in ("", exercise.name, exercise.file_name, *exercise.helpers):
            settings = replace(settings, exam=True)
    if any(student.name in exempt_students(connection, cohort) for cohort in student.cohorts):
        settings = replace(settings, struggle_minutes=0)
    return Rules.of(settings)


def _served(folders: tuple[Path, ...], exercise: Exercise) -> ServedExercise:
    course = Course(folders)
    found = assignment_of(exercise, course, with_key=True)
    home = course.sheets()[found.spec.name].parent.parent if found.spec else folders[0]
    name = (folders[0] if exercise.notebook else home).relative_to(folders[-1].parent).as_posix()
    return ServedExercise(
        replace(found, exercise=replace(exercise, course=name)),
        home / DATA_FILES if found.spec and (home / DATA_FILES).is_dir() else None,
        any((folder / SHEETS).is_dir() for folder in folders),
    )


@contextmanager
def _without_quoting_the_key(course: str) -> Iterator[None]:
    try:
        yield
    except FileMistake as mistake:
        _log.error("A file of the course %r has a mistake: run hinttutor check", course)
        raise Unavailable("This exercise's file has a mistake. Tell your instructor.") from mistake
