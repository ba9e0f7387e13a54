"""Copies of a notebook's variables. Large arrays lie in a file, from which each run maps them copy-on-write.

A run then pays only for the pages that it touches, and nothing that it changes reaches the next.
"""

import mmap
import os
import pickle
import shutil
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import gettempdir, mkstemp
from typing import Any, BinaryIO, NamedTuple

MAPPED_BYTES = 1_000_000
"""A smaller array is quicker to copy."""
_COMPARED_BYTES = 2**18
_KEPT_BYTES = 5_000_000
"""A copy up to this size outlasts its search, so that a model's fix can still be tried."""


class Released(Exception):
    """The kernel has deleted its copy of the notebook's large variables."""


class Region(NamedTuple):
    file: BinaryIO
    start: int
    size: int

    def mapped(self) -> mmap.mmap:
        return mmap.mmap(self.file.fileno(), self.size, offset=self.start, access=mmap.ACCESS_COPY)

    def holds(self, data: memoryview) -> bool:
        if data.nbytes != self.size:
            return False
        self.file.seek(self.start)
        pieces = (data[start : start + _COMPARED_BYTES] for start in range(0, self.size, _COMPARED_BYTES))
        return all(self.file.read(len(piece)) == piece.tobytes() for piece in pieces)


def append(file: BinaryIO, data: memoryview) -> Region:
    """Write the data at the first place after the file's end at which a mapping can start."""
    end = file.seek(0, os.SEEK_END)
    start = file.seek(end + -end % mmap.ALLOCATIONGRANULARITY)
    file.write(data)
    file.flush()
    return Region(file, start, data.nbytes)


received: set[Region] = set()
"""The regions that this process has been sent. What they hold need not be written again."""
_sizes_read: dict[tuple[str, int], int] = {}


def load(path: str, start: int, buffers: list[tuple[int, int]]) -> Any:
    """Unpickle what begins at `start`. The data of its large arrays is at each start and size."""
    file = _opened(path)
    regions = [Region(file, *buffer) for buffer in buffers]
    received.update(regions)
    file.seek(start)
    value = pickle.load(file, buffers=map(Region.mapped, regions))
    _sizes_read[path, start] = file.tell() - start
    return value


def size_unpickled(variables: bytes) -> int:
    """The bytes that it takes to load this job's variables, once that has been done. Mappings are free."""
    return len(variables) + sum(_sizes_read.values())


def prefix_for(pid: int) -> Path:
    """How a process's files and folders are named, so that its worker can delete those that it leaves."""
    return Path(gettempdir(), f"hinttutor-{pid}-")


def delete_all(prefix: Path) -> None:
    for path in prefix.parent.glob(f"{prefix.name}*"):
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


@cache
def _opened(path: str) -> BinaryIO:
    try:
        return Path(path).open("rb")
    except FileNotFoundError:
        raise Released from None


class Copy:
    """Only its owner can read the file, which goes at the latest when this object or the process does."""

    def __init__(self) -> None:
        prefix = prefix_for(os.getpid())
        descriptor, self.path = mkstemp(prefix=prefix.name, dir=prefix.parent)
        self.file: BinaryIO = os.fdopen(descriptor, "wb")
        self.delete = weakref.finalize(self, _delete, Path(self.path), os.getpid())


Part = tuple[Callable[..., dict[str, object]], tuple[object, ...], list[str]]
"""A function and its arguments, which load some variables, and the names to take of those."""


class Joined:
    """Unpickles as one dict, from several pickles that the kernel never has to load."""

    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts

    def __reduce__(self) -> tuple[Any, ...]:
        return _join, (self._parts,)


def _join(parts: list[Part]) -> dict[str, object]:
    loaded = ((load(*arguments), names) for load, arguments, names in parts)
    return {name: values[name] for values, names in loaded for name in names}


class Pickle(bytes):
    """Pickled variables that refer to a copy, and keep it in being."""

    copy: Copy


def release(variables: bytes) -> None:
    """Delete the large copy behind these variables, if they have one, whoever else still holds them."""
    if isinstance(variables, Pickle):
        with suppress(OSError):
            if Path(variables.copy.path).stat().st_size > _KEPT_BYTES:
                variables.copy.delete()


def _delete(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # The student's `multiprocessing` forks the kernel.
        with suppress(OSError):
            path.unlink()
