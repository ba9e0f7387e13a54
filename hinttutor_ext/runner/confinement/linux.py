"""Confinement by the Linux kernel. None of it needs privileges."""

import os
import signal
import sys
from pathlib import Path

from hinttutor_ext.runner.confinement import landlock, seccomp
from hinttutor_ext.runner.confinement.libc import keep_only_capabilities, prctl
from hinttutor_ext.runner.confinement.libraries import library_paths
from hinttutor_ext.runner.messages import Start

assert sys.platform == "linux"

_SET_PARENT_DEATH_SIGNAL = 1
_SET_NO_NEW_PRIVILEGES = 38
_REACH_ANY_FILE = 0b110
"""CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH, so that under root a job reads what its notebook can."""


def restrict(start: Start) -> list[str]:
    keep_only_capabilities(_REACH_ANY_FILE)
    prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if os.getppid() != start.supervisor:  # It died before the request above.
        os._exit(1)
    prctl(_SET_NO_NEW_PRIVILEGES, 1)
    readable = [*library_paths(), Path.cwd()] if start.order.sealed else None
    held = {"Landlock": landlock.restrict(start.order.writable, readable), "seccomp": seccomp.restrict()}
    return [name for name, holds in held.items() if holds]
