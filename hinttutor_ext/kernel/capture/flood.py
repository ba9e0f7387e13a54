"""Keeps what an endless loop prints from burying the panel."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import StringIO
from time import monotonic
from typing import Any, TextIO

LINES_SHOWN, CHARACTERS_SHOWN = 20, 2000
MAX_HELD_CHARACTERS = 20_000_000
_PAUSE_SECONDS = 0.2


class Dam:
    """Stands in for `sys.stdout`, and holds back a burst of output until it is clear that the cell will end.

    What is held is written out at a pause, before any other output, and when the cell ends. Only where the
    cell has to be stopped is it left out.
    """

    def __init__(self, stream: TextIO, namespace: object, is_stopped: Callable[[], bool]) -> None:
        self._stream, self._namespace, self._is_stopped = stream, namespace, is_stopped
        self._held = StringIO()
        self._lines = self._characters = self._lines_held = 0
        self._written_at = monotonic()
        self._is_open = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if self._is_open or not isinstance(text, str):
            return self._stream.write(text)
        if monotonic() - self._written_at > _PAUSE_SECONDS:
            self._release()
        self._written_at = monotonic()
        if self._lines < LINES_SHOWN and self._characters < CHARACTERS_SHOWN:
            self._lines, self._characters = self._lines + text.count("\n"), self._characters + len(text)
            return self._stream.write(text)
        self._lines_held += text.count("\n")
        return self._held.write(text) if self._held.tell() < MAX_HELD_CHARACTERS else len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def flush(self) -> None:
        """IPython flushes before it shows anything else. The student's own `flush=True` ends no burst."""
        if sys._getframe(1).f_globals is not self._namespace:
            self._release()
        elif self._held.tell():
            return
        self._stream.flush()

    def open(self) -> None:
        self._release()
        self._is_open = True

    def _release(self) -> None:
        held, lines = self._held.getvalue(), self._lines_held
        self._held, self._lines, self._characters, self._lines_held = StringIO(), 0, 0, 0
        if held and (self._is_stopped() or isinstance(sys.exception(), KeyboardInterrupt)):
            amount = f"{lines:,} more lines" if lines > 1 else "much more"
            self._stream.write(
                f"\n... and {amount}, which Hint Tutor leaves out, as the cell did not finish.\n"
            )
        elif len(held) >= MAX_HELD_CHARACTERS:
            self._stream.write(
                f"{held}\n... and more, which Hint Tutor leaves out: it is too much to show.\n"
            )
        elif held:
            self._stream.write(held)


@contextmanager
def damming(namespace: object, is_stopped: Callable[[], bool]) -> Iterator[None]:
    stream = sys.stdout
    dam = sys.stdout = Dam(stream, namespace, is_stopped)
    try:
        yield
    finally:
        dam.open()
        if sys.stdout is dam:  # The cell may have redirected it for good.
            sys.stdout = stream
