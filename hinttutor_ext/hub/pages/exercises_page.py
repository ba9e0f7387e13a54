"""Exercises: the list, importing, and the rules that change while a class runs."""

from collections.abc import Sequence
from typing import ClassVar

import msgspec

from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.hub.pages.base import CohortPage, unknown_action
from hinttutor_ext.hub.pages.course_files import CourseFiles, courses_in
from hinttutor_ext.hub.storage.members import is_member, name_on_the_hub
from hinttutor_ext.hub.storage.overrides import (
    Override,
    exempt_students,
    overrides_of,
    set_exempt,
    set_override,
)
from hinttutor_ext.notebook.files import NotebookError

MAX_NAME_CHARACTERS = 255


class ExercisesPage(CohortPage):
    notices: ClassVar[dict[str, str]] = {
        "rules": "That row is saved. It holds from now on, with no restart.",
        "exempt": "That student no longer waits for the timer.",
        "exempt-unknown": "Saved, but nobody of that name is in this cohort yet. Is it spelt right?",
        "unexempt": "That student has the timer again.",
        "removed": "The exercise is deleted. Students' records of it are kept.",
    }

    async def get(self) -> None:
        await self._show()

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
        try:
            typed = self.typed("minutes").strip()
            minutes = msgspec.convert(
                {"struggle_minutes": float(typed) if typed else None}, Settings
            ).struggle_minutes
        except (ValueError, msgspec.ValidationError):
            await self._show("A timer is a number of minutes, from 0 to a day. Nothing was changed.")
            return
        exam = bool(self.typed("exam")) or None
        override = Override(self.cohort, self.typed("course"), self.typed("exercise"), minutes, exam)
        await self.change(lambda connection: set_override(connection, override))
        self.done("rules")

    async def _set_exempt(self, action: str) -> None:
        student, exempt = self.typed("student").strip(), action == "exempt"
        if not 0 < len(student) <= MAX_NAME_CHARACTERS:
            await self._show("Give the student's name as the Hub knows it.")
            return
        if exempt:
            student = await self.read(lambda connection: name_on_the_hub(connection, self.cohort, student))
        await self.change(lambda connection: set_exempt(connection, self.cohort, student, exempt=exempt))
        is_known = await self.read(lambda connection: is_member(connection, self.cohort, student))
        self.done("exempt-unknown" if exempt and not is_known else action)

    async def _import(self) -> None:
        files = CourseFiles(self.service.courses.folder(self.cohort), self.typed("course").strip())
        if not (uploads := self.request.files.get("notebook")):
            await self._show("Choose a notebook to import.")
            return
        body, origin, force = uploads[0].body, uploads[0].filename, bool(self.typed("force"))
        try:
            report = await self.in_thread(lambda: files.import_from(body, origin, force=force))
        except NotebookError as error:
            await self._show(f"{origin}: {error}")
        except OSError as error:
            await self._show(f"The service cannot write the exercises: {error.strerror}.")
        else:
            await self._show("" if report else f"{origin}: no answer in it has tests.", report)

    async def _show(self, problem: str = "", report: Sequence[str] = ()) -> None:
        overrides = await self.read(lambda connection: overrides_of(connection, self.cohort))
        self.show(
            "exercises.html",
            problem=problem,
            report=report,
            courses=await self.in_thread(lambda: courses_in(self.service.courses.folder(self.cohort))),
            overrides={(override.course, override.exercise): override for override in overrides},
            exempt=await self.read(lambda connection: exempt_students(connection, self.cohort)),
        )
