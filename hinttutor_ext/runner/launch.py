"""The two ways to get a process for a job: a fork of the worker, or an interpreter of its own."""

import os
import select
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from tempfile import TemporaryFile
from time import monotonic, sleep
from typing import Protocol
from uuid import uuid4

import msgspec
import psutil

from hinttutor_ext.runner.child import run_job
from hinttutor_ext.runner.confinement.limits import REUSED_SECONDS
from hinttutor_ext.runner.ledger import Ledger, ledger_at, ledger_for_fork
from hinttutor_ext.runner.memory import room
from hinttutor_ext.runner.messages import Order, Start
from hinttutor_ext.runner.processes import python_command
from hinttutor_ext.runner.warmth import learn_from

_POLL_SECONDS = 0.002
_ROOM_FOR_A_SPARE = 128 * 2**20
_WORN_BYTES = 100 * 2**20


class Child(Protocol):
    ledger: Ledger

    def process(self) -> psutil.Process: ...

    def has_ended(self, within: float) -> bool:
        """Whether its job has, after at most so many seconds."""

    def end(self) -> None:
        """Unless it can serve again, kill the process and wait until it is gone."""


class SpawnedChild:
    """One is kept ready for the next job, since an interpreter takes long to start and to load the search."""

    _ready: "SpawnedChild | None" = None

    def __init__(self, job: str) -> None:
        with TemporaryFile() as file:
            address = f"hinttutor-{uuid4().hex}" if sys.platform == "win32" else str(file.fileno())
            self.ledger = ledger_at(address)
            self._process = subprocess.Popen(
                [*python_command("hinttutor_ext.runner.child"), address, job],
                stdin=subprocess.PIPE,
                pass_fds=() if sys.platform == "win32" else (file.fileno(),),
            )
        self._order: Order | None = None

    @classmethod
    def start(cls, start: Start) -> "SpawnedChild":
        child, cls._ready = cls._ready, None
        if child and not child._can_take(start.order):
            child._kill()
            child = None
        child = child or cls(start.order.job)
        child._order = replace(start.order, argument=msgspec.Raw())
        child.ledger.clear()
        assert child._process.stdin
        with suppress(OSError):  # It has died, which the supervisor sees next.
            child._process.stdin.write(msgspec.json.encode(start) + b"\n")
            child._process.stdin.flush()
        return child

    def process(self) -> psutil.Process:
        # In a virtual environment on Windows, `python.exe` only launches the real interpreter.
        while not self.ledger.pid and not self.has_ended(within=0.005):
            pass
        return psutil.Process(self.ledger.pid or self._process.pid)

    def has_ended(self, within: float) -> bool:
        deadline = monotonic() + within
        while not self.ledger.is_free and self._process.poll() is None:
            if monotonic() > deadline:
                return False
            sleep(_POLL_SECONDS)
        return True

    def end(self) -> None:
        assert self._order
        if self.ledger.is_free and not self._is_worn():
            SpawnedChild._ready = self
            return
        self._kill()
        if room(self._order.quota) > _ROOM_FOR_A_SPARE:
            SpawnedChild._ready = SpawnedChild(self._order.job)

    def _can_take(self, order: Order) -> bool:
        """One that has served has its limits and its import path for good."""
        settled = attrgetter("is_contained", "seconds", "folder", "import_path")
        return self._process.poll() is None and (not self._order or settled(self._order) == settled(order))

    def _is_worn(self) -> bool:
        with suppress(psutil.Error):
            process = self.process()
            return sum(process.cpu_times()[:2]) > REUSED_SECONDS or process.memory_info().rss > _WORN_BYTES
        return True

    def _kill(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def launch(start: Start) -> Child:
    if sys.platform != "win32" and start.order.fork:
        return ForkedChild(start)
    return SpawnedChild.start(start)


if sys.platform != "win32":
    from signal import SIGKILL

    class ForkedChild:
        def __init__(self, start: Start) -> None:
            self.ledger = ledger_for_fork()
            self._lifeline, held = os.pipe()  # It closes when the child ends, which `select` can wait for.
            self._pid = os.fork()
            if self._pid == 0:
                try:
                    os.closerange(3, held)  # Among these are the worker's pipes to the kernel.
                    run_job(start, self.ledger)
                finally:
                    os._exit(1)
            os.close(held)

        def process(self) -> psutil.Process:
            return psutil.Process(self._pid)

        def has_ended(self, within: float) -> bool:
            return bool(select.select([self._lifeline], [], [], within)[0])

        def end(self) -> None:
            os.kill(self._pid, SIGKILL)
            os.waitpid(self._pid, 0)
            os.close(self._lifeline)
            learn_from(self.ledger)
