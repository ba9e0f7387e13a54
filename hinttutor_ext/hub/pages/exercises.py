"""A cohort's exercises: their files, and the page that lists them, imports them and sets their rules."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

import msgspec

from hinttutor_ext.exercises.files.course import SHEETS, Course, UnknownExercise, files_of, is_name
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.saving import WHY_KEPT, save_imported, write_whole
from hinttutor_ext.exercises.files.spec import ExerciseSpec
from hinttutor_ext.exercises.graders.importing import import_notebook
from hinttutor_ext.exercises.identity import Exercise, assignment_of
from hinttutor_ext.hub.pages.base import CohortPage, unknown_action
from hinttutor_ext.hub.storage.cohorts import (
    Override,
    change_overrides,
    exempt_students,
    is_member,
    name_on_the_hub,
    overrides_of,
    set_exempt,
)
from hinttutor_ext.hub.web.base import Refused
from hinttutor_ext.notebook.files import NotebookError, parse_notebook

MAX_NAME_CHARACTERS = 255
_ROWS_IN_A_FORM = 150
"""Tornado refuses a form of over 1,000 fields, and a row has up to six."""
_ROW_FIELD = re.compile(r"(?:minutes|exam)(\d*)")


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
    """List a cohort's courses. A folder within one that has exercises of its own is listed by its path."""
    homes = {*folder.glob("*/"), *(sheets.parent for sheets in folder.glob(f"*/**/{SHEETS}/"))}
    paths = sorted(home.relative_to(folder) for home in homes)
    courses = (CourseFiles(folder, path.as_posix()) for path in paths if all(map(is_name, path.parts)))
    return {files.course: files.entries() for files in courses}


class CourseFiles:
    """One course. A name that is no plain file name is refused, so no path leaves the cohort's folder."""

    def __init__(self, cohort_folder: Path, course: str) -> None:
        parts = [_checked(part) for part in course.split("/")]
        self.course, self._top, self._folder = course, cohort_folder, cohort_folder.joinpath(*parts)
        self._files = Course((self._folder, *self._folder.parents[: len(parts) - 1]))

    def entries(self) -> list[ListedExercise]:
        return [self.entry(name) for name in Course((self._folder,)).sheets()]

    def entry(self, name: str) -> ListedExercise:
        try:
            found = assignment_of(Exercise(self.course, name), self._files, with_key=True)
        except FileMistake as mistake:
            return ListedExercise(name, mistake=str(mistake).replace(f"{self._top}{os.sep}", ""))
        missing = "" if found.spec else str(found.unknown or UnknownExercise(name, None))
        return ListedExercise(name, found.spec, found.settings, missing)

    def texts(self, name: str) -> Texts:
        files = files_of(self._folder, _checked(name))
        return Texts(*(file.read_text("utf-8-sig", "replace") if file.exists() else "" for file in files))

    def mistake_in(self, name: str, texts: Texts) -> str:
        """Find what is wrong with the texts, on a copy of the course: an exercise may build on others."""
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
        """Import a notebook, and say what became of each part. Raises NotebookError."""
        imported = import_notebook(parse_notebook(notebook), None)
        report = [
            f"Kept `{path.relative_to(self._folder)}`: {WHY_KEPT[saved]}."
            if saved in WHY_KEPT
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


class ExercisesPage(CohortPage):
    notices: ClassVar[dict[str, str]] = {
        "rules": "Your changes are saved. They hold from now on, with no restart.",
        "exempt": "That student no longer waits for the timer.",
        "exempt-unknown": "Saved, but nobody of that name is in this cohort yet. Is it spelt right?",
        "unexempt": "That student has the timer again.",
        "removed": "The exercise is deleted. Students' records of it are kept.",
    }

    async def post(self) -> None:
        match self.typed("action"):
            case "rules":
                await self._set_rules()
            case "exempt" | "unexempt" as action:
                await self._set_exempt(action)
            case "import":
                await self._import()
            case _:
                raise unknown_action()

    async def _set_rules(self) -> None:
        """The page may have been open for hours, so only what was changed on it is saved."""
        rows = {match[1] for name in self.request.body_arguments if (match := _ROW_FIELD.fullmatch(name))}
        try:
            changes = [(self._rule(row, "shown-"), self._rule(row)) for row in rows]
        except (ValueError, msgspec.ValidationError):
            await self.get("A timer is a number of minutes, from 0 to a day. Nothing was changed.")
            return
        await self.in_store(change_overrides, [pair for pair in changes if pair[0] != pair[1]], writes=True)
        self.done("rules")

    def _rule(self, row: str, prefix: str = "") -> Override:
        typed = self.typed(f"{prefix}minutes{row}").strip()
        minutes = float(typed) if typed else None
        msgspec.convert({"struggle_minutes": minutes}, Settings)  # It holds the limits.
        exam = bool(self.typed(f"{prefix}exam{row}")) or None
        return Override(self.cohort, self.typed(f"course{row}"), self.typed(f"exercise{row}"), minutes, exam)

    async def _set_exempt(self, action: str) -> None:
        student, exempt = self.typed("student").strip(), action == "exempt"
        if not 0 < len(student) <= MAX_NAME_CHARACTERS:
            await self.get("Give the student's name as the Hub knows it.")
            return
        if exempt:
            student = await self.in_store(name_on_the_hub, self.cohort, student)
        await self.in_store(
            lambda connection: set_exempt(connection, self.cohort, student, exempt=exempt), writes=True
        )
        is_known = await self.in_store(is_member, self.cohort, student)
        self.done("exempt-unknown" if exempt and not is_known else action)

    async def _import(self) -> None:
        files = CourseFiles(self.service.courses.folder(self.cohort), self.typed("course").strip())
        if not (uploads := self.request.files.get("notebook")):
            await self.get("Choose a notebook to import.")
            return
        body, origin, force = uploads[0].body, uploads[0].filename, bool(self.typed("force"))
        try:
            report = await self.in_thread(lambda: files.import_from(body, origin, force=force))
        except NotebookError as error:
            await self.get(f"{origin}: {error}")
        except OSError as error:
            await self.get(f"The service cannot write the exercises: {error.strerror}.")
        else:
            await self.get("" if report else f"{origin}: no answer in it has tests.", report)

    async def get(self, problem: str = "", report: Sequence[str] = ()) -> None:
        overrides = await self.in_store(overrides_of, self.cohort)
        courses = await self.in_thread(lambda: courses_in(self.service.courses.folder(self.cohort)))
        self.show(
            "exercises.html",
            problem=problem,
            report=report,
            next_row=count().__next__,
            courses=courses,
            is_one_form=len(courses) + sum(map(len, courses.values())) < _ROWS_IN_A_FORM,
            overrides={(override.course, override.exercise): override for override in overrides},
            exempt=await self.in_store(exempt_students, self.cohort),
        )
