"""How much memory the tutor may still take before the student's container, or machine, runs out."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import psutil

_RESERVE_BYTES = 48 * 2**20
"""Left for the student's own work, and for what a job takes between two looks at it."""
_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_NO_LIMIT = 2**60
_VERSION_1 = "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
_VERSION_2 = "memory.max", "memory.current", ("active_file", "inactive_file")


@dataclass(frozen=True)
class Quota:
    """What a Hub allows one student's server, with all of its kernels. It need not enforce that."""

    size: int
    server: int
    """The id of the server's process."""


def hub_quota() -> Quota | None:
    """From `MEM_LIMIT`, in bytes. The server is the topmost process that was given it."""
    size = os.environ.get("MEM_LIMIT", "")
    if not size.isdecimal() or not int(size):
        return None

    def shares_it(process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return process.environ().get("MEM_LIMIT") == size
        return False

    own = psutil.Process()
    *_, server = own, *takewhile(shares_it, own.parents())
    return Quota(int(size), server.pid)


def room(quota: Quota | None) -> int:
    """The bytes left under the tightest limit, less a reserve. It may be negative."""
    left = [psutil.virtual_memory().available, *_left_in_cgroups()]
    if quota:
        left.append(quota.size - _used_under(quota.server))
    return min(left) - _RESERVE_BYTES


def _left_in_cgroups() -> Iterator[int]:
    """A limit on any group above this process holds too. Cached files give way, so they do not count."""
    for folder, (limit_file, usage_file, cache_keys) in _cgroups():
        with suppress(OSError, ValueError, KeyError):  # There is no such group, or its limit is "max".
            if (limit := int((folder / limit_file).read_text())) < _NO_LIMIT:
                counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                cached = sum(int(counts[key]) for key in cache_keys)
                yield limit - int((folder / usage_file).read_text()) + cached


def _cgroups() -> Iterator[tuple[Path, tuple[str, str, tuple[str, str]]]]:
    """In a container, the process's own group may be mounted as the root."""
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                root, files = (_CGROUPS / "memory", _VERSION_1) if controllers else (_CGROUPS, _VERSION_2)
                group = Path(name.lstrip("/"))
                yield from ((root / level, files) for level in (group, *group.parents))


def _used_under(pid: int) -> int:
    """Shared pages count once for each process, as in JupyterLab's own gauge, which errs on the safe side."""
    used = 0
    with suppress(psutil.Error):
        server = psutil.Process(pid)
        for process in server, *server.children(recursive=True):
            with suppress(psutil.Error):
                used += process.memory_info().rss
    return used
