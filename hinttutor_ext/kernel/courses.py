"""What the files of the notebook's course say. A kernel never reads the instructor's half of them."""

from dataclasses import dataclass
from pathlib import Path

from hinttutor_ext.exercises.files.course import Course, UnknownExercise
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.tutor.refusals import Unavailable


@dataclass(frozen=True)
class Assignment:
    settings: Settings
    spec: ExerciseSpec | None = None
    unknown: UnknownExercise | None = None
    """Set where the course has exercise files, and none of this name."""


def look_up(folder: Path, name: str) -> Assignment:
    """With no name, the course's own settings. Raises Unavailable for a mistake in a file."""
    course = Course.around(folder)
    try:
        settings, found = course.settings(), course.find(name) if name else None
    except FileMistake as mistake:
        raise Unavailable(f"There is a mistake in {mistake}") from None
    if isinstance(found, ExerciseSpec):
        return Assignment(found.sheet.over(settings), found)
    return Assignment(settings, unknown=found if found and course.sheets() else None)


def is_watched(folder: Path) -> bool:
    """A broken file counts as yes, so that the first failing cell reports the mistake."""
    try:
        return Course.around(folder).settings().watch
    except FileMistake:
        return True
