"""Keeps one panel for each exercise, so that a hundred runs make no more widgets than one."""

from typing import TYPE_CHECKING, Any

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from hinttutor_ext.kernel.conversation import Conversation
from hinttutor_ext.kernel.display.views import whole_text
from hinttutor_ext.tutor.records import Exercise, Standing

if TYPE_CHECKING:
    from hinttutor_ext.kernel.display.panel import Panel

MAX_PANELS = 50


class Panels:
    def __init__(self, *, has_widgets: bool) -> None:
        self._has_widgets = has_widgets
        self._panels: dict[Exercise, Panel] = {}

    def show(self, conversation: Conversation, standing: Standing) -> None:
        text = {"text/plain": whole_text(standing)}
        if not self._has_widgets:
            publish_display_data(text)
            return
        from hinttutor_ext.kernel.display.panel import Panel

        panel = self._panels.pop(standing.exercise, None) or Panel(conversation, standing)
        self._panels[standing.exercise] = panel
        panel.take_run(conversation, standing)
        publish_display_data(panel.controls.root._repr_mimebundle_() | text)
        if _was_run_in_an_editor():
            panel.saved.publish(standing)
        if len(self._panels) > MAX_PANELS:
            self._panels.pop(next(iter(self._panels))).close()

    def refresh(self, standing: Standing) -> None:
        if panel := self._panels.get(standing.exercise):
            panel.show(standing)

    def close(self) -> None:
        while self._panels:
            self._panels.popitem()[1].close()


def _was_run_in_an_editor() -> bool:
    """Consoles and batch runners name no cell. They need no copy: they show the text, or save the widgets."""
    shell: Any = get_ipython()
    return "cellId" in shell.get_parent().get("metadata", {})
