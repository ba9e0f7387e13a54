"""A copy of the panel that is saved with the notebook, and shows only where the widgets are gone.

Jupyter saves no more of a widget than its id, and on a new kernel shows an error in its place.
"""

from uuid import uuid4

from IPython.display import publish_display_data

from hinttutor_ext.kernel.display.blocks import as_page
from hinttutor_ext.kernel.display.views import CARRY_ON, folded_part, main_part, whole_text
from hinttutor_ext.tutor.records import ExerciseStatus


class SavedCopy:
    def __init__(self) -> None:
        self._id = uuid4().hex
        self._forms: dict[str, str] = {}

    def publish(self, status: ExerciseStatus) -> None:
        """It has to come straight after the widgets' output: panel.css finds one by the other."""
        self._forms = _forms_of(status)
        publish_display_data(self._forms, transient={"display_id": self._id})

    def update(self, status: ExerciseStatus) -> None:
        if self._forms and (forms := _forms_of(status)) != self._forms:
            self._forms = forms
            publish_display_data(forms, transient={"display_id": self._id}, update=True)


def _forms_of(status: ExerciseStatus) -> dict[str, str]:
    page = as_page([*main_part(status), *folded_part(status), CARRY_ON])
    # An untrusted notebook loses its style sheets, and shows the text of the widgets' own output.
    html = f'<div class="ht-saved" style="display: none">{page}</div>'
    return {"text/plain": whole_text(status), "text/html": html}
