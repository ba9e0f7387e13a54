"""Stops a cell that runs for too long, and leaves the kernel as it was."""

import _thread
import asyncio
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer, current_thread, main_thread
from traceback import walk_stack
from types import FrameType
from typing import Any

from hinttutor_ext.exercises.readings import Stopped
from hinttutor_ext.exercises.running import execute
from hinttutor_ext.kernel.capture.frames import is_tutors

Handler = Callable[[int, FrameType | None], None]

_INSIST_SECONDS = 0.5
_RETRY_SECONDS = 0.01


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


class TimeLimitReached(Stopped):
    pass


class TimeLimit:
    """Raises only inside the student's code: anywhere else, that could take the kernel's event loop down."""

    def __init__(self, seconds: float, namespace: dict[str, Any]) -> None:
        self._seconds = self._left = seconds
        self._namespace = namespace
        self._alarm: Alarm | None = None
        self._task: asyncio.Task[Any] | None = None
        self._has_raised = False
        self._resumed_at = 0.0

    def is_reached(self) -> bool:
        return self._has_raised

    @property
    def _message(self) -> str:
        return f"the cell was stopped after {self._seconds:g} s (%config HintTutor.time_limit sets this)"

    @contextmanager
    def running(self, task: "asyncio.Task[Any] | None" = None) -> Iterator[None]:
        """`task` is that of a cell with a top-level `await`, which is cancelled if it is only waiting."""
        if not self._seconds or current_thread() is not main_thread():
            yield
            return
        tracer, alarm = sys.gettrace(), Alarm(self._on_alarm)
        self._alarm, self._task = alarm, task
        self.resume()
        try:
            yield
        finally:
            self._alarm = self._task = None
            alarm.close()
            if self._has_raised:
                sys.settrace(tracer)

    def pause(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._left -= time.monotonic() - self._resumed_at

    def resume(self) -> None:
        self._resumed_at = time.monotonic()
        if self._alarm:
            self._alarm.ring_in(max(self._left, _RETRY_SECONDS))

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        if not self._alarm or not frame:
            return
        student_frame = self._student_frame(frame)
        self._alarm.ring_in(_INSIST_SECONDS if student_frame else _RETRY_SECONDS)
        if not student_frame:
            if self._task and asyncio.current_task(self._task.get_loop()) is None:
                self._task.get_loop().call_soon_threadsafe(self._task.cancel, self._message)
                self._alarm.ring_in(_INSIST_SECONDS)
            return
        if self._has_raised:  # A bare `except:` swallowed it, so raise again from within that handler.
            sys.settrace(lambda *_: None)
            for outer, _ in walk_stack(student_frame):
                if outer.f_globals is self._namespace:
                    outer.f_trace = self._stop
        self._has_raised = True
        try:
            raise TimeLimitReached(self._message)
        except TimeLimitReached as error:
            error.__traceback__ = None  # A bare `raise` does not put this frame back.
            raise

    def _stop(self, frame: FrameType, event: str, argument: object) -> Any:
        if event != "line":
            return self._stop
        try:
            raise TimeLimitReached(self._message) from None
        except TimeLimitReached as error:
            error.__traceback__ = None
            raise

    def _student_frame(self, innermost: FrameType) -> FrameType | None:
        for frame, _ in walk_stack(innermost):
            if frame.f_globals is self._namespace or frame.f_code is execute.__code__:
                return frame
            if is_tutors(frame):
                break
        return None


@contextmanager
def interruptible() -> Iterator[None]:
    """Between messages a kernel ignores interrupts, and that is when the panel runs a check."""
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
