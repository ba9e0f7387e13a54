"""The pages that show a named student's work: their records, and the questions that they hand to a TA."""

import json
from contextlib import suppress
from functools import partial
from sqlite3 import Connection
from typing import Any, ClassVar

from hinttutor_ext.hub.pages.base import CohortPage, Page
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.storage.cohorts import is_member, name_on_the_hub
from hinttutor_ext.hub.storage.students import (
    Question,
    View,
    log_view,
    questions_of,
    reply_to,
    views_of,
    waiting_in,
)
from hinttutor_ext.hub.web.base import Refused
from hinttutor_ext.instructor.charts import Bar, bar_chart
from hinttutor_ext.tutor.bugs import weak_spots_of
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.refusals import MAX_TEXT_CHARACTERS, Unavailable, refuse_text


class OwnRecordsPage(Page):
    notices: ClassVar[dict[str, str]] = {"deleted": "Your records are deleted."}

    async def get(self) -> None:
        if "export" in self.request.query_arguments:
            records = await self.in_thread(self.service.store_of(self.caller.name).records)
            self.download("hinttutor-records.json", "application/json", json.dumps(records, indent=2))
        else:
            await self._show()

    async def post(self) -> None:
        if self.typed("sure"):
            await self.in_thread(lambda: self.service.forget(self.caller.name))
            self.done("deleted")
        else:
            await self._show("Nothing was deleted. Tick the box to say that you mean it.")

    async def _show(self, problem: str = "") -> None:
        name = self.caller.name
        records = await self.in_thread(lambda: _records(self.service, name))
        records["questions"] = await self.in_thread(lambda: self._outside_exams(records["questions"]))
        views = await self.in_store(views_of, name)
        self.show("me.html", problem=problem, views=views, **records)

    def _outside_exams(self, questions: list[Question]) -> list[Question]:
        tutor = self.service.tutor_of(self.caller.student)
        with suppress(
            Unavailable
        ):  # A mistake in a course's file must not keep a student from their records.
            return [question for question in questions if not tutor.status(question.exercise).exam]
        return questions


class ViewAsPage(CohortPage):
    """Shows a student's records to an instructor. That is logged, and so a POST, which no link can make."""

    async def prepare(self) -> None:
        await super().prepare()
        if not self._finished and not self.service.settings.allow_view_as:
            raise Refused(403, "Viewing as a student is turned off on this Hub.")

    def get(self) -> None:
        self.show("view_as.html", student="")

    async def post(self) -> None:
        typed = self.typed("student").strip()
        student = await self.in_store(name_on_the_hub, self.cohort, typed)
        if await self.in_store(self._log_view, student, writes=True):
            records = await self.in_thread(lambda: _records(self.service, student))
            self.show("view_as.html", student=student, **records)
        else:
            problem = "Nobody of that name has used the tutor in this cohort."
            self.show("view_as.html", student=student, problem=problem)

    def _log_view(self, connection: Connection, student: str) -> bool:
        if allowed := is_member(connection, self.cohort, student):
            log_view(connection, student, View(self.caller.name, self.service.clock()))
        return allowed


def _records(service: Service, student: str) -> dict[str, Any]:
    everything = service.store_of(student).everything()
    histories = {exercise: History(events) for exercise, events in everything.items()}
    with service.database.reading() as connection:
        questions = questions_of(connection, student)
    spots = weak_spots_of(histories)
    bars = (Bar(spot.title, spot.times, max(one.times for one in spots), spot.tally) for spot in spots)
    return {
        "histories": {exercise: history for exercise, history in histories.items() if history.last_run},
        "questions": questions,
        "spot_chart": bar_chart("How often each kind of bug came up", bars) if spots else None,
    }


class QuestionsPage(CohortPage):
    notices: ClassVar[dict[str, str]] = {"replied": "Your reply is on its way to the student's panel."}

    async def post(self) -> None:
        """All the replies are in one form, so that those which are not sent come back as they were typed."""
        number, names = self.typed("question"), self.request.body_arguments
        drafts = {
            name.removeprefix("reply-"): self.typed(name) for name in names if name.startswith("reply-")
        }
        text = drafts.setdefault(number, self.typed("reply")).strip()
        by, now = self.caller.name, self.service.clock()
        reply = partial(reply_to, cohort=self.cohort, question=number, text=text, by=by, now=now)
        if refuse_text(text):
            await self.get(f"A reply needs between 1 and {MAX_TEXT_CHARACTERS:,} characters.", drafts)
        elif not await self.in_store(reply, writes=True):
            await self.get("That question has been answered or withdrawn meanwhile.", drafts)
        elif others := {other: draft for other, draft in drafts.items() if other != number and draft.strip()}:
            await self.get(drafts=others, notice=self.notices["replied"])
        else:
            self.done("replied")

    async def get(self, problem: str = "", drafts: dict[str, str] | None = None, notice: str = "") -> None:
        questions = await self.in_store(waiting_in, self.cohort)
        self.show("questions.html", problem=problem, notice=notice, questions=questions, drafts=drafts or {})
