"""Limits on memory, files and processor time."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

import psutil

from hinttutor_ext.runner.ledger import Ledger
from hinttutor_ext.runner.memory import room
from hinttutor_ext.runner.messages import Order

MAX_FILE_BYTES = 256 * 2**20
REUSED_SECONDS = 10
"""The processor time after which a process takes no further job."""
_MEMORY_BYTES = 2**30
_LOOK_SECONDS = 0.05
_FASTEST_GROWTH = 2**31
"""Bytes a second. The more room there is, the later the next look can be."""
_LONGEST_LOOK_SECONDS = 0.5
_MARGIN_BYTES = 16 * 2**20
"""So that a run that takes too much gets a `MemoryError` before its whole job has to be ended."""
_FIRST_TO_GO = "1000"

_ledger: Ledger | None = None
"""That of the job, in a job's process."""


def memory_allowed(order: Order) -> int:
    """The notebook's own data is held several times over while it is decoded, and does not count."""
    return _MEMORY_BYTES + 4 * len(order.argument)


class MemoryGuard:
    """The supervisor's hold on a job's memory. It tightens as the student's own cells take more."""

    def __init__(self, process: psutil.Process, ledger: Ledger, order: Order) -> None:
        self._process, self._ledger, self._order = process, ledger, order
        self._next_look, self._asked = 0.0, 0
        with suppress(OSError):  # If Linux has to kill something, it must not be the kernel.
            Path(f"/proc/{process.pid}/oom_score_adj").write_text(_FIRST_TO_GO)

    def has_room(self) -> bool:
        if monotonic() < self._next_look and self._asked == self._ledger.memory:
            return True
        self._asked, left = self._ledger.memory, room(self._order.quota)
        self._next_look = monotonic() + min(max(left / _FASTEST_GROWTH, _LOOK_SECONDS), _LONGEST_LOOK_SECONDS)
        if sys.platform == "linux":
            with suppress(
                psutil.AccessDenied, OSError, ValueError
            ):  # The job may be lowering its hard limit.
                _, hard = self._process.rlimit(psutil.RLIMIT_DATA)
                soft = min(limit for limit in (_fitting(self._process, left), self._asked, hard) if limit > 0)
                self._process.rlimit(psutil.RLIMIT_DATA, (soft, hard))
        return left >= 0


def _fitting(process: psutil.Process, left: int) -> int:
    """The size up to which the process may grow, with so many bytes left."""
    memory: Any = process.memory_info()  # Only Linux has `data`.
    return int(memory.data) + max(left - _MARGIN_BYTES, 0)


def hold_memory(extra: int) -> None:
    """Hold the job from now on to this much more than it has. A sealed one cannot read how much that is."""
    if _ledger and sys.platform == "linux":
        with suppress(psutil.Error, OSError):
            _ledger.memory = psutil.Process().memory_info().data + extra


def memory_needed() -> int:
    """How much more than now the job's runs so far have taken, with a margin."""
    if sys.platform != "linux":
        return 0
    import resource

    with suppress(psutil.Error, OSError):
        needed = (
            1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - psutil.Process().memory_info().rss
        )
        return needed + needed // 5
    return 0


def set_limits(order: Order, ledger: Ledger) -> None:
    global _ledger
    _ledger = ledger
    if sys.platform == "win32":
        return
    import resource

    os.setpgid(0, 0)
    limits = {
        resource.RLIMIT_DATA: memory_allowed(order),
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_CORE: 0,
        # For a process that has lost its supervisor.
        resource.RLIMIT_CPU: math.ceil(order.seconds) + 2 + (0 if order.fork else REUSED_SECONDS),
    }
    for kind, limit in limits.items():
        soft, _ = resource.getrlimit(kind)
        if (
            kind == resource.RLIMIT_DATA and sys.platform == "linux"
        ):  # The supervisor's first look may be late.
            soft = _fitting(psutil.Process(), room(order.quota))
        with suppress(ValueError):  # The administrator's limit is lower already.
            resource.setrlimit(kind, (soft if 0 <= soft < limit else limit, limit))
