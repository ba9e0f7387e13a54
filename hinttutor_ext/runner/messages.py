"""What passes between the caller and its worker: one line of JSON each way for a job."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from hinttutor_ext.runner.memory import Quota

_SLOWEST_MACHINE = 20
"""A job that takes this many times its seconds by the clock is stuck, on a dead network drive or the like."""


@dataclass(frozen=True)
class Order:
    job: str
    argument: msgspec.Raw = field(repr=False)
    seconds: float
    """Of processor time and sleep."""
    folder: str | None
    import_path: tuple[str, ...]
    """The caller's `sys.path`, which a notebook may have added to."""
    scratch: str
    """An empty folder that is deleted after the job."""
    fork: bool
    sealed: bool = False
    """The argument and the reply go by file, so that no later fork finds them in the worker's memory."""
    quota: Quota | None = None
    libraries: tuple[str, ...] = ()
    """Those that the job is likely to import."""
    is_contained: bool = False
    """It uses no file and changes no module, so that where there is no fork its process may serve again."""

    @property
    def longest_wait(self) -> float:
        return _SLOWEST_MACHINE * self.seconds

    @property
    def argument_file(self) -> Path:
        return Path(self.scratch, "argument")

    @property
    def reply_file(self) -> Path:
        return Path(self.scratch, "reply")

    @property
    def cancel_mark(self) -> Path:
        """The caller makes this file to cancel. Unlike a pipe, it can be polled on every system."""
        return Path(self.scratch, "cancelled")

    @property
    def hurry_mark(self) -> Path:
        """The caller makes this file to ask for the best that the job has."""
        return Path(self.scratch, "hurried")

    @property
    def writable(self) -> Path:
        """The only folder that the job's process can write to."""
        return Path(self.scratch, "writable")


@dataclass(frozen=True)
class Reply:
    result: msgspec.Raw = field(repr=False)
    failure: str | None = None
    was_hurried: bool = False


def failed(reason: str) -> Reply:
    return Reply(msgspec.Raw(b"null"), reason)


@dataclass(frozen=True)
class Start:
    """One start of a job, in a process of its own."""

    order: Order
    skipped: frozenset[int]
    """The trials that took an earlier process down."""
    supervisor: int
    """Its process id."""
