"""Takes finished runs and `%tutor` commands to the tutor, and shows what it says."""

import json
from collections.abc import Callable
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import publish_display_data

from hinttutor_ext.kernel.capture.cell_run import CellRun
from hinttutor_ext.kernel.conversation import Conversation, Reply
from hinttutor_ext.kernel.display import views
from hinttutor_ext.kernel.display.blocks import as_text
from hinttutor_ext.kernel.display.html import as_page
from hinttutor_ext.kernel.display.panels import Panels
from hinttutor_ext.kernel.display.status import status_of
from hinttutor_ext.kernel.display.weak_spots import weak_spots
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.kernel.source.stale import notebook_path
from hinttutor_ext.kernel.tutors import open_tutor
from hinttutor_ext.tutor.records import Standing

_NOTHING_RAN = "No %%tutor cell has run since the kernel started. Run yours first: your progress is kept."


class Desk:
    def __init__(self, shell: InteractiveShell, settings: HintTutor) -> None:
        self._shell, self._tutor = shell, open_tutor(settings)
        self._panels = Panels(has_widgets=hasattr(shell, "kernel"))
        self._course = str(Path(shell.starting_dir).resolve())  # The notebook's folder, whatever `%cd` does.
        self._notebook = Path(notebook_path()).name or "-"
        self._last: Conversation | None = None

    def take(self, run: CellRun, fail_cell: Callable[[BaseException | None], None]) -> None:
        if run.notice:
            print(run.notice)
        exercise = self._tutor.identify(self._course, self._notebook, run.name or None, run.source)
        if run.takes_stated_checks and (stated := self._tutor.standing(exercise).stated):
            fail_cell(run.run_stated(stated))
        self._last = Conversation(self._tutor, exercise, run, self._shell.user_global_ns)
        self._panels.show(self._last, self._last.submit())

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

    def status(self, *, as_json: bool) -> None:
        standing = self._tutor.standing(self._last.exercise, wait=True) if self._last else None
        if as_json:
            print(json.dumps(status_of(standing)))
        else:
            print(views.status_text(standing) if standing else _NOTHING_RAN)

    def weak_spots(self) -> None:
        blocks = weak_spots(self._tutor.weak_spots())
        publish_display_data({"text/plain": as_text(blocks), "text/html": as_page(blocks)})

    def close(self) -> None:
        self._panels.close()
        self._tutor.close()

    def _print(self, reply: Reply, word: Callable[[Standing], str]) -> None:
        print(reply.refusal or word(reply.standing))
        self._panels.refresh(reply.standing)
