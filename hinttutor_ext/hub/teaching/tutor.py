"""One student's tutor on the service, and how it shares the class's sandbox and model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from threading import Semaphore, Timer

from hinttutor_ext.diagnosis.entry import BACKSTOP_SECONDS
from hinttutor_ext.diagnosis.evidence.run import Comparison
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.files.spec import NO_FILE, as_code
from hinttutor_ext.exercises.identity import AnswerCell, Assignment, Exercise
from hinttutor_ext.exercises.outcome import HIDDEN, NotRun, Outcome
from hinttutor_ext.exercises.running import headline
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.models.advice import Advice
from hinttutor_ext.hints.records import HintRequest, ScoredReply
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.health import Health
from hinttutor_ext.hub.sandbox.queue import Sandbox
from hinttutor_ext.hub.sandbox.tasks import HIDDEN_FAILURE, Key, KeyedSubmission, is_sound
from hinttutor_ext.hub.storage.cohorts import is_instructor
from hinttutor_ext.hub.storage.database import Database
from hinttutor_ext.hub.storage.students import Handed, StudentStore, ask, latest_question
from hinttutor_ext.hub.teaching.courses import Courses, ServedExercise, rules_for
from hinttutor_ext.hub.wire import Declined
from hinttutor_ext.runner.job import LATE, Failure, Job
from hinttutor_ext.tutor.coach import Coach, Prove, TemplateCoach
from hinttutor_ext.tutor.events import Ran
from hinttutor_ext.tutor.history import History
from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.records import ExerciseStatus, Referral, Rules, Work
from hinttutor_ext.tutor.refusals import MAX_TEXT_CHARACTERS
from hinttutor_ext.tutor.replies import EXAM

REPORT_SECONDS = BACKSTOP_SECONDS + 5

MODEL_REQUESTS = 8
_BUSY = "the model is busy with other students"


@dataclass(frozen=True, kw_only=True)
class ClassWork(Work):
    case: KeyedSubmission
    report: Job[Diagnosis] | None = field(default=None, compare=False)
    """Set where the student's own worker searches. What it reports finishes this job."""


class ClassSearcher:
    """A `Searcher` that uses the sandbox or the student's own worker. Where a job fails, the rules decide."""

    patience = 0.0
    """The sandbox knows how busy it is, and so how long a student should wait."""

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
        with self._shared.database.reading() as connection:
            is_exam = rules_for(connection, self.student, served.assignment).exam
            is_by_instructor = is_instructor(connection, self.student.account)
        case = case_of(
            work, served, sandbox, is_live=is_live, is_exam=is_exam, is_by_instructor=is_by_instructor
        )
        needs_the_notebook = is_live and (case.fails_in_sight or case.is_only_doubted)
        report = Job[Diagnosis]() if needs_the_notebook or not sandbox.works else None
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
        if self._rules_of(exercise).exam:
            raise Declined(403, EXAM)
        if len(note) > MAX_TEXT_CHARACTERS:
            raise Declined(413, f"A note to a TA may have at most {MAX_TEXT_CHARACTERS:,} characters.")
        if not self.student.cohorts:
            raise Declined(409, "You are in no cohort, so you have no TA. Ask your instructor to add you.")
        if history.last_run is None:
            raise Declined(409, "Run the exercise first, so that the TA has your code to look at.")
        handed = Handed(note.strip(), history.last_run.cells, tuple(history.hints))
        with self._shared.database.writing() as connection:
            ask(connection, self.student.name, exercise, handed, self._clock())
        return self._status(exercise, history)

    def _runs_around(self, exercise: Exercise, failure: Ran, fix: Ran) -> None:
        """A student's code runs only in the sandbox here. Their kernel sends the two runs."""

    def _status(self, exercise: Exercise, history: History) -> ExerciseStatus:
        with self._shared.database.reading() as connection:
            asked = latest_question(connection, self.student.name, exercise)
        status = super()._status(exercise, history)
        referral = Referral()
        if asked and not status.exam:
            referral = Referral(asked.reply is None, asked.reply or "", asked.replied_by or "")
        return replace(status, referral=referral if self.student.cohorts else None)

    def _rules_of(self, exercise: Exercise) -> Rules:
        assignment = self.look_up(exercise).assignment
        with self._shared.database.reading() as connection:
            return rules_for(connection, self.student, assignment)


def case_of(
    work: Work,
    served: ServedExercise,
    sandbox: Sandbox,
    *,
    is_live: bool,
    is_exam: bool,
    is_by_instructor: bool = False,
) -> KeyedSubmission:
    """The work with the verdict of every check. A pickle or a key from a kernel is dropped unread."""
    sent, spec = work.submission, served.assignment.spec or NO_FILE
    checks = tuple(check for check in sent.checks if not check.hidden)
    missing = tuple(check for check in spec.without_key().checks if check not in checks)
    setup = (spec.setup * (not sent.setup.startswith(spec.setup))) + sent.setup + "\n" + (work.recipe or "")
    own = replace(
        sent, checks=checks, setup=setup, reference=None, variables=b"", task=spec.sheet.task or sent.task
    )
    hidden = tuple(check for check in spec.checks if check.hidden)
    key = Key() if is_exam else Key(hidden, spec.reference)  # The verdict of a hidden check is a hint too.
    outcome = sent.observed or Outcome()
    is_due = not outcome.failed and (bool(outcome.checks) or not work.is_watched)
    if is_due and missing and is_live:
        outcome += Outcome(
            not_run=tuple(NotRun(headline(check).call, "needs_the_notebook") for check in missing)
        )
    elif is_due and (missing or sent.observed is None):  # The Try page, or a kernel with an older copy.
        own = replace(own, checks=checks + missing, inputs=own.inputs or spec.sheet.inputs, observed=None)
        outcome = sandbox.run_checks(KeyedSubmission(own, Key(), served.files, is_by_instructor))
    case = KeyedSubmission(replace(own, observed=outcome), key, served.files, is_by_instructor)
    if hidden and is_due and not outcome.failed:
        passes = None if is_exam or work.recipe is None else sandbox.passes_hidden_checks(case)
        if passes is None:
            outcome += Outcome(not_run=(NotRun(HIDDEN, "exam" if is_exam else "needs_the_notebook"),))
        else:
            outcome += Outcome((replace(HIDDEN_FAILURE, passed=passes),))
    return replace(case, submission=replace(own, observed=outcome))


def reference_passes(served: ServedExercise, sandbox: Sandbox) -> bool | None:
    """As `passes_hidden_checks`, whose workers alone may hold a reference. True where there is none."""
    spec = served.assignment.spec
    if not (spec and spec.reference):
        return True
    answer = spec.applied_to(Submission((Cell(spec.reference),)))
    return sandbox.passes_hidden_checks(KeyedSubmission(answer, files=served.files))


class BoundedCoach:
    """A `Coach` that shares one model. A request that finds its queue full gets the templates at once."""

    def __init__(self, model: Coach, health: Health) -> None:
        self._model, self._health = model, health
        self._places = Semaphore(MODEL_REQUESTS)

    def wake(self) -> None:
        self._model.wake()

    def advise(self, request: HintRequest, prove: Prove) -> Advice:
        with self._free_coach() as coach:
            advice = coach.advise(request, prove)
        return advice if coach is self._model else replace(advice, trouble=_BUSY)

    def score_explanation(
        self,
        text: str,
        before: Submission,
        after: Submission,
        diagnosis: Diagnosis,
        runs: Comparison | None = None,
    ) -> ScoredReply:
        with self._free_coach() as coach:
            return coach.score_explanation(text, before, after, diagnosis, runs)

    @contextmanager
    def _free_coach(self) -> Iterator[Coach]:
        if not self._places.acquire(blocking=False):
            self._health.count("model_busy")
            yield TemplateCoach()
            return
        try:
            with self._health.counting("model_requests"):
                yield self._model
        finally:
            self._places.release()
