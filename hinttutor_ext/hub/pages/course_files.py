"""A cohort's exercise files, as its instructors list, edit and import them."""

import os
import shutil
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from hinttutor_ext.exercises.files.course import SHEETS, Course, UnknownExercise, files_of, is_name
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.saving import save_imported, write_whole
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.graders.importing import import_notebook
from hinttutor_ext.exercises.identity import Exercise, assignment_of
from hinttutor_ext.hub.web.base import Refused
from hinttutor_ext.notebook.files import parse_notebook

_KEPT = {"edited": "it has been edited", "taken": "another notebook gave an exercise of that name"}


@dataclass(frozen=True)
class ListedExercise:
    name: str
    spec: ExerciseSpec | None = None
    settings: Settings | None = None
    """Its own, over those of its course."""
    mistake: str = ""


@dataclass(frozen=True)
class Texts:
    sheet: str = ""
    key: str = ""

    @property
    def digest(self) -> str:
        return sha256(repr(self).encode()).hexdigest()


def courses_in(folder: Path) -> dict[str, list[ListedExercise]]:
    """A folder within a course that has exercises of its own is listed by its path."""
    homes = {*folder.glob("*/"), *(sheets.parent for sheets in folder.glob(f"*/**/{SHEETS}/"))}
    paths = sorted(home.relative_to(folder) for home in homes)
    courses = (CourseFiles(folder, path.as_posix()) for path in paths if all(map(is_name, path.parts)))
    return {files.course: [files.entry(name) for name in files.names()] for files in courses}


class CourseFiles:
    """One course. A name that is no plain file name is refused, so no path leaves the cohort's folder."""

    def __init__(self, cohort_folder: Path, course: str) -> None:
        parts = [_checked(part) for part in course.split("/")]
        self.course, self._top, self._folder = course, cohort_folder, cohort_folder.joinpath(*parts)
        self._files = Course((self._folder, *self._folder.parents[: len(parts) - 1]))

    def names(self) -> list[str]:
        return list(Course((self._folder,)).sheets())

    def entry(self, name: str) -> ListedExercise:
        try:
            found = assignment_of(Exercise(self.course, name), self._files, with_key=True)
            return ListedExercise(
                name,
                found.spec,
                found.settings,
                "" if found.spec else str(found.unknown or UnknownExercise(name, None)),
            )
        except FileMistake as mistake:
            return ListedExercise(name, mistake=str(mistake).replace(f"{self._top}{os.sep}", ""))

    def texts(self, name: str) -> Texts:
        files = files_of(self._folder, _checked(name))
        return Texts(*(file.read_text("utf-8-sig", "replace") if file.exists() else "" for file in files))

    def mistake_in(self, name: str, texts: Texts) -> str:
        """Read on a copy of the course, since an exercise may build on others."""
        with TemporaryDirectory() as scratch:
            copy = CourseFiles(Path(scratch), self.course)
            for sheets in filter(Path.is_dir, (folder / SHEETS for folder in self._files.folders)):
                shutil.copytree(sheets, scratch / sheets.relative_to(self._top))
            copy.save(name, texts)
            return copy.entry(name).mistake

    def save(self, name: str, texts: Texts) -> None:
        sheet, key = files_of(self._folder, _checked(name))
        write_whole(key, texts.key)
        write_whole(sheet, texts.sheet)

    def remove(self, name: str) -> None:
        for file in files_of(self._folder, _checked(name)):
            file.unlink(missing_ok=True)

    def import_from(self, notebook: bytes, origin: str, *, force: bool) -> list[str]:
        """Says what became of each part. Raises NotebookError."""
        imported = import_notebook(parse_notebook(notebook), None)
        report = [
            f"Kept `{path.relative_to(self._folder)}`: {_KEPT[saved]}."
            if saved in _KEPT
            else f"{saved.capitalize()} `{path.relative_to(self._folder)}`."
            for spec in imported.specs
            for path, saved in save_imported(spec, self._folder, origin, force=force).items()
        ]
        return report + [f"Skipped {skipped}" for skipped in imported.skipped]


def _checked(name: str) -> str:
    if not is_name(name):
        raise Refused(
            400, f"\u201c{name[:100]}\u201d cannot be a name. Use letters, digits, spaces, `_`, `-` and `.`"
        )
    return name
