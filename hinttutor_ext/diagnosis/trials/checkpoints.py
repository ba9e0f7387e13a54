"""Keeps the state after the start of a program, so that candidates that share it need not run it again."""

import inspect
import io
import pickle
import random
import sys
import weakref
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from hinttutor_ext.diagnosis.library import libraries
from hinttutor_ext.exercises.running import Namespace
from hinttutor_ext.runner import copies
from hinttutor_ext.runner.files.redirects import has_changed_files

_MOST_IN_MEMORY = 32_000_000
_MOST_IN_THE_FILE = 200_000_000

Start = tuple[str, ...]
"""The texts of a program's first blocks."""


class _Checkpoint(NamedTuple):
    pickled: bytes
    regions: list[copies.Region]
    """The data of its large arrays."""
    apart: list[Callable[[], object]]
    """Each gives an object that was not pickled."""
    printed: str
    chance: tuple[Any, Any]


class Checkpoints:
    """A copy is not the thing itself: a view of an array becomes an array. So they serve only to screen."""

    def __init__(self) -> None:
        self.namespace: Namespace = {}
        """Every run that uses a checkpoint has this one, since the student's functions hold on to it."""
        self._kept: dict[Start, _Checkpoint | None] = {}
        self._regions: list[copies.Region] = []
        self._room = _MOST_IN_MEMORY
        self._file = TemporaryFile()  # noqa: SIM115 (it lasts as long as the job)
        weakref.finalize(self, self._file.close)

    def keep(self, start: Start, printed: str, *, is_on_the_way: bool = False) -> None:
        """One that `is_on_the_way` to the start that is needed now leaves half of the room to those."""
        if start in self._kept or (is_on_the_way and self._room < _MOST_IN_MEMORY // 2):
            return
        self._kept[start] = None
        if has_changed_files() or any(library.holds_state() for library in libraries()):
            return
        own = {name: value for name, value in self.namespace.items() if name[:2] != "__" and name != "input"}
        stream, buffers = io.BytesIO(), list[memoryview]()
        pickler = _Pickler(stream, buffers)
        try:
            pickler.dump(own)
            if (size := stream.tell() + pickler.size_apart) > self._room:
                return
            regions = list(map(self._region_with, buffers))
        except Exception:  # An open file, a generator or the like, or no room.
            return
        numpy_random = sys.modules.get("numpy.random")
        chance = random.getstate(), numpy_random and numpy_random.get_state()
        self._kept[start] = _Checkpoint(stream.getvalue(), regions, pickler.apart, printed, chance)
        self._room -= size

    def restore(self, start: Start) -> tuple[int, str] | None:
        """Go to the latest checkpoint within these blocks. Returns how many it covers, and their output."""
        for count in range(len(start), -1, -1):
            if (kept := self._kept.get(start[:count])) and (variables := _loaded(kept)):
                self.namespace.update(variables)
                random.setstate(kept.chance[0])
                if kept.chance[1]:
                    sys.modules["numpy.random"].set_state(kept.chance[1])
                return count, kept.printed
        return None

    def _region_with(self, data: memoryview) -> copies.Region:
        """A table that many checkpoints have is written once, and one from the kernel not at all."""
        if known := next((one for one in (*copies.received, *self._regions) if one.holds(data)), None):
            return known
        if sum(region.size for region in self._regions) + data.nbytes > _MOST_IN_THE_FILE:
            raise OverflowError
        self._regions.append(copies.append(self._file, data))
        return self._regions[-1]


class _Pickler(pickle.Pickler):
    """Modules and functions are shared. So are the texts in an array, which are slow to unpickle."""

    def __init__(self, stream: io.BytesIO, buffers: list[memoryview]) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL, buffer_callback=partial(_is_inline, buffers))
        self.apart: list[Callable[[], object]] = []
        self.size_apart = 0
        self._numbers: dict[int, tuple[int, object]] = {}
        self._array = getattr(sys.modules.get("numpy"), "ndarray", None)

    def persistent_id(self, value: Any) -> int | None:
        is_objects = type(value) is self._array and value.dtype.hasobject
        if not (is_objects or callable(value) or inspect.ismodule(value)):
            return None
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self.apart), value
            self.apart.append(partial(value.copy("K").copy, "K") if is_objects else lambda: value)
            self.size_apart += value.nbytes if is_objects else 0
        return self._numbers[id(value)][0]


def _is_inline(buffers: list[memoryview], buffer: pickle.PickleBuffer) -> bool:
    is_small = buffer.raw().nbytes < copies.MAPPED_BYTES
    buffers += [] if is_small else [buffer.raw()]
    return is_small


class _Unpickler(pickle.Unpickler):
    def __init__(self, kept: _Checkpoint) -> None:
        super().__init__(io.BytesIO(kept.pickled), buffers=map(copies.Region.mapped, kept.regions))
        self._apart = [give() for give in kept.apart]

    def persistent_load(self, number: int) -> object:
        return self._apart[number]


def _loaded(kept: _Checkpoint) -> Namespace | None:
    try:
        variables: Namespace = _Unpickler(kept).load()
    except Exception:  # The student's own `__setstate__`, or no room.
        return None
    return variables
