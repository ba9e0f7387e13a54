"""The notebook's variables: as they were before a cell ran, pickled for the worker, and kept from checks."""

import copy
import io
import pickle
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager, suppress
from itertools import islice
from types import FunctionType
from typing import Any, BinaryIO

import cloudpickle

from hinttutor_ext.exercises.sketches import is_data, size_of
from hinttutor_ext.kernel.capture.outlines import COPIED_BYTES, COPIED_ITEMS
from hinttutor_ext.runner import copies
from hinttutor_ext.runner.memory import hub_quota, room

MAX_BYTES = 100_000_000
_RESTORED_ITEMS = 1_000_000
_FREELY_HELD_BYTES = 10_000_000
_ROOM_FOR_A_COPY = 3
"""A copy is of use only where there is this many times its size left to work in."""


class Snapshot:
    """Small values are copied. Large ones are only held, and only until the cell has been dealt with."""

    def __init__(self, names: Iterable[str], namespace: Mapping[str, object]) -> None:
        self.names = set(names)
        values = {name: namespace[name] for name in sorted(self.names) if name in namespace}
        small = {name: value for name, value in values.items() if _is_small(value)}
        self.copied, self.small = cloudpickle.dumps(small), set(small)
        large = {name: value for name, value in values.items() if name not in small}
        size = sum(map(size_of, large.values()))
        # A cell that replaces a table counts on the old one being freed.
        may_hold = size < _FREELY_HELD_BYTES or size < _room_for_copies()
        self.large = {name: _held(value, firmly=may_hold) for name, value in large.items()}
        """Each gives its value, or None if that has been freed."""

    def let_go(self) -> None:
        self.names -= self.large.keys()
        self.large.clear()


def pickled(
    names: set[str],
    namespace: Mapping[str, object],
    snapshots: list[Snapshot],
    extra: Mapping[str, object] | None = None,
) -> tuple[bytes, bool]:
    """A dict of the variables, each as the first snapshot to know it has it, or else as it is now.

    The large ones stay in a file, until `copies.release`. What cannot be pickled, or is past the limit or the
    memory that is left, is left out. The second result says that nothing was.
    The `extra` values go along if there is room.
    """
    parts: list[copies.Part] = []
    large: dict[str, object] = {}
    for snapshot in *snapshots, Snapshot(names.difference(*(one.names for one in snapshots)), namespace):
        if small := sorted(names & snapshot.small):
            parts.append((pickle.loads, (snapshot.copied,), small))
        large |= {name: snapshot.large[name]() for name in sorted(names & snapshot.large.keys())}
        names = names - snapshot.names
    filed, own = _filed(large | dict(extra or {})) if large or extra else ([], None)
    is_whole = large.keys() <= {name for part in filed for name in part[-1]}
    if not (own and filed):
        return pickle.dumps(copies.Joined(parts)) if parts else b"", is_whole
    variables = copies.Pickle(pickle.dumps(copies.Joined(parts + filed)))
    variables.copy = own
    return variables, is_whole


@contextmanager
def changes_undone(namespace: dict[str, Any], names: set[str]) -> Iterator[None]:
    """Afterwards each global is bound as before, and what these names lead to holds what it held.

    Copies would not do: a check may ask whether two objects are one, or replace a global to see it used.
    """
    bindings = dict(namespace)
    held = list(_contents([namespace[name] for name in names & namespace.keys()]))
    # Arrays and tables cannot be put back so, and are swapped for copies.
    for name in names & namespace.keys():
        if hasattr(type(value := namespace[name]), "shape") and _is_small(value):
            namespace[name] = copy.deepcopy(value)
    try:
        yield
    finally:
        for owner, contents in [(namespace, bindings), *held]:
            _put_back(owner, contents)


def _contents(pending: list[Any]) -> Iterator[tuple[Any, Any]]:
    """Each container, and each of the notebook's objects and classes, within reach, with its contents."""
    seen: dict[int, object] = {}
    while pending and len(seen) < COPIED_ITEMS:
        if id(value := pending.pop()) in seen:
            continue
        seen[id(value)] = value
        kind = value if isinstance(value, type) else type(value)
        inner: Iterable[Any] = value if isinstance(value, tuple) else ()
        if isinstance(value, list | set | deque | dict) and len(value) <= _RESTORED_ITEMS:
            yield value, dict(value) if isinstance(value, dict) else list(value)
            inner = value.values() if isinstance(value, dict) else value
        elif isinstance(value, FunctionType) and value.__module__ == "__main__":
            inner = map(value.__globals__.get, value.__code__.co_names)
        elif getattr(kind, "__module__", None) == "__main__":
            yield value, (attributes := dict(getattr(value, "__dict__", {})))
            inner = *attributes.values(), *kind.__mro__
        pending += [item for item in islice(inner, COPIED_ITEMS) if not isinstance(item, int | float | str)]


def _put_back(owner: Any, contents: Any) -> None:
    if isinstance(contents, list):
        owner.clear()
        (owner.update if isinstance(owner, set) else owner.extend)(contents)
    elif isinstance(owner, type):
        for name in vars(owner).keys() - contents.keys():
            delattr(owner, name)
        for name, value in contents.items():
            if vars(owner).get(name) is not value:
                setattr(owner, name, value)
    else:
        table = owner if isinstance(owner, dict) else getattr(owner, "__dict__", {})
        for name in table.keys() - contents.keys():
            del table[name]
        for name, value in contents.items():
            table[name] = value


def _filed(values: dict[str, object]) -> tuple[list[copies.Part], copies.Copy | None]:
    """Write what fits to a file. Two names for one object stay so."""
    parts: list[copies.Part] = []
    limit = min(MAX_BYTES, _room_for_copies())
    try:
        own = copies.Copy()
    except OSError:
        return [], None
    with suppress(OSError), own.file as file:
        for value in {id(value): value for value in values.values() if value is not None}.values():
            names, start = [name for name in values if values[name] is value], file.tell()
            pickler = _BoundedPickler(file, limit - start)
            if not pickler.takes(dict.fromkeys(names, value)):
                file.truncate(file.seek(start))
                continue
            buffers = [copies.append(file, data)[1:] for data in pickler.buffers]
            file.flush()
            parts.append((copies.load, (own.path, start, buffers), names))
    return parts, own


class _BoundedPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Gives up as soon as it sees that a value is too large. Large arrays are not copied, but listed."""

    def __init__(self, file: BinaryIO, limit: int) -> None:
        self._bound = _Bound(file, limit)
        self.buffers = self._bound.buffers
        super().__init__(self._bound, pickle.HIGHEST_PROTOCOL, self._bound.is_written_inline)

    def takes(self, value: object) -> bool:
        try:
            self.dump(value)
        except Exception:  # Too large, or a generator, a lock or the like.
            return False
        return True

    def reducer_override(self, value: object) -> Any:
        if is_data(value) and _least_size(value) > self._bound.left:
            raise OverflowError
        return super().reducer_override(value)


class _Bound:
    """A file that takes only so many bytes. Apart from its pickler, so that neither waits to be collected."""

    def __init__(self, file: BinaryIO, limit: int) -> None:
        self._file, self.left = file, limit
        self.buffers: list[memoryview] = []

    def write(self, data: Any) -> int:
        self._count(memoryview(data).nbytes)
        return self._file.write(data.raw() if isinstance(data, pickle.PickleBuffer) else data)

    def is_written_inline(self, buffer: pickle.PickleBuffer) -> bool:
        if (data := buffer.raw()).nbytes < copies.MAPPED_BYTES:
            return True
        self._count(data.nbytes)
        self.buffers.append(data)
        return False

    def _count(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise OverflowError


def _least_size(data: object) -> int:
    """`size_of` takes each cell of a table to have eight bytes, and it may have only one."""
    return size_of(data) // (1 if hasattr(type(data), "nbytes") else 8)


def _is_small(value: object) -> bool:
    try:
        is_long = isinstance(value, Sized) and len(value) > COPIED_ITEMS
    except Exception:  # The student's own `__len__`, or an array with no dimensions.
        is_long = False
    return not is_long and _BoundedPickler(io.BytesIO(), COPIED_BYTES).takes(value)


def _held(value: object, *, firmly: bool) -> Callable[[], object]:
    with suppress(TypeError):  # A list, or a dict.
        if not firmly:
            return weakref.ref(value)
    return lambda: value


def _room_for_copies() -> int:
    return room(hub_quota()) // _ROOM_FOR_A_COPY
