"""An instructor tries an exercise as their test student, behind the same gates and in no figure."""

from typing import ClassVar

from hinttutor_ext.exercises.files.spec import as_code
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.pages.base import unknown_action
from hinttutor_ext.hub.pages.editor_page import OneExercisePage
from hinttutor_ext.hub.storage.overrides import set_exempt
from hinttutor_ext.hub.web.base import Refused
from hinttutor_ext.tutor.events import Event
from hinttutor_ext.tutor.hypotheses import PROMPT
from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.replies import EXAM, clock, word_refusal, word_typo


class TryPage(OneExercisePage):
    notices: ClassVar[dict[str, str]] = {"reset": "Your test student starts afresh, on every exercise."}

    @property
    def student(self) -> Student:
        return self.caller.test_student(self.cohort)

    @property
    def exercise(self) -> Exercise:
        return Exercise(self.files.course, self.name)

    async def get(self) -> None:
        await self._show()

    async def post(self) -> None:
        action = self.typed("action")
        if refusal := await self.in_thread(lambda: self._act(action)):
            await self._show(refusal)
        else:
            self.done(action)

    def _act(self, action: str) -> str:
        """Returns what the tutor says if it refuses."""
        tutor = self.service.tutor_of(self.student)
        in_words = {"hint": tutor.hint, "answer": tutor.answer, "explain": tutor.explain}
        try:
            if action in in_words:
                result = in_words[action](self.exercise, self.typed("text"))
                return "" if isinstance(result, Event) else word_refusal(result, tutor.status(self.exercise))
            if action == "run":
                self.service.try_out(self.student, self.exercise, self.typed("source"))
            elif action in ("skip", "reset"):
                self._skip_or_reset(action)
            else:
                raise unknown_action()
        except Unavailable as trouble:
            return str(trouble)
        return ""

    def _skip_or_reset(self, action: str) -> None:
        if action == "reset":
            self.service.forget(self.student.name)
        with self.service.database.writing() as connection:
            set_exempt(connection, self.cohort, self.student.name, exempt=action == "skip")

    async def _show(self, problem: str = "") -> None:
        entry = await self.in_thread(lambda: self.files.entry(self.name))
        if entry.spec is None:
            raise Refused(404, entry.mistake)
        status = await self.in_thread(lambda: self.service.tutor_of(self.student).status(self.exercise))
        run, starter = (
            status.run,
            "".join(as_code(spec.sheet.starter) for spec in (*entry.spec.used, entry.spec)),
        )
        self.show(
            "try.html",
            problem=problem,
            course=self.files.course,
            spec=entry.spec,
            status=status,
            source=self.typed("source") or (run.cells[-1].source if run else starter),
            text=self.typed("text") or status.held,
            typo=word_typo(status) if run and run.typo else "",
            wait=clock(status.seconds_left),
            prompt=PROMPT,
            exam=EXAM,
        )
