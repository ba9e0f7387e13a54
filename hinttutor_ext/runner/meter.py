"""Times a job's trials from outside its process, so that a trial itself pays nothing for the limit."""

import sys
from time import monotonic

import psutil

from hinttutor_ext.runner.ledger import Ledger


class Meter:
    """Counts processor time and sleep. Waiting for a core does not count, so load changes no diagnosis."""

    def __init__(self, process: psutil.Process, ledger: Ledger) -> None:
        self._process = process
        self._ledger = ledger
        self._stretch = (0, 0)
        self._spent = self._processor = 0.0
        self._clock = monotonic()

    def overdue(self) -> tuple[int, float]:
        """The running trial, and the seconds by which it is past its limit; (0, 0) if it is not."""
        trial, allowed = self._ledger.trial, self._ledger.seconds
        used = self._used_since_last_look()
        stretch = (trial, self._ledger.imports)
        self._spent = self._spent + used if stretch == self._stretch else 0
        self._stretch = stretch
        return (trial, self._spent - allowed) if trial and self._spent > allowed else (0, 0)

    def _used_since_last_look(self) -> float:
        times, clock = self._process.cpu_times(), monotonic()
        worked, passed = times.user + times.system - self._processor, clock - self._clock
        self._processor, self._clock = times.user + times.system, clock
        # Only Linux tells a process that sleeps from one that waits for a core.
        asleep = self._process.status() == psutil.STATUS_SLEEPING if sys.platform == "linux" else not worked
        return max(worked, passed) if asleep else worked
