"""Creates and edits one exercise, as the two files that it is kept in."""

from threading import Lock
from typing import ClassVar

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.pages.base import CohortPage, unknown_action
from hinttutor_ext.hub.pages.course_files import CourseFiles, Texts
from hinttutor_ext.hub.storage.overrides import Override, set_override
from hinttutor_ext.hub.teaching.cases import reference_passes
from hinttutor_ext.tutor.refusals import Unavailable

_NEW = Texts(
    sheet="""format = 1
task = "Return the number, doubled."
starter = '''
def double(n):
    ...
'''
checks = [
    '''assert double(2) == 4''',
    '''assert double(5) == 10''',
]
""",
    key="""format = 1
# Both are optional. To use one, take the # off its lines.

# reference = '''
# def double(n):
#     return 2 * n
# '''

# hidden_checks = [
#     '''assert double(-1) == -2''',
# ]
""",
)
_CHANGED = "Someone has changed this exercise since you opened it. Save again to replace their version."
_REFERENCE_FAILS = {
    True: "",
    False: "The reference fails a hidden check, so a right answer may fail it too.",
    None: "The reference fails one of the checks that students see, or needs data that the service lacks.",
}
_saving = Lock()


class OneExercisePage(CohortPage):
    @property
    def name(self) -> str:
        return self.get_query_argument("name", "")

    @property
    def files(self) -> CourseFiles:
        return CourseFiles(self.service.courses.folder(self.cohort), self.get_query_argument("course", ""))


class EditorPage(OneExercisePage):
    notices: ClassVar[dict[str, str]] = {"saved": "Saved. It holds from now on, with no restart."}

    async def get(self) -> None:
        await self._show()

    async def post(self) -> None:
        match self.typed("action"):
            case "save":
                typed = Texts(self.typed("sheet"), self.typed("key"))
                if problem := await self.in_thread(lambda: self._save(typed)):
                    await self._show(typed, problem)
                else:
                    self.done("saved")
            case "remove" if self.typed("sure"):
                try:
                    await self.in_thread(lambda: self.files.remove(self.name))
                except OSError as error:
                    await self._show(problem=f"The service cannot delete the files: {error.strerror}.")
                    return
                no_rules = Override(self.cohort, self.files.course, self.name)
                await self.change(lambda connection: set_override(connection, no_rules))
                self.redirect(self.link("exercises", done="removed"), status=303)
            case _:
                raise unknown_action()

    def _save(self, typed: Texts) -> str:
        """Returns why it did not."""
        with _saving:
            if self.files.texts(self.name).digest != self.typed("digest"):
                return _CHANGED
            if mistake := self.files.mistake_in(self.name, typed):
                return f"Not saved. {mistake}"
            try:
                self.files.save(self.name, typed)
            except OSError as error:
                return f"Not saved. The service cannot write the file: {error.strerror}."
            return ""

    def _doubt(self) -> str:
        """Why students could not pass the exercise as it is stored, or would pass it with anything."""
        spec = self.files.entry(self.name).spec
        if spec is None:
            return ""
        if not spec.checks:
            return "This exercise has no checks, so only those in a student's own cell count."
        teacher = self.caller.test_student(self.cohort)
        try:
            served = self.service.courses.look_up(teacher, Exercise(self.files.course, self.name))
            return _REFERENCE_FAILS[reference_passes(served, self.service.sandbox)]
        except Unavailable as trouble:
            return f"The reference could not be tried. {trouble}"

    async def _show(self, typed: Texts | None = None, problem: str = "") -> None:
        stored = await self.in_thread(lambda: self.files.texts(self.name))
        is_new = stored == Texts()
        self.show(
            "editor.html",
            problem=problem,
            course=self.files.course,
            name=self.name,
            is_new=is_new,
            doubt="" if is_new or problem else await self.in_thread(self._doubt),
            texts=typed or (_NEW if is_new else stored),
            digest=stored.digest,
        )
