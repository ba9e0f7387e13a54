"""The queue of exercises that students have handed to a TA."""

from sqlite3 import Connection
from typing import ClassVar

from hinttutor_ext.hub.pages.base import CohortPage
from hinttutor_ext.hub.storage.questions import reply_to, waiting_in
from hinttutor_ext.tutor.refusals import MAX_TEXT_CHARACTERS, refuse_text


class QuestionsPage(CohortPage):
    notices: ClassVar[dict[str, str]] = {"replied": "Your reply is on its way to the student's panel."}

    async def get(self) -> None:
        await self._show()

    async def post(self) -> None:
        number, text = self.typed("question"), self.typed("reply").strip()
        if refuse_text(text):
            problem = f"A reply needs between 1 and {MAX_TEXT_CHARACTERS:,} characters."
            await self._show(problem, {number: text})
        elif await self._reply(number, text):
            self.done("replied")
        else:
            await self._show("That question has been answered or withdrawn meanwhile.", {number: text})

    async def _reply(self, number: str, text: str) -> bool:
        def reply(connection: Connection) -> bool:
            waiting = {str(question.id): question.id for question in waiting_in(connection, self.cohort)}
            by, now = self.caller.name, self.service.clock()
            return number in waiting and reply_to(connection, self.cohort, waiting[number], text, by, now)

        return await self.change(reply)

    async def _show(self, problem: str = "", drafts: dict[str, str] | None = None) -> None:
        questions = await self.read(lambda connection: waiting_in(connection, self.cohort))
        self.show("questions.html", problem=problem, questions=questions, drafts=drafts or {})
