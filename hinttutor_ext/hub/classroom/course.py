"""The example course, and the copies that the service and each student get."""

import shutil
from importlib.metadata import files
from pathlib import Path

from hinttutor_ext.exercises.files.course import KEYS
from hinttutor_ext.exercises.files.finding import SETTINGS_FILE
from hinttutor_ext.tutor.refusals import Unavailable

COURSE = "course"

_IN_A_CHECKOUT = Path(__file__).parents[3] / "example_notebooks"
_CLUTTER = (".*", "__pycache__", "conftest.py")
_FOR_INSTRUCTORS = (KEYS, "*instructors.ipynb")


def example_course() -> Path:
    installed = (
        Path(str(file.locate())) for file in files("hinttutor-ext") or () if file.name == SETTINGS_FILE
    )
    for settings in (_IN_A_CHECKOUT / SETTINGS_FILE, *installed):
        if settings.is_file():
            return settings.parent
    raise Unavailable("The example course is missing. Install hinttutor-ext again.")


def copy_course(source: Path, into: Path, *, for_instructor: bool) -> None:
    """A copy that is there already may have been edited, and is left alone."""
    if (into / COURSE).exists():
        return
    left_out = _CLUTTER if for_instructor else (*_CLUTTER, *_FOR_INSTRUCTORS)
    shutil.copytree(
        source, into / COURSE, ignore=shutil.ignore_patterns(*left_out), copy_function=shutil.copyfile
    )
