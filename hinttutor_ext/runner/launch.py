"""The two ways to get a process for a job: a fork of the worker, or a fresh interpreter."""

import os
import select
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Protocol

import msgspec
import psutil

from hinttutor_ext.runner.child import run_job
from hinttutor_ext.runner.ledger import Ledger, ledger_for_fork, ledger_in_file
from hinttutor_ext.runner.messages import Start
from hinttutor_ext.runner.processes import python_command
from hinttutor_ext.runner.warmth import learn_from


class Child(Protocol):
    ledger: Ledger

    def process(self) -> psutil.Process: ...

    def has_ended(self, within: float) -> bool: ...

    def end(self) -> None:
        """Kill the process, if it still runs, and wait until it is gone."""


class SpawnedChild:
    def __init__(self, start: Start) -> None:
        path = Path(mkdtemp(dir=start.order.scratch), "ledger")
        self.ledger = ledger_in_file(path)
        command = [*python_command("hinttutor_ext.runner.child"), str(path)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE)
        assert self._process.stdin
        with self._process.stdin as pipe:
            pipe.write(msgspec.json.encode(start))

    def process(self) -> psutil.Process:
        # In a virtual environment on Windows, `python.exe` only launches the real interpreter.
        while not self.ledger.pid and not self.has_ended(within=0.005):
            pass
        return psutil.Process(self.ledger.pid or self._process.pid)

    def has_ended(self, within: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(within)
        return self._process.returncode is not None

    def end(self) -> None:
        self._process.kill()
        self._process.wait()


if sys.platform == "win32":
    ForkedChild = SpawnedChild
else:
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
