"""Keeps one panel for each exercise, so that a hundred runs make no more widgets than one."""

from typing import TYPE_CHECKING, Any

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.kernel.conversation import Conversation
from hinttutor_ext.kernel.display.views import whole_text
from hinttutor_ext.tutor.records import ExerciseStatus

if TYPE_CHECKING:
    from hinttutor_ext.kernel.display.panel import Panel

MAX_PANELS = 50


class Panels:
    def __init__(self, *, has_widgets: bool) -> None:
        self._has_widgets = has_widgets
        self._panels: dict[Exercise, Panel] = {}

    def show(self, conversation: Conversation, status: ExerciseStatus) -> None:
        text = {"text/plain": whole_text(status)}
        if not self._has_widgets:
            publish_display_data(text)
            return
        from hinttutor_ext.kernel.display.panel import Panel

        panel = self._panels.pop(status.exercise, None) or Panel(conversation, status)
        self._panels[status.exercise] = panel
        panel.take_run(conversation, status)
        publish_display_data(panel.controls.view() | text)
        if _was_run_in_an_editor():
            panel.saved.publish(status)
        if len(self._panels) > MAX_PANELS:
            self._panels.pop(next(iter(self._panels))).close()

    def refresh(self, status: ExerciseStatus) -> None:
        if panel := self._panels.get(status.exercise):
            panel.show(status)

    def close(self) -> None:
        while self._panels:
            self._panels.popitem()[1].close()


def _was_run_in_an_editor() -> bool:
    """Consoles and batch runners name no cell. They need no copy: they show the text, or save the widgets."""
    shell: Any = get_ipython()
    return "cellId" in shell.get_parent().get("metadata", {})
