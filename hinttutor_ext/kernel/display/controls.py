"""The panel's widgets, their layout and the countdown. What they do is in `panel`."""

import asyncio
from collections.abc import Callable
from math import ceil
from time import monotonic
from typing import Any

from ipywidgets import HTML, Box, Button, Dropdown, Text

from hinttutor_ext.kernel.display.blocks import Code, Say, as_html, style
from hinttutor_ext.kernel.display.stepper import Stepper
from hinttutor_ext.kernel.display.views import CARRY_ON, WHICH, Form
from hinttutor_ext.tutor.replies import countdown
from hinttutor_ext.tutor.stated import StatedCheck

_DRIFT_SECONDS = 5
_WHAT_A_TA_GETS = Say(
    "A TA would see this code, your theories, your hints and what is in the box.", is_aside=True
)


class Asker:
    """A box with its button. What is typed for one form is kept while it shows another."""

    def __init__(self, css_class: str) -> None:
        # The text is sent on Enter or on leaving the box, not for each key.
        self.box, self.button = Text(continuous_update=False), Button()
        self.root = _row(css_class, self.box, self.button)
        self.form: Form | None = None
        self._drafts: dict[Form | None, str] = {}

    def ask(self, form: Form | None) -> None:
        if form != self.form:
            self._drafts[self.form], self.box.value = self.box.value, self._drafts.pop(form, "")
            self.form = form
        set_visible(self.root, form)
        if form:
            self.box.description, self.box.placeholder = form.prompt, form.placeholder
            self.button.description = form.button

    def on_send(self, send: Callable[[], object]) -> None:
        self.button.on_click(lambda _: send())
        self.box.on_msg(lambda _, message, buffers: message.get("event") == "submit" and send())


class Controls:
    def __init__(self) -> None:
        self.main, self.folded, self.notice, self.countdown, self.thanks = (HTML() for _ in range(5))
        self.form, self.side_form = Asker("ht-form"), Asker("ht-reply")
        self.box, self.button = self.form.box, self.form.button
        self.readings, self.stepper = _row("ht-referral"), Stepper()
        self.pointer = Dropdown(description="Suspect a line?").add_class("ht-pointer")
        self.skip = Button()
        self.helpful, self.unhelpful = (
            Button(description="This helped"),
            Button(description="This did not help"),
        )
        self.rating = _row("ht-rating", self.helpful, self.unhelpful, self.thanks)
        self.ask_ta = Button(description="Ask a TA")
        self.referral = _row("ht-referral", self.ask_ta, HTML(as_html([_WHAT_A_TA_GETS])))
        self.stated, self.add_check = _row("ht-stated"), Button(description="State a check")
        self.more = _row("ht-referral", self.skip, self.add_check)
        self._offered: tuple[str, ...] = ()
        self._listed: list[StatedCheck] = []
        self.beacon = HTML()
        ending = HTML(f'{style()}<div class="ht-disconnected">{as_html([CARRY_ON])}</div>')
        about_the_hint = self.readings, self.side_form.root, self.rating, self.stepper.root
        onward = self.form.root, self.pointer, self.notice, self.countdown, self.more, self.referral
        parts = self.main, *about_the_hint, self.stated, self.folded, *onward, self.beacon, ending
        self.root = _row("hinttutor", *parts).add_class("ht-live")

    def offer_readings(self, readings: tuple[str, ...], choose: Callable[[str], None]) -> None:
        """Show a button for each way in which the student's theory can be read."""
        if readings == self._offered:
            return
        old, buttons, self._offered = self.readings.children, [], readings
        for reading in readings:
            buttons.append(Button(description=reading))
            buttons[-1].on_click(lambda _, reading=reading: choose(reading))
        self.readings.children = [HTML(as_html([Say(WHICH)])), *buttons] if buttons else []
        for widget in old:
            _close(widget)

    def offer_lines(self, lines: list[tuple[str, str]]) -> None:
        """Let the student point at one of these, each a label with the words that name it."""
        options = (("no", ""), *lines)
        if options != tuple(self.pointer.options):
            self.pointer.options, self.pointer.value = options, ""
        set_visible(self.pointer, lines)

    def list_stated(self, checks: list[StatedCheck], remove: Callable[[str], None]) -> None:
        """Show each stated check, with a button that calls `remove` with its call."""
        if checks == self._listed:
            return
        old, rows, self._listed = self.stated.children, [], checks
        for check in checks:
            button = Button(description="Remove", tooltip=f"Remove the check of {check.call}")
            button.on_click(lambda _, call=check.call: remove(call))
            rows.append(_row("ht-referral", HTML(as_html([Code("You stated:", str(check))])), button))
        self.stated.children = rows
        for row in old:
            _close(row)

    def focus(self) -> None:
        if hasattr(self.box, "focus"):  # ipywidgets 7 cannot.
            self.box.focus()

    def view(self) -> dict[str, object]:
        """What to display. ipywidgets 7 and 8 speak the same protocol, but have no common call for it."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.root.model_id}
        return {"application/vnd.jupyter.widget-view+json": view}

    def close(self) -> None:
        _close(self.root)


def set_visible(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def _row(css_class: str, *children: Any) -> Any:
    return Box(children).add_class(css_class)


def _close(widget: Any) -> None:
    for child in getattr(widget, "children", ()):
        _close(child)
    for part in widget.layout, getattr(widget, "style", None), widget:
        if part:
            part.close()


class Countdown:
    def __init__(self, widget: Any) -> None:
        self._widget = widget
        self._tick: asyncio.TimerHandle | None = None
        self._end = 0.0

    @property
    def is_running(self) -> bool:
        return monotonic() < self._end

    def agrees(self, seconds: int) -> bool:
        """Whether it shows about that much time, or none is being counted."""
        return not self.is_running or abs(self._end - monotonic() - seconds) < _DRIFT_SECONDS

    def start(self, seconds: int) -> None:
        self._cancel()
        self._end = monotonic() + seconds
        self._show()

    def stop(self) -> None:
        self._cancel()
        self._end = 0.0
        self._widget.value = ""

    def _cancel(self) -> None:
        if self._tick:
            self._tick.cancel()

    def _show(self) -> None:
        seconds = ceil(self._end - monotonic())
        role = "timer" if seconds > 0 else "alert"  # A screen reader is told of the end, not of each second.
        self._widget.value = f'<div role="{role}">{as_html([Say(countdown(seconds))])}</div>'
        if seconds > 0:
            self._tick = asyncio.get_running_loop().call_later(1, self._show)
