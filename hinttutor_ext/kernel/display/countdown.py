"""The kernel holds the time, so a reloaded page shows the same. The browser sends nothing for it."""

import asyncio
from math import ceil
from time import monotonic
from typing import Any

from hinttutor_ext.kernel.display.blocks import Say
from hinttutor_ext.kernel.display.html import as_html
from hinttutor_ext.tutor.replies import countdown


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
