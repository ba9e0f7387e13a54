"""Keeps slow libraries loaded in the worker, so that its forks start with them."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from hinttutor_ext.notebook.importing import collector_paused
from hinttutor_ext.runner.ledger import Ledger
from hinttutor_ext.runner.memory import room
from hinttutor_ext.runner.messages import Order

LIBRARIES = ("numpy", "pandas")
_ROOM_BYTES = 128 * 2**20

_wanted: set[str] = set()


def note_import(name: str, ledger: Ledger) -> None:
    """Called in the job's process."""
    if name in LIBRARIES:
        ledger.libraries |= 1 << LIBRARIES.index(name)


def learn_from(ledger: Ledger) -> None:
    _wanted.update(name for bit, name in enumerate(LIBRARIES) if ledger.libraries >> bit & 1)


def warm_up(order: Order) -> None:
    """Load what this job is likely to import, and what earlier ones have, if there is room for it."""
    due = [name for name in LIBRARIES if name in (*_wanted, *order.libraries) and name not in sys.modules]
    # On macOS they load system frameworks that do not survive a fork.
    if due and sys.platform == "linux" and room(order.quota) > _ROOM_BYTES:
        for name in due:
            with suppress(Exception):  # The job then meets the same error itself.
                import_module(name)


@contextmanager
def importing() -> Iterator[None]:
    """What is loaded stays out of the collector's sight, which would copy each page that a fork shares."""
    with collector_paused():
        yield
        gc.freeze()
