"""Keeps one panel for each exercise, so that a hundred runs make no more widgets than one."""

from typing import TYPE_CHECKING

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
        forms: dict[str, object] = {}
        if self._has_widgets:
            from hinttutor_ext.kernel.display.panel import Panel

            panel = self._panels.pop(standing.exercise, None) or Panel(conversation, standing)
            self._panels[standing.exercise] = panel
            panel.take_run(conversation, standing)
            forms = panel.controls.root._repr_mimebundle_()
            if len(self._panels) > MAX_PANELS:
                self._panels.pop(next(iter(self._panels))).close()
        publish_display_data({**forms, "text/plain": whole_text(standing)})

    def refresh(self, standing: Standing) -> None:
        if panel := self._panels.get(standing.exercise):
            panel.show(standing)

    def close(self) -> None:
        while self._panels:
            self._panels.popitem()[1].close()
