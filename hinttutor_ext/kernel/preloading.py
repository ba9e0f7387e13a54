"""Loads the rest of the tutor while the student reads or types, so that no cell has to wait for that."""

import asyncio
from contextlib import suppress
from importlib import import_module

from hinttutor_ext.notebook.importing import collector_paused

_IDLE_SECONDS = 1.0
_MODULES = ("kernel.dispatcher", "kernel.display.panel", "diagnosis.entry", "hints.writer")


class Preloader:
    """It works on the kernel's own thread, between cells, where it cannot meet an import of the student's."""

    def __init__(self) -> None:
        self._due = list(_MODULES)
        self._timer: asyncio.TimerHandle | None = None

    def resume(self, after: float = _IDLE_SECONDS) -> None:
        self.pause()
        with suppress(RuntimeError):  # A terminal has no event loop.
            self._timer = asyncio.get_running_loop().call_later(after, self._load_one) if self._due else None

    def pause(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _load_one(self) -> None:
        with suppress(Exception), collector_paused():  # The cell that needs it then reports the trouble.
            import_module(f"hinttutor_ext.{self._due.pop(0)}")
        self.resume(after=0)
