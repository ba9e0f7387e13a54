"""Limits on memory, files and processor time."""

import math
import os
import sys
from contextlib import suppress

from hinttutor_ext.runner.messages import Order

MAX_FILE_BYTES = 256 * 2**20
_MEMORY_BYTES = 2**30


def memory_allowed(order: Order) -> int:
    """The notebook's own data is held several times over while it is decoded, and does not count."""
    return _MEMORY_BYTES + 4 * len(order.argument)


def set_limits(order: Order) -> None:
    if sys.platform == "win32":
        return
    import resource

    os.setpgid(0, 0)
    limits = {
        resource.RLIMIT_DATA: memory_allowed(order),
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: math.ceil(order.seconds) + 1,  # For a process that has lost its supervisor.
    }
    for kind, limit in limits.items():
        with suppress(ValueError):  # The administrator's limit is lower already.
            resource.setrlimit(kind, (limit, limit))
