"""The panel's widgets, their layout and the countdown. What they do is in `panel`."""

import asyncio
from math import ceil
from time import monotonic
from typing import Any

from ipywidgets import HTML, Box, Button, Text

from hinttutor_ext.kernel.display.blocks import Say
from hinttutor_ext.kernel.display.html import as_html, style
from hinttutor_ext.kernel.display.views import CARRY_ON
from hinttutor_ext.tutor.replies import countdown

_WHAT_A_TA_GETS = Say(
    "A TA would see this code, your theories, your hints and what is in the box.", is_aside=True
)


class Controls:
    def __init__(self) -> None:
        self.main, self.folded, self.notice, self.countdown, self.thanks = (HTML() for _ in range(5))
        # The text is sent on Enter or on leaving the box, not for each key.
        self.box = Text(continuous_update=False)
        self.button = Button()
        self.helpful, self.unhelpful = (
            Button(description="This helped"),
            Button(description="This did not help"),
        )
        self.form = _row("ht-form", self.box, self.button)
        self.rating = _row("ht-rating", self.helpful, self.unhelpful, self.thanks)
        self.ask_ta = Button(description="Ask a TA")
        self.referral = _row("ht-referral", self.ask_ta, HTML(as_html([_WHAT_A_TA_GETS])))
        self.beacon = HTML()
        ending = HTML(f'{style()}<div class="ht-disconnected">{as_html([CARRY_ON])}</div>')
        parts = self.main, self.rating, self.folded, self.form, self.notice, self.countdown, self.referral
        self.root = _row("hinttutor", *parts, self.beacon, ending).add_class("ht-live")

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

    def start(self, seconds: int) -> None:
        self._cancel()
        self._show(monotonic() + seconds)

    def stop(self) -> None:
        self._cancel()
        self._widget.value = ""

    def _cancel(self) -> None:
        if self._tick:
            self._tick.cancel()

    def _show(self, end: float) -> None:
        seconds = ceil(end - monotonic())
        role = "timer" if seconds > 0 else "alert"  # A screen reader is told of the end, not of each second.
        self._widget.value = f'<div role="{role}">{as_html([Say(countdown(seconds))])}</div>'
        if seconds > 0:
            self._tick = asyncio.get_running_loop().call_later(1, self._show, end)
