"""Keeps one panel for each exercise, so that a hundred runs make no more widgets than one."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.kernel.conversation import Conversation
from hinttutor_ext.kernel.display.views import whole_text
from hinttutor_ext.tutor.records import ExerciseStatus
from hinttutor_ext.tutor.refusals import Unavailable

if TYPE_CHECKING:
    from hinttutor_ext.kernel.display.panel import Panel

MAX_PANELS = 50
_POLL_SECONDS = 10
_SLOW = "The class's tutor service is slow to answer."


class Outlet:
    """Where the tutor's words on a run go: under the running cell, or into outputs kept for them."""

    def __init__(self) -> None:
        self._id = self.copy_id = ""

    @property
    def is_kept(self) -> bool:
        return bool(self._id)

    def keep(self, text: str) -> None:
        self._id = uuid4().hex
        publish_display_data({"text/plain": text}, transient={"display_id": self._id})
        if _was_run_in_an_editor():
            self.copy_id = uuid4().hex
            publish_display_data({"text/plain": ""}, transient={"display_id": self.copy_id})

    def say(self, text: str) -> None:
        if self.is_kept:
            self.show({"text/plain": text})
        else:
            print(text)

    def show(self, forms: dict[str, Any]) -> None:
        if self.is_kept:
            publish_display_data(forms, transient={"display_id": self._id}, update=True)
        else:
            publish_display_data(forms)


class Panels:
    def __init__(self, *, has_widgets: bool) -> None:
        self._has_widgets = has_widgets
        self._panels: dict[Exercise, Panel] = {}
        self._polling: asyncio.Task[None] | None = None

    def keep_place(self, outlet: Outlet, *, is_expected: bool) -> None:
        """Keep room for a late panel. Only a student who expects one is told."""
        promise = "Its panel will appear here." if self._has_widgets else "`%tutor hint` waits for it."
        outlet.keep(f"{_SLOW} {promise}" * is_expected)

    def show(self, conversation: Conversation, status: ExerciseStatus, outlet: Outlet) -> None:
        text = {"text/plain": whole_text(status)}
        if not self._has_widgets:
            outlet.show(text)
            return
        from hinttutor_ext.kernel.display.panel import Panel

        panel = self._panels.pop(status.exercise, None) or Panel(conversation, status)
        self._panels[status.exercise] = panel
        panel.take_run(conversation, status)
        outlet.show(panel.controls.view() | text)
        if outlet.copy_id or (_was_run_in_an_editor() and not outlet.is_kept):
            panel.saved.publish(status, outlet.copy_id)
        self._polling = self._polling or asyncio.ensure_future(self._poll())
        if len(self._panels) > MAX_PANELS:
            self._panels.pop(next(iter(self._panels))).close()

    def refresh(self, status: ExerciseStatus) -> None:
        if panel := self._panels.get(status.exercise):
            panel.show(status)

    def close(self) -> None:
        if self._polling:
            self._polling.cancel()
        while self._panels:
            self._panels.popitem()[1].close()

    async def _poll(self) -> None:
        """The service cannot call a kernel, so panels that wait for a TA, a timer or an exam's end ask.

        They take turns, so that many of them cost the service no more than one, until one has news.
        """
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            waiting = [panel for panel in reversed(self._panels.values()) if panel.is_waiting]
            with suppress(Unavailable):  # The student's own next request will say so.
                for panel in sorted(waiting, key=lambda panel: panel.polled_at):
                    if not await panel.poll():
                        break


def _was_run_in_an_editor() -> bool:
    """Consoles and batch runners name no cell. They need no copy: they show the text, or save the widgets."""
    shell: Any = get_ipython()
    return hasattr(shell, "kernel") and "cellId" in shell.get_parent().get("metadata", {})
