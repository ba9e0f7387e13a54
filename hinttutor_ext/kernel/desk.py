"""Takes finished runs and `%tutor` commands to the tutor, and shows what it says."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import publish_display_data

from hinttutor_ext.exercises.files.records import Sheet
from hinttutor_ext.exercises.files.spec import as_code
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.kernel.capture.cell_run import CellRun
from hinttutor_ext.kernel.conversation import Conversation, Reply
from hinttutor_ext.kernel.courses import look_up
from hinttutor_ext.kernel.display import views
from hinttutor_ext.kernel.display.blocks import as_text
from hinttutor_ext.kernel.display.html import as_page
from hinttutor_ext.kernel.display.panels import Panels
from hinttutor_ext.kernel.display.views import status_json
from hinttutor_ext.kernel.display.weak_spots import weak_spots
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.kernel.source.stale import notebook_path
from hinttutor_ext.kernel.tutors import open_tutor
from hinttutor_ext.tutor.records import Exercise, ExerciseStatus, Work

_NOTHING_RAN = "No exercise has run since the kernel started. Run your cell first: your progress is kept."


class Desk:
    def __init__(self, shell: InteractiveShell, settings: HintTutor) -> None:
        self._shell, self._tutor = shell, open_tutor(settings)
        self._panels = Panels(has_widgets=hasattr(shell, "kernel"))
        self._course = str(Path(shell.starting_dir).resolve())  # The notebook's folder, whatever `%cd` does.
        self._notebook = Path(notebook_path()).name or "-"
        self._last: Conversation | None = None

    def take(self, run: CellRun, fail_cell: Callable[[BaseException | None], None]) -> None:
        for notice in run.notices:
            print(f"Hint Tutor: {notice}")
        exercise = self._tutor.identify(self._course, self._notebook, run.name or None, run.source)
        if run.takes_stated_checks and (stated := self._tutor.status(exercise).stated):
            fail_cell(run.run_stated(stated))
        self._last = Conversation(self._tutor, exercise, run, self._shell.user_global_ns)
        self._panels.show(self._last, self._tutor.submit(exercise, run.work()))

    def exercise_called(self, name: str) -> Exercise:
        """In watch mode. Only a file makes a name mean the same in all of a course's notebooks."""
        exercise = self._tutor.identify(self._course, self._notebook, name, "")
        return (
            exercise if look_up(Path(self._course), name).spec else replace(exercise, notebook=self._notebook)
        )

    def exercise_like(self, source: str) -> Exercise:
        return self.exercise_called(self._tutor.identify(self._course, self._notebook, None, source).name)

    def status(self, exercise: Exercise) -> ExerciseStatus:
        return self._tutor.status(exercise)

    def take_watched(self, exercise: Exercise, submission: Submission) -> None:
        """A cell that works shows nothing, unless it has just ended a failure."""
        has_failed = submission.observed is not None and submission.observed.failed
        was_fixed = not has_failed and self._tutor.status(exercise).asks_why
        spec = look_up(Path(self._course), "" if exercise.notebook else exercise.name).spec
        sheet = spec.sheet if spec else Sheet()
        work = Work(replace(submission, task=sheet.task), Path.cwd(), as_code(sheet.starter))
        status = self._tutor.submit(exercise, work)
        self._last = Conversation(self._tutor, exercise, None, self._shell.user_global_ns)
        if has_failed or (status.asks_why and not was_fixed):
            self._panels.show(self._last, status)
        else:
            self._panels.refresh(status)

    def hint(self, text: str) -> None:
        if not self._last:
            print(_NOTHING_RAN)
        elif self._last.is_check(text):
            self._print(self._last.state_check(text), views.whole_text)
        else:
            self._print(self._last.hint(text), views.hint_text)

    def explain(self, text: str) -> None:
        if self._last:
            self._print(self._last.explain(text), views.reply_text)
        else:
            print(_NOTHING_RAN)

    def rate(self, *, helpful: bool) -> None:
        if self._last:
            self._print(self._last.rate(helpful=helpful), lambda _: "Thank you for rating this hint.")
        else:
            print(_NOTHING_RAN)

    def show_status(self, *, as_json: bool) -> None:
        status = self._tutor.status(self._last.exercise, wait=True) if self._last else None
        if as_json:
            print(json.dumps(status_json(status)))
        else:
            print(views.status_text(status) if status else _NOTHING_RAN)

    def weak_spots(self) -> None:
        blocks = weak_spots(self._tutor.weak_spots())
        publish_display_data({"text/plain": as_text(blocks), "text/html": as_page(blocks)})

    def close(self) -> None:
        self._panels.close()
        self._tutor.close()

    def _print(self, reply: Reply, word: Callable[[ExerciseStatus], str]) -> None:
        print(reply.refusal or word(reply.status))
        self._panels.refresh(reply.status)
