"""What the student can ask about one exercise. The panel and `%tutor` both speak through this."""

import builtins
from dataclasses import dataclass
from typing import Any

from hinttutor_ext.kernel.capture.cell_run import CellRun
from hinttutor_ext.notebook.names import names_in
from hinttutor_ext.tutor.events import Event
from hinttutor_ext.tutor.protocol import Tutor
from hinttutor_ext.tutor.records import Exercise, ExerciseStatus
from hinttutor_ext.tutor.refusals import KeepTrying, Refusal
from hinttutor_ext.tutor.replies import STATE_A_CHECK, word_refusal
from hinttutor_ext.tutor.stated import check_of, is_about, read_statement


@dataclass(frozen=True)
class Reply:
    status: ExerciseStatus
    refusal: str = ""
    """Empty if the request was met: the status then holds the answer."""
    is_early: bool = False


@dataclass(frozen=True)
class Conversation:
    tutor: Tutor
    exercise: Exercise
    run: CellRun | None
    """None in watch mode, where the notebook's own cells are the only checks."""
    namespace: dict[str, Any]

    def hint(self, hypothesis: str) -> Reply:
        return self._reply(self.tutor.hint(self.exercise, hypothesis))

    def explain(self, text: str) -> Reply:
        """Answers whichever question is open: the edge case of a level 4 hint, or the post-mortem."""
        if self.tutor.status(self.exercise).takes_edge_case:
            return self._reply(self.tutor.answer(self.exercise, text))
        return self._reply(self.tutor.explain(self.exercise, text))

    def rate(self, *, helpful: bool) -> Reply:
        return self._reply(self.tutor.rate(self.exercise, helpful=helpful))

    def is_check(self, text: str) -> bool:
        """Once a stated check fails, only a correction of it is a check: "i should be 1" is then a theory."""
        if not self.run or not self.run.takes_stated_checks:
            return False
        statement = read_statement(text)
        if statement is None or not self.run.failed:
            return statement is not None
        is_known = any(is_about(check, statement.call) for check in self.run.stated)
        return is_known and check_of(*statement) not in self.run.stated

    def state_check(self, text: str) -> Reply:
        """This runs the student's code, so it belongs on the thread that runs cells."""
        if not self.run:
            return Reply(
                self.tutor.status(self.exercise), "To check a call, put an `assert` in a cell and run it."
            )
        statement = read_statement(text)
        needed = names_in(statement.call).needed if statement else set()
        if unknown := sorted(needed - self.namespace.keys() - vars(builtins).keys()):
            advice = f"Nothing is called `{unknown[0]}` yet. {STATE_A_CHECK}"
            return Reply(self.tutor.status(self.exercise), advice)
        stated = self.tutor.state_check(self.exercise, text)
        if not isinstance(stated, Event):
            return self._reply(stated)
        self.run.run_stated(self.tutor.status(self.exercise).stated)
        return Reply(self.tutor.submit(self.exercise, self.run.work()))

    def _reply(self, result: Event | Refusal) -> Reply:
        status = self.tutor.status(self.exercise)
        if isinstance(result, Event):
            return Reply(status)
        return Reply(status, word_refusal(result, status), isinstance(result, KeepTrying))
