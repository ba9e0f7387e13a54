"""Starts jobs without waiting for them, in a worker that is there only while it is needed."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Condition, Thread, current_thread
from typing import Any, Self, TypeVar

import msgspec

from hinttutor_ext.runner.connection import Connection
from hinttutor_ext.runner.copies import prefix_for
from hinttutor_ext.runner.job import NO_ROOM, Failure, Job
from hinttutor_ext.runner.memory import hub_quota, room
from hinttutor_ext.runner.messages import Order
from hinttutor_ext.runner.trials import Trials

__all__ = ["Failure", "Job", "Runner"]

Argument = TypeVar("Argument")
Result = TypeVar("Result")

_LEAST_ROOM_BYTES = 64 * 2**20
"""What a worker and its job take before they do anything."""


@dataclass(frozen=True)
class _Request:
    job: Job[Any]
    order_in: Callable[[str], Order]
    """Takes the scratch folder. Encoding a large argument is left to the runner's own thread."""
    result_type: Any


class Runner:
    """Runs one job at a time: starting another cancels the one before.

    A `sealed` job can read only its folder and Python's libraries. Where that cannot be enforced, it fails.
    """

    def __init__(
        self, *, idle_seconds: float = 300, fork: bool = hasattr(os, "fork"), sealed: bool = False
    ) -> None:
        self._sealed = sealed
        self._idle_seconds = idle_seconds
        self.forks = fork
        self._changed = Condition()
        self._latest: Job[Any] | None = None
        self._waiting: _Request | None = None
        self._thread: Thread | None = None
        self._connection: Connection | None = None

    def start(
        self,
        job: Callable[[Argument, Trials], Result] | str,
        argument: Argument,
        result_type: type[Result],
        *,
        folder: Path | None,
        seconds: float,
        libraries: tuple[str, ...] = (),
        is_contained: bool = False,
    ) -> Job[Result]:
        """Call `job(argument, trials)` in a confined process, which imports it by its `module:name`.

        The argument arrives as the type that the function declares. Without a `folder`, the job works in an
        empty one. `seconds` are of processor time and sleep, from when the worker has loaded the `libraries`.
        """
        where, path = str(folder.absolute()) if folder else None, tuple(map(str, sys.path))

        def order_in(scratch: str) -> Order:
            encoded = msgspec.Raw(msgspec.json.encode(argument, enc_hook=_as_bytes))
            return Order(
                job if isinstance(job, str) else f"{job.__module__}:{job.__name__}",
                encoded,
                seconds,
                where,
                path,
                scratch,
                self.forks,
                self._sealed,
                hub_quota(),
                libraries,
                is_contained and not self._sealed,
            )

        started: Job[Result] = Job()
        with self._changed:
            earlier, self._latest = self._latest, started
            self._waiting = _Request(started, order_in, result_type)
            if self._thread is None:
                self._thread = Thread(target=self._serve, name="hinttutor-runner", daemon=True)
                self._thread.start()
            self._changed.notify_all()
        if earlier:
            earlier.cancel()
        return started

    def close(self) -> None:
        """Cancel the job and end the worker. A later `start` brings a new one."""
        with self._changed:
            latest = self._latest
            self._latest = self._waiting = None
            self._changed.notify_all()
        if latest:
            latest.cancel()
        with self._changed:
            self._changed.wait_for(lambda: self._thread in (None, current_thread()) or self._latest)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self) -> None:
        while request := self._next_request():
            try:
                request.job.finish(self._run(request))
            except Exception as error:  # Whatever it is, someone may be waiting for this job.
                request.job.finish(Failure(f"the job could not be run: {error}"))
            del request  # An idle thread must not keep the notebook's variables alive.

    def _next_request(self) -> _Request | None:
        """None once the runner is closed or has been idle, and then the worker is gone."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._latest, self._idle_seconds)
            request, self._waiting = self._waiting, None
            if request is None:
                if self._connection:
                    self._connection.close()
                self._thread = self._connection = None
                self._changed.notify_all()
            return request

    def _run(self, request: _Request) -> object:
        if room(hub_quota()) < _LEAST_ROOM_BYTES:
            return NO_ROOM
        if self._connection and not self._connection.is_open:
            self._connection.close()
            self._connection = None
        self._connection = self._connection or Connection()
        with TemporaryDirectory(prefix=prefix_for(os.getpid()).name, ignore_cleanup_errors=True) as scratch:
            order = request.order_in(os.path.realpath(scratch))
            mark = order.cancel_mark
            request.job.add_done_callback(lambda _: _touch(mark))
            request.job.add_hurry_callback(partial(_touch, order.hurry_mark))
            reply = (self._connection.exchange_by_file if order.sealed else self._connection.exchange)(order)
        if reply.failure:
            return Failure(reply.failure)
        request.job.was_cut_short = reply.was_hurried
        return msgspec.json.decode(reply.result, type=request.result_type)


def _as_bytes(value: object) -> bytes:
    """msgspec knows no subclass of `bytes`."""
    if not isinstance(value, bytes):
        raise TypeError(f"a {type(value).__name__} cannot be sent")
    return bytes(value)


def _touch(mark: Path) -> None:
    with suppress(OSError):  # After the job, its folder is gone.
        mark.touch()
