"""The caller's end of one worker process."""

import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Timer

import msgspec

from hinttutor_ext.runner.copies import prefix_for
from hinttutor_ext.runner.messages import Order, Reply, failed
from hinttutor_ext.runner.processes import clean_environment, python_command

_START_SECONDS = 60
"""How far past a job's own limit a worker may be, for starting and importing, before it counts as stuck."""
_MAX_FILED_BYTES = 2**20


class Connection:
    def __init__(self) -> None:
        # In a group of its own, the worker is spared the interrupts that are meant for the kernel.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        self._process = subprocess.Popen(
            [*python_command("hinttutor_ext.runner.worker"), str(os.getpid()), str(prefix_for(os.getpid()))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=Path(sys.executable).anchor,
            env=clean_environment(),
            start_new_session=True,
            creationflags=flags,
        )

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def exchange(self, order: Order) -> Reply:
        assert self._process.stdin and self._process.stdout
        line = msgspec.json.encode(order) + b"\n"
        backstop = Timer(order.longest_wait + _START_SECONDS, self._process.kill)
        backstop.start()
        try:
            self._process.stdin.write(line)
            self._process.stdin.flush()
            return msgspec.json.decode(self._process.stdout.readline(), type=Reply)
        except (OSError, msgspec.DecodeError):
            self.close()
            return failed("the worker process ended")
        finally:
            backstop.cancel()

    def exchange_by_file(self, order: Order) -> Reply:
        order.argument_file.write_bytes(order.argument)
        with order.reply_file.open("w+b") as file:  # Held open, since the worker deletes the folder.
            told = self.exchange(replace(order, argument=msgspec.Raw(b"null")))
            return told if told.failure else msgspec.json.decode(file.read(_MAX_FILED_BYTES), type=Reply)

    def close(self) -> None:
        """Between jobs a worker has no child and no files, so there is nothing for it to tidy."""
        with suppress(OSError), self._process:
            self._process.kill()
