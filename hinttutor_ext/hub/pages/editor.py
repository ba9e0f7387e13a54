"""The pages of one exercise: an instructor edits its two files, and tries it as their test student."""

from threading import Lock
from typing import ClassVar

from hinttutor_ext.exercises.files.spec import as_code
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.pages.base import CohortPage, unknown_action
from hinttutor_ext.hub.pages.exercises import CourseFiles, Texts
from hinttutor_ext.hub.storage.cohorts import Override, set_exempt, set_override
from hinttutor_ext.hub.teaching.tutor import reference_passes
from hinttutor_ext.hub.web.base import Refused
from hinttutor_ext.tutor.events import Event
from hinttutor_ext.tutor.hypotheses import PROMPT
from hinttutor_ext.tutor.refusals import Unavailable
from hinttutor_ext.tutor.replies import EXAM, clock, word_refusal, word_typo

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

    @property
    def exercise(self) -> Exercise:
        return Exercise(self.files.course, self.name)

    @property
    def student(self) -> Student:
        return self.caller.test_student(self.cohort)


class EditorPage(OneExercisePage):
    notices: ClassVar[dict[str, str]] = {"saved": "Saved. It holds from now on, with no restart."}

    async def post(self) -> None:
        match self.typed("action"):
            case "save":
                typed = Texts(self.typed("sheet"), self.typed("key"))
                if problem := await self.in_thread(lambda: self._save(typed)):
                    await self.get(typed, problem)
                else:
                    self.done("saved")
            case "remove" if self.typed("sure"):
                try:
                    await self.in_thread(lambda: self.files.remove(self.name))
                except OSError as error:
                    await self.get(problem=f"The service cannot delete the files: {error.strerror}.")
                    return
                no_rules = Override(self.cohort, self.files.course, self.name)
                await self.in_store(set_override, no_rules, writes=True)
                self.redirect(self.link("exercises", done="removed"), status=303)
            case _:
                raise unknown_action()

    def _save(self, typed: Texts) -> str:
        """Save both files, or else return why not."""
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
        try:
            served = self.service.courses.look_up(self.student, self.exercise)
            return _REFERENCE_FAILS[reference_passes(served, self.service.sandbox)]
        except Unavailable as trouble:
            return f"The reference could not be tried. {trouble}"

    async def get(self, typed: Texts | None = None, problem: str = "") -> None:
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


class TryPage(OneExercisePage):
    """Runs the exercise for a test student, who is behind the same gates and in no figure."""

    notices: ClassVar[dict[str, str]] = {"reset": "Your test student starts afresh, on every exercise."}

    async def post(self) -> None:
        action = self.typed("action")
        if refusal := await self.in_thread(lambda: self._act(action)):
            await self.get(refusal)
        else:
            self.done(action)

    def _act(self, action: str) -> str:
        """Do what a button asks. Returns what the tutor says if it refuses."""
        tutor = self.service.tutor_of(self.student)
        in_words = {"hint": tutor.hint, "answer": tutor.answer, "explain": tutor.explain}
        try:
            if action in in_words:
                result = in_words[action](self.exercise, self.typed("text"))
                return "" if isinstance(result, Event) else word_refusal(result, tutor.status(self.exercise))
            if action == "run":
                self.service.try_out(self.student, self.exercise, self.typed("source"))
            elif action in ("skip", "reset"):
                if action == "reset":
                    self.service.forget(self.student.name)
                with self.service.database.writing() as connection:
                    set_exempt(connection, self.cohort, self.student.name, exempt=action == "skip")
            else:
                raise unknown_action()
        except Unavailable as trouble:
            return str(trouble)
        return ""

    def _printed(self, cells: tuple[Cell, ...]) -> str:
        try:
            return self.service.printed_by(self.student, self.exercise, cells)
        except Unavailable:  # The run itself has met the same trouble, and said so.
            return ""

    async def get(self, problem: str = "") -> None:
        entry = await self.in_thread(lambda: self.files.entry(self.name))
        if entry.spec is None:
            raise Refused(404, entry.mistake)
        status = await self.in_thread(lambda: self.service.tutor_of(self.student).status(self.exercise))
        run = status.run
        starter = "".join(as_code(spec.sheet.starter) for spec in (*entry.spec.used, entry.spec))
        self.show(
            "try.html",
            problem=problem,
            course=self.files.course,
            spec=entry.spec,
            status=status,
            printed=await self.in_thread(lambda: self._printed(run.cells)) if run else "",
            source=self.typed("source") or (run.cells[-1].source if run else starter),
            text=self.typed("text") or status.held,
            typo=word_typo(status) if run and run.typo else "",
            wait=clock(status.seconds_left),
            prompt=PROMPT,
            exam=EXAM,
        )
