"""Lets a cell end while a Hub's service is still busy with it, and finishes the exchange afterwards."""

import asyncio
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

Result = TypeVar("Result")
Steps = Generator[Callable[[], Any], Any, Result]
"""Code for the cells' thread that yields each request to the tutor, and is sent the reply."""


def ask(request: Callable[[], Result]) -> Steps[Result]:
    reply: Result = yield request
    return reply


@dataclass
class _Errand:
    steps: Steps[None]
    on_late_fault: Callable[[Exception], None]
    reply: Future[Any] | None = None


class Errands:
    """They are done in order. With a tutor that is not remote, each is done at once."""

    def __init__(self, *, is_remote: bool) -> None:
        self._is_remote = is_remote
        self._late: deque[_Errand] = deque()
        self._seconds_left = 0.0

    def allow(self, seconds: float) -> None:
        """Set how long the running cell may wait, for all of its requests together."""
        self._seconds_left = seconds

    def send(self, request: Callable[[], Result]) -> Future[Result]:
        reply: Future[Result] = Future()

        def make() -> None:
            try:
                reply.set_result(request())
            except Exception as fault:
                reply.set_exception(fault)

        if self._is_remote:  # A pool's threads would hold up the kernel's exit.
            Thread(target=make, name="hinttutor-errand", daemon=True).start()
        else:
            make()
        return reply

    def comes_in_time(self, reply: Future[Any]) -> bool:
        """Wait for as long as the cell still may. While an earlier cell's reply is overdue, it may not."""
        began = monotonic()
        wait([reply], 0 if self._late else max(0, self._seconds_left))
        self._seconds_left -= monotonic() - began
        return reply.done()

    def run(self, steps: Steps[None], on_late_fault: Callable[[Exception], None]) -> bool:
        """Whether it was done in time. If not, it goes on between cells."""
        errand = _Errand(steps, on_late_fault)
        if not self._late and self._advance(errand, self.comes_in_time):
            return True
        self._late.append(errand)
        if errand.reply:
            self._resume_after(errand.reply)
        return False

    def finish(self) -> None:
        """Wait for those that are late, since the student has asked for something that follows from them."""
        self._catch_up(lambda reply: bool(wait([reply]).done))

    def close(self) -> None:
        self._late.clear()

    def _advance(self, errand: _Errand, has_come: Callable[[Future[Any]], bool]) -> bool:
        while errand.reply is None or has_come(errand.reply):
            try:
                request = errand.steps.send(errand.reply.result() if errand.reply else None)
            except StopIteration:
                return True
            errand.reply = self.send(request)
        return False

    def _catch_up(self, has_come: Callable[[Future[Any]], bool]) -> None:
        while self._late:
            errand = self._late[0]
            try:
                if not self._advance(errand, has_come) and errand.reply:
                    self._resume_after(errand.reply)
                    return
            except Exception as fault:
                errand.on_late_fault(fault)
            self._late.popleft()

    def _resume_after(self, reply: Future[Any]) -> None:
        with suppress(RuntimeError):  # A terminal has no event loop, so there the next command finishes it.
            loop = asyncio.get_running_loop()
            reply.add_done_callback(lambda _: loop.call_soon_threadsafe(self._catch_up, Future.done))
