"""One answer's exchange with the tutor. The panel and `%tutor` both speak through this."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.identity import Assignment, Exercise
from hinttutor_ext.exercises.outcome import ENDLESS, Outcome
from hinttutor_ext.hints.meanings import asks_for_meaning
from hinttutor_ext.kernel.answers.answer import Answer, digest_of
from hinttutor_ext.kernel.answers.checker import Checker
from hinttutor_ext.kernel.journal import RanCell
from hinttutor_ext.notebook.names import names_in
from hinttutor_ext.tutor.events import Event
from hinttutor_ext.tutor.protocol import Tutor
from hinttutor_ext.tutor.records import ExerciseStatus, Work
from hinttutor_ext.tutor.refusals import KeepTrying, NeedsHypothesis, Refusal
from hinttutor_ext.tutor.replies import STATE_A_CHECK, word_meaning, word_refusal
from hinttutor_ext.tutor.runs import failures_of
from hinttutor_ext.tutor.stated import THE_CELL, read_statement

PassedTest = tuple[RanCell, tuple[Check, ...]]
_SECONDS_TO_GET_IN = 1


@dataclass(frozen=True)
class Reply:
    status: ExerciseStatus
    refusal: str = ""
    """Empty if the request was met: the status then holds the answer."""
    is_early: bool = False
    is_met: bool = False
    """The `refusal` is all that was asked for."""


@dataclass
class Conversation:
    tutor: Tutor
    assignment: Assignment
    answer: Answer
    checker: Checker
    other_tests: list[PassedTest]
    """The exercise's other test cells that have passed, with their checks."""
    stated_inputs: dict[Exercise, tuple[str, ...]]
    """What was typed in the run that `it should print` is about. The store never holds that."""

    @property
    def exercise(self) -> Exercise:
        return self.assignment.exercise

    def submit(self, before: ExerciseStatus, *, is_doubted: bool = False) -> ExerciseStatus:
        return self.send(self.check(before, lambda _: None, is_doubted=is_doubted))

    def check(
        self,
        before: ExerciseStatus,
        fail: Callable[[BaseException | None], None],
        *,
        is_doubted: bool = False,
    ) -> Work:
        """Finish checking the answer. It runs code, so it belongs on the cells' thread."""
        others = [check for _, checks in self.other_tests for check in checks]
        # An edit that mends one test cell may have broken another.
        due = self.other_tests if before.state == "failing" else []
        again = [check for cell, checks in due if self.answer.can_repeat(cell) for check in checks]
        typed = self.stated_inputs.get(self.exercise) or None
        stated = tuple(replace(one, inputs=typed) if one.kind == "output" else one for one in before.stated)
        work, failure = self.answer.check(self.checker, stated, others, again)
        if self.assignment.has_hidden_checks:
            work = replace(work, recipe=self.answer.program.recipe(self.checker.spec.setup))
        if (is_doubted or before.is_doubted) and work.submission.observed == Outcome():
            whole = self.answer.program.submission(self.checker.spec, (), with_values=True)
            work = replace(work, submission=replace(whole, observed=Outcome(), is_doubted=True))
        fail(failure)
        return replace(work, deleted_tests=self._deleted_tests(before))

    def send(self, work: Work) -> ExerciseStatus:
        status = self.tutor.submit(self.exercise, work)
        # Only its search can say how a doubted run went.
        return self.tutor.status(self.exercise, wait=True) if work.submission.is_doubted else status

    def doubt(self) -> ExerciseStatus:
        """Have a run that nothing checks searched for silent slips. Any other stays as it stands."""
        status = self.tutor.status(self.exercise)
        is_judged = status.run and (status.state != "unchecked" or status.run.checks or status.run.not_run)
        return status if is_judged else self.submit(status, is_doubted=True)

    def hint(self, hypothesis: str) -> Reply:
        """Pay for a hint. A bare value is taken as the answer to the last hint's question."""
        if told := self._meaning(hypothesis):
            return told
        result = self.tutor.hint(self.exercise, hypothesis)
        if result == NeedsHypothesis("contentless") and re.search(r"\d|None|True|False", hypothesis):
            answered = self.tutor.answer(self.exercise, hypothesis)
            return self._reply(answered if isinstance(answered, Event) else result)
        return self._reply(result)

    def wonder(self, text: str) -> Reply:
        """Take what the student says of code that fails nothing: a check, or else a doubt."""
        if read_statement(text) or not text.strip():
            return self.state_check(text)
        status = self.doubt()
        return self.hint(text) if status.is_doubted else Reply(status, STATE_A_CHECK)

    def respond(self, text: str) -> Reply:
        """Answer what the latest hint asks, or else the post-mortem."""
        status = self.tutor.status(self.exercise)
        take = self.tutor.explain if status.asks_why and not status.takes_answer else self.tutor.answer
        return self._meaning(text) or self._reply(take(self.exercise, text))

    def skip(self) -> Reply:
        return self._reply(self.tutor.skip(self.exercise))

    def explain(self, text: str) -> Reply:
        """Answer the post-mortem, or else what the latest hint asks."""
        status = self.tutor.status(self.exercise)
        if status.takes_answer and not status.asks_why:
            return self.respond(text)
        return self._reply(self.tutor.explain(self.exercise, text))

    def rate(self, *, helpful: bool) -> Reply:
        return self._reply(self.tutor.rate(self.exercise, helpful=helpful))

    def is_check(self, text: str) -> bool:
        """Whether a text states a check. During a failure only a correction does; the rest are theories."""
        if not (stated := read_statement(text)):
            return False
        status = self.tutor.status(self.exercise)
        known = {one.call: one.value for one in status.statements}
        is_failing = status.state == "failing" and not status.is_doubted
        return not is_failing or known.get(stated.call, stated.value) != stated.value

    def state_check(self, text: str) -> Reply:
        if stated := read_statement(text):
            if stated.is_printed and self.answer.prints_with(stated.call):
                stated = stated._replace(call=THE_CELL)  # As a call of its own, it would outlive the edit.
            if stated.check.kind == "output":
                self.stated_inputs[self.exercise] = self.answer.program.inputs
            elif advice := self._misfit(stated.call, stated.check):
                return Reply(self.tutor.status(self.exercise), advice)
        return self._resubmit(self.tutor.state_check(self.exercise, str(stated or text)))

    def withdraw_check(self, text: str) -> Reply:
        """Take back a stated check, which is named by its call or in full."""
        stated = read_statement(text) or read_statement(f"{text} should be 0")
        return self._resubmit(self.tutor.withdraw_check(self.exercise, stated.call if stated else text))

    def _meaning(self, text: str) -> Reply | None:
        """A request to have the error explained is met at once, and nothing of it is kept."""
        if not (request := asks_for_meaning(text)):
            return None
        status = self.tutor.status(self.exercise)
        return Reply(status, word_meaning(status, plainer=request == "plainer"), is_met=True)

    def _misfit(self, call: str, check: Check) -> str:
        """Why a call fails before it gets into the student's code. Such a check could never pass."""
        if unknown := sorted(filter(self.answer.roles.is_undefined, names_in(call).needed)):
            return f"Nothing is called `{unknown[0]}` yet. {STATE_A_CHECK}"
        self.answer.program.require(names_in(call).needed)
        error = replace(self.checker, seconds=_SECONDS_TO_GET_IN).run([check])[0].first_error
        if error and error.line is None and error.kind not in (ENDLESS, "AssertionError"):
            return f"I have not kept that check, as `{call}` cannot be run: {error.kind}: {error.message}."
        return ""

    def _resubmit(self, result: Event | Refusal) -> Reply:
        if not isinstance(result, Event):
            return self._reply(result)
        return Reply(self.submit(self.tutor.status(self.exercise)))

    def _deleted_tests(self, before: ExerciseStatus) -> tuple[str, ...]:
        """The failing test cells that are gone, or that have since been run with something else in them."""
        saved, journal = self.answer.roles.saved, self.answer.roles.journal
        origins = [failure.origin for failure in failures_of(before.run) if failure.origin.test_cell_id]
        cells = [*saved.cells.values(), *journal.cells] if origins else []
        living = {key for cell in cells for key in (cell.id, digest_of(cell.text))}
        return tuple(
            origin.test_digest
            for origin in origins
            if origin.test_cell_id in journal.deleted
            or any(
                c.id == origin.test_cell_id and digest_of(c.text) != origin.test_digest for c in journal.cells
            )
            or (saved.cells and living.isdisjoint((origin.test_cell_id, origin.test_digest)))
        )

    def _reply(self, result: Event | Refusal) -> Reply:
        status = self.tutor.status(self.exercise)
        if isinstance(result, Event):
            return Reply(status)
        return Reply(status, word_refusal(result, status), isinstance(result, KeepTrying))
