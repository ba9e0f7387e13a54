"""Calls a function on the main thread after a delay, even in the middle of the student's code."""

import _thread
import signal
import sys
from collections.abc import Callable
from threading import Timer
from types import FrameType

Handler = Callable[[int, FrameType | None], None]


class ThreadAlarm:
    """For Windows, which has no interval timer. It cannot cut a sleep or one long calculation short."""

    _signal = signal.SIGTERM

    def __init__(self, handler: Handler) -> None:
        self._timer: Timer | None = None
        self._previous = signal.signal(self._signal, handler)

    def ring_in(self, seconds: float) -> None:
        self.cancel()
        self._timer = Timer(seconds, _thread.interrupt_main, [self._signal])
        self._timer.start()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()

    def close(self) -> None:
        self.cancel()
        signal.signal(self._signal, self._previous)


if sys.platform == "win32":
    Alarm = ThreadAlarm
else:

    class Alarm(ThreadAlarm):
        _signal = signal.SIGALRM

        def ring_in(self, seconds: float) -> None:
            signal.setitimer(signal.ITIMER_REAL, seconds)

        def cancel(self) -> None:
            signal.setitimer(signal.ITIMER_REAL, 0)
