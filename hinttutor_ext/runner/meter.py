"""Times a job and its trials from outside its process, so that a trial itself pays nothing for the limit."""

import sys
from time import monotonic

import psutil

from hinttutor_ext.runner.ledger import Ledger


class Meter:
    """Counts processor time and sleep. Waiting for a core does not count, so load changes no diagnosis."""

    def __init__(self) -> None:
        self.total = 0.0
        """What the job has used, in all of its processes."""
        self.since_import = 0.0
        """What it has used since it last loaded a module."""

    def attach(self, process: psutil.Process, ledger: Ledger) -> None:
        self._process, self._ledger = process, ledger
        self._trial = self._imports = 0
        self._in_trial = 0.0
        self._processor, self._clock = self._processor_seconds(), monotonic()

    @property
    def is_in_a_long_trial(self) -> bool:
        return bool(self._trial and self._in_trial)

    def look(self) -> tuple[int, float]:
        """The running trial, and the seconds by which it is past its limit; (0, 0) if it is not."""
        trial, allowed, imports = self._ledger.trial, self._ledger.seconds, self._ledger.imports
        with self._process.oneshot():
            used = self._used_since_last_look()
        self.total += used
        self.since_import = self.since_import + used if imports == self._imports else 0
        self._in_trial = self._in_trial + used if (trial, imports) == (self._trial, self._imports) else 0
        self._trial, self._imports = trial, imports
        return (trial, self._in_trial - allowed) if trial and self._in_trial > allowed else (0, 0)

    def _used_since_last_look(self) -> float:
        processor, clock = self._processor_seconds(), monotonic()
        worked, passed = processor - self._processor, clock - self._clock
        self._processor, self._clock = processor, clock
        # Only Linux tells a process that sleeps from one that waits for a core.
        asleep = self._process.status() == psutil.STATUS_SLEEPING if sys.platform == "linux" else not worked
        return max(worked, passed) if asleep else worked

    def _processor_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system
