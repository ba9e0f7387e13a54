"""Keeps slow libraries loaded in the worker once a job has used them, so that later forks start with them."""

import gc
import sys
from contextlib import suppress
from importlib import import_module

from hinttutor_ext.runner.ledger import Ledger

LIBRARIES = ("numpy", "pandas")

_wanted: set[str] = set()


def note_import(name: str, ledger: Ledger) -> None:
    """Called in the job's process."""
    if name in LIBRARIES:
        ledger.libraries |= 1 << LIBRARIES.index(name)


def learn_from(ledger: Ledger) -> None:
    # On macOS they load system frameworks that do not survive a fork.
    if sys.platform == "linux":
        _wanted.update(name for bit, name in enumerate(LIBRARIES) if ledger.libraries >> bit & 1)


def warm_up() -> None:
    while _wanted:
        with suppress(Exception):  # The job then meets the same error itself.
            import_module(_wanted.pop())
    gc.freeze()  # Else a child's collector would copy every page that it shares with this process.
