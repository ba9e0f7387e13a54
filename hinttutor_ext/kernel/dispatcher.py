"""Takes each finished run, and each `%tutor` command, to the tutor, and shows what it says."""

import json
import os
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import publish_display_data

from hinttutor_ext.exercises.files.course import Course
from hinttutor_ext.exercises.files.records import Settings
from hinttutor_ext.exercises.files.spec import NO_FILE
from hinttutor_ext.exercises.identity import AnswerCell, Assignment, Exercise, assignment_of
from hinttutor_ext.exercises.shown import show_error
from hinttutor_ext.exercises.starter import is_blank
from hinttutor_ext.kernel.answers.answer import Answer, answers_in
from hinttutor_ext.kernel.answers.checker import Checker, run_setup
from hinttutor_ext.kernel.answers.roles import Roles, Subject
from hinttutor_ext.kernel.answers.saved_notebook import saved_notebook
from hinttutor_ext.kernel.capture.cell_run import CellRun
from hinttutor_ext.kernel.conversation import Conversation, PassedTest, Reply
from hinttutor_ext.kernel.display import views
from hinttutor_ext.kernel.display.blocks import as_page, as_text
from hinttutor_ext.kernel.display.panels import Outlet, Panels
from hinttutor_ext.kernel.display.weak_spots import weak_spots
from hinttutor_ext.kernel.errands import Errands, Steps, ask
from hinttutor_ext.kernel.faults import StandsBack, describe_fault
from hinttutor_ext.kernel.journal import Journal, RanCell
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.notebook.names import names_in
from hinttutor_ext.notebook.statements import binds_of
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.coach import choose_coach
from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.protocol import Tutor
from hinttutor_ext.tutor.records import ExerciseStatus, Rules
from hinttutor_ext.tutor.refusals import Unavailable, reading_files
from hinttutor_ext.tutor.runs import awaits_its_cell
from hinttutor_ext.tutor.stated import read_statement
from hinttutor_ext.tutor.store.log import Store, store_path

Fail = Callable[[BaseException | None], None]

_NOTHING_RAN = "There is no run to talk about. Run your cell first: your progress is kept."
_RUN_AGAIN = "The class's tutor service answered too late for this run. Run the cell again."
_TEST_CELLS_KEPT = 10


class Dispatcher:
    def __init__(self, shell: InteractiveShell, settings: HintTutor, journal: Journal) -> None:
        self._shell, self._settings, self._journal = shell, settings, journal
        self._course = Path(shell.starting_dir).resolve()  # The notebook's folder, whatever `%cd` does.
        self._panels, self._runner = Panels(has_widgets=hasattr(shell, "kernel")), Runner()
        self._is_on_a_hub = bool(os.environ.get("HINTTUTOR_URL", "").strip())
        self._errands = Errands(is_remote=self._is_on_a_hub)
        self._named: dict[str, Assignment] = {}
        """What the tutor last said of each name, for a cell that cannot wait to hear it again."""
        self._started_with = NO_FILE
        """The file whose setup and inputs the latest `%%tutor` cell got."""
        self._last: Conversation | Answer | None = None
        """What `%tutor` is about. An answer is one that the tutor could not be told of yet."""
        self._why_none = _NOTHING_RAN
        self._unexplained: Conversation | None = None
        self._waiting: set[Exercise] = set()
        """Those for which even a run with no asserts would be news."""
        self._passed_tests: defaultdict[Exercise, dict[str, PassedTest]] = defaultdict(dict)
        self._stated_inputs: dict[Exercise, tuple[str, ...]] = {}
        self._subjects: dict[str, bool] = {}
        """The names that test cells are about, and whether each has passed."""

    def start(self, cell: RanCell) -> CellRun:
        """Start the run of a `%%tutor` cell, with its exercise's setup, inputs and time limit."""
        run, exercise = CellRun(self._shell, cell), Exercise(str(self._course), cell.name)
        self._errands.allow(self._settings.hub_wait)
        with suppress(Unavailable):  # The cell runs all the same, and the trouble is told afterwards.
            if cell.name:
                named = AnswerCell(exercise.course, "-", cell.name, "")
                if self._errands.comes_in_time(
                    reply := self._errands.send(partial(self._tutor.identify, named))
                ):
                    self._named[cell.name] = reply.result()
        assignment = self._last_known(cell.name)
        self._started_with = assignment.spec or NO_FILE
        try:
            run_setup(self._started_with.setup, self._shell.user_global_ns, self._journal.supplied)
        except Exception as error:
            cause = f"{type(error).__name__}: {show_error(error)}"
            raise StandsBack(f"the setup in the file of `{cell.name}` raised {cause}") from error
        run.start(self._journal, self._time_limit(assignment), assignment.spec)
        return run

    def take(self, run: CellRun, fail: Fail) -> None:
        """Send on what a finished cell means for any exercise. `fail` fails a `%%tutor` cell."""
        if run.cell.header:
            fail(run.failure)
            for notice in run.faulty_checks():
                print(f"Hint Tutor: {notice}")
        else:
            self._errands.allow(self._settings.hub_wait)
            if not self._may_be_news(run):
                return
        if run.failed:
            self.forget_last()
        try:
            for answer in answers_in(run, self._roles(run.cell)):
                if run.cell.header or run.failed:
                    self._last = answer
                self._submit(answer, fail if run.cell.header else lambda _: None)
        except StandsBack as reason:
            self._why_none = describe_fault(reason)
            raise

    def forget_last(self) -> None:
        """A hint must never be about an exercise before the one last run."""
        self._last, self._why_none = None, _NOTHING_RAN

    def hint(self, text: str) -> None:
        last = self._conversation()
        if last.is_check(text) if last else read_statement(text):
            self.state_check(text)
            return
        if not last or self._tutor.status(last.exercise).state in ("passing", "unchecked"):
            self._doubt_latest_cell()
        self._print(lambda last: last.hint(text), views.hint_text)

    def look(self) -> None:
        """Show the panel of the cell that ran last, whether or not it failed."""
        status = self._doubt_latest_cell()
        if status and (last := self._conversation()):
            self._waiting.add(status.exercise)  # The student may state a check in the panel.
            self._panels.show(last, status, Outlet())
        else:
            print(self._why_none)

    def skip(self) -> None:
        self._print(
            lambda last: last.skip(), lambda _: "Very well. I will not ask about it again.", self._asking()
        )

    def state_check(self, text: str) -> None:
        last, stated = self._conversation(), read_statement(text)
        if stated and (last is None or last.answer.is_watched) and (answer := self._answer_for(stated.call)):
            is_same = last is not None and last.answer.subject.cell is answer.subject.cell
            if not (last and is_same and last.answer.roles.current is answer.subject.cell):
                self._last = self._converse(answer, last.assignment if last and is_same else None)
        self._print(lambda last: last.state_check(text), views.whole_text)

    def withdraw_check(self, text: str) -> None:
        self._print(lambda last: last.withdraw_check(text), views.whole_text)

    def explain(self, text: str) -> None:
        self._print(lambda last: last.explain(text), views.reply_text, self._asking())

    def answer(self, text: str) -> None:
        self._print(lambda last: last.respond(text), views.reply_text, self._asking())

    def rate(self, *, helpful: bool) -> None:
        self._print(lambda last: last.rate(helpful=helpful), lambda _: "Thank you for rating this hint.")

    def show_status(self, *, as_json: bool) -> None:
        last = self._conversation()
        status = self._tutor.status(last.exercise, wait=True) if last else None
        if as_json:
            print(json.dumps(views.status_json(status)))
        else:
            print(views.status_text(status) if status else self._why_none)

    def weak_spots(self) -> None:
        self._errands.finish()
        blocks = weak_spots(self._tutor.weak_spots())
        publish_display_data({"text/plain": as_text(blocks), "text/html": as_page(blocks)})

    def close(self) -> None:
        self._errands.close()
        self._panels.close()
        self._runner.close()
        if "_tutor" in vars(self):
            self._tutor.close()

    @cached_property
    def _tutor(self) -> Tutor:
        if self._is_on_a_hub:  # The service's settings then hold, and not these.
            from hinttutor_ext.hub.client.line import Line
            from hinttutor_ext.hub.client.tutor import HubTutor

            return HubTutor(Line.from_environment())
        settings = self._settings

        def rules(exercise: Exercise) -> Rules:
            own = Settings(
                struggle_minutes=settings.struggle_minutes,
                typos="gated" if settings.typos == "gated" else None,
            )
            return Rules.of(self._on_disk(exercise).settings.over(own))

        return LocalTutor(
            Store(store_path(settings.store_folder)),
            rules,
            lambda: choose_coach(settings.model, settings.model_url, settings.model_timeout),
        )

    @cached_property
    def _left_failing(self) -> Future[tuple[str, ...]]:
        """What was left failing before this kernel started. It is asked for once, whatever comes of that."""
        reply = self._errands.send(partial(self._tutor.awaited, str(self._course)))
        self._errands.comes_in_time(reply)
        return reply

    def _was_left_failing(self, cell: RanCell) -> bool:
        reply = self._left_failing
        awaited = reply.result() if reply.done() and not reply.exception() else ()
        return not {cell.id, *binds_of(cell.work)}.isdisjoint(awaited)

    def _last_known(self, name: str) -> Assignment:
        return self._named.get(name) or self._on_disk(Exercise(str(self._course), name))

    def _on_disk(self, exercise: Exercise) -> Assignment:
        with reading_files():
            return assignment_of(exercise, Course.around(self._course))

    def _time_limit(self, assignment: Assignment) -> float:
        own = assignment.settings.time_limit
        return self._settings.time_limit if own is None else own

    def _checker(self, answer: Answer, assignment: Assignment) -> Checker:
        return Checker(answer.program, assignment.spec or NO_FILE, self._runner, self._time_limit(assignment))

    def _roles(self, cell: RanCell) -> Roles:
        saved = saved_notebook(self._course, self._journal.notebook_file)
        return Roles(self._journal, self._shell.user_global_ns, cell, saved, self._subjects)

    def _may_be_news(self, run: CellRun) -> bool:
        """Whether a watched cell holds a bug or a check, or could end a failure by working."""
        cell = run.cell
        if cell.checks or run.otter_files or (run.is_asked_about and run.failed) or ".check(" in cell.source:
            return True
        only_imports = bool(cell.statements) and all(statement.is_import for statement in cell.statements)
        if run.raised_on_purpose or (
            is_blank(cell.source) and not (only_imports or isinstance(run.error, ImportError))
        ):
            return False
        return run.failed or bool(self._waiting) or self._was_left_failing(cell)

    def _doubt_latest_cell(self) -> ExerciseStatus | None:
        """Turn to the cell that ran last, which the tutor may have passed over because it worked."""
        last = self._conversation()
        cell = next((cell for cell in reversed(self._journal.cells) if not is_blank(cell.source)), None)
        if cell and not (last and last.answer.roles.current is cell):
            if cell.stopped_at is not None:
                return None
            roles = self._roles(cell)
            if not cell.checks:
                last = self._last = self._converse(Answer(roles, Subject(roles.variable_of(cell), cell)))
        if last is None:
            return None
        status = last.doubt()
        self._note(last, status)
        return status

    def _answer_for(self, call: str) -> Answer | None:
        """In watch mode, the answer that a stated check is about: the one it names, or else the last cell."""
        worked = [cell for cell in self._journal.cells if not cell.is_test and not is_blank(cell.source)]
        if not worked:
            return None
        roles = self._roles(RanCell(""))
        name = roles.subject_among(names_in(call).needed) or ""
        cell = roles.source_of(name) if name else worked[-1]
        return Answer(self._roles(cell), Subject(name, cell)) if cell and cell.stopped_at is None else None

    def _converse(self, answer: Answer, assignment: Assignment | None = None) -> Conversation:
        assignment = assignment or self._tutor.identify(answer.describe(self._course))
        checker = self._checker(answer, assignment)
        passed, own = self._passed_tests[assignment.exercise], _key_of(answer)
        others = [test for key, test in passed.items() if own and key != own]
        return Conversation(self._tutor, assignment, answer, checker, others, self._stated_inputs)

    def _conversation(self) -> Conversation | None:
        """The last run's. If the tutor could not be reached then, the run is sent now."""
        self._errands.finish()
        if isinstance(self._last, Answer):
            conversation = self._converse(self._last)
            self._require_its_setup(conversation)
            conversation.submit(self._tutor.status(conversation.exercise))
            self._last = conversation
        return self._last

    def _submit(self, answer: Answer, fail: Fail) -> None:
        """Whether the cell fails must not depend on whether the tutor answers, nor on how soon."""
        outlet, is_judged = Outlet(), False

        def judge(failure: BaseException | None) -> None:
            nonlocal is_judged
            if not is_judged:
                is_judged = True
                fail(failure)

        def judge_alone() -> None:
            if not is_judged:
                checker = self._checker(answer, self._last_known(answer.roles.current.name))
                judge(answer.check(checker, (), [], [])[1])

        steps = self._exchange(answer, answer.describe(self._course), judge, outlet)
        is_expected = self._last is answer
        try:
            is_done = self._errands.run(steps, lambda fault: outlet.say(describe_fault(fault) * is_expected))
        except Unavailable:
            judge_alone()
            raise
        if not is_done:
            judge_alone()
            self._panels.keep_place(outlet, is_expected=is_expected)

    def _exchange(self, answer: Answer, described: AnswerCell, fail: Fail, outlet: Outlet) -> Steps[None]:
        tutor, cell = self._tutor, answer.roles.current
        assignment = yield from ask(lambda: tutor.identify(described))
        before = yield from ask(lambda: tutor.status(assignment.exercise))
        conversation, unknown = self._converse(answer, assignment), assignment.unknown
        if answer.is_watched and before.run is None and not (self._last is answer or answer.has_own_checks):
            return
        self._require_its_setup(conversation)
        if outlet.is_kept and self._has_run_since(cell):  # The checks would judge that cell's work.
            raise Unavailable(_RUN_AGAIN)
        if unknown and cell.name and not answer.is_watched and (unknown.nearest or not answer.has_own_checks):
            outlet.say(f"Hint Tutor: {unknown}")
        work = conversation.check(before, fail)
        status = yield from ask(lambda: conversation.send(work))
        is_shown = not answer.is_watched or _is_worth_showing(before, status, answer)
        is_news = (is_shown or status.run != before.run) and not self._has_run_since(cell)
        if is_news or self._last is answer:
            self._last = conversation
        self._note(conversation, status)
        if is_shown:
            self._panels.show(conversation, status, outlet)
        else:
            self._panels.refresh(status)

    def _has_run_since(self, cell: RanCell) -> bool:
        """Whether a later cell has run code."""
        since = takewhile(lambda other: other is not cell, reversed(self._journal.cells))
        return any(not is_blank(other.source) for other in since)

    def _require_its_setup(self, conversation: Conversation) -> None:
        """A cell that ran before the service had sent its setup may have failed for that alone."""
        cell, spec, had = conversation.answer.roles.current, conversation.checker.spec, self._started_with
        if cell.name and not conversation.answer.is_watched:
            self._named[cell.name] = conversation.assignment
            if (spec.setup, spec.sheet.inputs) != (had.setup, had.sheet.inputs):
                raise Unavailable(_RUN_AGAIN)

    def _note(self, conversation: Conversation, status: ExerciseStatus) -> None:
        answer, passed = conversation.answer, self._passed_tests[status.exercise]
        if status.asks_why:
            self._unexplained = conversation
        if status.stated or awaits_its_cell(status.run):
            self._waiting.add(status.exercise)
        else:
            self._waiting.discard(status.exercise)
        if answer.origin.test_digest and not answer.origin.is_call:
            self._subjects[answer.subject.name] = status.state == "passing"
            passed.pop(_key_of(answer), None)
            if not answer.outcome.failed:
                passed[_key_of(answer)] = answer.roles.current, answer.all_checks
            if len(passed) > _TEST_CELLS_KEPT:
                del passed[next(iter(passed))]

    def _asking(self) -> Conversation | None:
        """The one with an open question. A post-mortem stays open while the student runs other checks."""
        for conversation in filter(None, (self._conversation(), self._unexplained)):
            status = self._tutor.status(conversation.exercise)
            if status.takes_answer or status.asks_why or status.is_doubted:
                return conversation
        return None

    def _print(
        self,
        request: Callable[[Conversation], Reply],
        word: Callable[[ExerciseStatus], str],
        to: Conversation | None = None,
    ) -> None:
        if not (last := to or self._conversation()):
            print(self._why_none)
            return
        reply = request(last)
        print(reply.refusal or word(reply.status))
        self._note(last, reply.status)
        self._panels.refresh(reply.status)


def _key_of(answer: Answer) -> str:
    return answer.origin.test_cell_id or answer.origin.test_digest


def _is_worth_showing(before: ExerciseStatus, status: ExerciseStatus, answer: Answer) -> bool:
    """A watched cell that works shows nothing, unless it ends a failure, or the student would think so."""
    if answer.outcome.failed or status.is_doubted or (status.asks_why and not before.asks_why):
        return True
    failures = status.run.failures if status.run and status.run.origin == answer.origin else ()
    return any(failure.hidden or status.stated or before.state == "failing" for failure in failures)
