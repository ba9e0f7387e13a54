"""The panel's widgets, their layout and the countdown. What they do is in `panel`."""

import asyncio
from collections.abc import Callable
from math import ceil
from time import monotonic
from typing import Any

from ipywidgets import HTML, Box, Button, Text

from hinttutor_ext.kernel.display.blocks import Code, Say, as_html, style
from hinttutor_ext.kernel.display.views import CARRY_ON
from hinttutor_ext.tutor.replies import countdown
from hinttutor_ext.tutor.stated import StatedCheck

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
        self.stated, self.add_check = _row("ht-stated"), Button(description="State a check")
        self.more = _row("ht-referral", self.add_check)
        self._listed: list[StatedCheck] = []
        self.beacon = HTML()
        ending = HTML(f'{style()}<div class="ht-disconnected">{as_html([CARRY_ON])}</div>')
        parts = self.main, self.rating, self.stated, self.folded, self.form, self.notice, self.countdown
        self.root = _row("hinttutor", *parts, self.more, self.referral, self.beacon, ending).add_class(
            "ht-live"
        )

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
