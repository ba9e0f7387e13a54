"""One student's tutor on the service, and how it shares the class's sandbox and model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from threading import Semaphore, Timer

from hinttutor_ext.diagnosis.entry import BACKSTOP_SECONDS
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.spec import as_code
from hinttutor_ext.exercises.identity import AnswerCell, Assignment, Exercise
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.hints.records import HintRequest, ScoredReply
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.health import Health
from hinttutor_ext.hub.sandbox.queue import Sandbox
from hinttutor_ext.hub.sandbox.tasks import KeyedSubmission, is_sound
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.hub.storage.students import Handed, StudentStore, ask, latest_question
from hinttutor_ext.hub.teaching.cases import case_of
from hinttutor_ext.hub.teaching.courses import Courses, ServedExercise, rules_for
from hinttutor_ext.runner.job import LATE, Failure, Job
from hinttutor_ext.tutor.coach import Coach, Prove, TemplateCoach
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.records import ExerciseStatus, Referral, Rules, Work
from hinttutor_ext.tutor.refusals import MAX_TEXT_CHARACTERS, Unavailable

REPORT_SECONDS = BACKSTOP_SECONDS + 5

MODEL_REQUESTS = 8


@dataclass(frozen=True, kw_only=True)
class ClassWork(Work):
    case: KeyedSubmission
    report: Job[Diagnosis] | None = field(default=None, compare=False)
    """Set where the student's own worker searches. What it reports finishes this job."""


class ClassSearcher:
    """A `Searcher` that uses the sandbox or the student's own worker. Where a job fails, the rules decide."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def start_search(self, work: Work) -> Job[Diagnosis]:
        assert isinstance(work, ClassWork)
        if work.report is None:
            return self._sandbox.start_search(work.case)
        deadline = Timer(REPORT_SECONDS, work.report.finish, [LATE])
        deadline.start()
        work.report.add_done_callback(lambda _: deadline.cancel())
        return work.report

    def start_proof(self, work: Work, program: str) -> Job[Diagnosis]:
        assert isinstance(work, ClassWork)
        if work.report is None:
            return self._sandbox.start_proof(work.case, program)
        refused: Job[Diagnosis] = Job()
        refused.finish(Failure("the code needs the notebook's data"))
        return refused

    def close(self) -> None:
        """The sandbox is the whole class's."""


@dataclass(frozen=True)
class ClassServices:
    """What all the students' tutors have in common."""

    database: Database
    courses: Courses
    sandbox: Sandbox
    coach: Coach
    clock: Callable[[], float]


class ClassTutor(LocalTutor):
    def __init__(self, student: Student, store: StudentStore, shared: ClassServices) -> None:
        super().__init__(
            store, self._rules_of, lambda: shared.coach, shared.clock, ClassSearcher(shared.sandbox)
        )
        self.student, self._shared = student, shared

    def look_up(self, exercise: Exercise) -> ServedExercise:
        return self._shared.courses.look_up(self.student, exercise)

    def identify(self, cell: AnswerCell) -> Assignment:
        exercise = self._shared.courses.identify(self.student, cell, partial(self._last_runs, cell))
        found = self.look_up(exercise).assignment
        return replace(found, spec=found.spec and found.spec.without_key())

    def awaited(self, course: str) -> tuple[str, ...]:
        parts = self.look_up(Exercise(course, "")).assignment.exercise.course.split("/")
        courses = ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))
        return tuple(chain.from_iterable(map(super().awaited, courses)))

    def submit(self, exercise: Exercise, work: Work, *, is_live: bool = False) -> ExerciseStatus:
        """Take a run. Code that `is_live` needs the notebook's variables or files."""
        sandbox, served = self._shared.sandbox, self.look_up(exercise)
        spec = served.assignment.spec
        case = case_of(work, served, sandbox, is_live=is_live, is_exam=self._rules_of(exercise).exam)
        report = Job[Diagnosis]() if (is_live and case.fails_in_sight) or not sandbox.works else None
        work = replace(work, submission=case.submission)
        if spec:
            work = replace(work, starter=as_code(spec.sheet.starter), revision=spec.revision)
        return super().submit(exercise, ClassWork(**vars(work), case=case, report=report))

    def awaits_report(self, exercise: Exercise, run: str) -> ClassWork | None:
        search = self._searches.of(exercise)
        work = search.work if search and search.run.id == run else None
        return work if isinstance(work, ClassWork) and work.report and not work.report.done() else None

    def take_report(self, exercise: Exercise, run: str, diagnosis: Diagnosis) -> None:
        if (work := self.awaits_report(exercise, run)) and work.report:
            work.report.finish(
                diagnosis if is_sound(diagnosis, work.submission) else Failure("it is unsound")
            )

    def ask_ta(self, exercise: Exercise, note: str) -> ExerciseStatus:
        history = self._history(exercise)
        if len(note) > MAX_TEXT_CHARACTERS:
            raise Unavailable(f"A note to a TA may have at most {MAX_TEXT_CHARACTERS:,} characters.")
        if not self.student.cohorts:
            raise Unavailable("You are in no cohort, so you have no TA. Ask your instructor to add you.")
        if history.last_run is None:
            raise Unavailable("Run the exercise first, so that the TA has your code to look at.")
        handed = Handed(note.strip(), history.last_run.cells, tuple(history.hints))
        with self._shared.database.writing() as connection:
            ask(connection, self.student.name, exercise, handed, self._clock())
        return self._status(exercise, history)

    def _status(self, exercise: Exercise, history: History) -> ExerciseStatus:
        with self._shared.database.reading() as connection:
            asked = latest_question(connection, self.student.name, exercise)
        referral = asked and Referral(asked.reply is None, asked.reply or "", asked.replied_by or "")
        status = super()._status(exercise, history)
        return replace(status, referral=(referral or Referral()) if self.student.cohorts else None)

    def _rules_of(self, exercise: Exercise) -> Rules:
        assignment = self.look_up(exercise).assignment
        with self._shared.database.reading() as connection:
            return rules_for(connection, self.student, assignment)


class BoundedCoach:
    """A `Coach` that shares one model. A request that finds its queue full gets the templates at once."""

    def __init__(self, model: Coach, health: Health) -> None:
        self._model, self._health = model, health
        self._places = Semaphore(MODEL_REQUESTS)

    def advise(self, request: HintRequest, prove: Prove) -> Advice:
        with self._place() as has_place:
            if has_place:
                return self._model.advise(request, prove)
        return replace(
            TemplateCoach().advise(request, prove), trouble="the model is busy with other students"
        )

    def score_explanation(
        self, text: str, before: Submission, after: Submission, diagnosis: Diagnosis
    ) -> ScoredReply:
        with self._place() as has_place:
            coach = self._model if has_place else TemplateCoach()
            return coach.score_explanation(text, before, after, diagnosis)

    @contextmanager
    def _place(self) -> Iterator[bool]:
        if not self._places.acquire(blocking=False):
            self._health.count("model_busy")
            yield False
            return
        try:
            with self._health.counting("model_requests"):
                yield True
        finally:
            self._places.release()
