"""The notebook's variables: as they were before a cell ran, pickled for the worker, and kept from checks."""

import copy
import io
import pickle
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from itertools import islice
from types import FunctionType
from typing import Any

import cloudpickle

COPIED_BYTES = 1_000_000
"""A value up to this size is copied before each run. A larger one is copied only once the cell has failed."""
MAX_BYTES = 100_000_000
_COPIED_ITEMS = 20_000
_RESTORED_ITEMS = 1_000_000


class Snapshot:
    """Small values are copied. Large ones are only held, and only until the cell has been dealt with."""

    def __init__(self, names: Iterable[str], namespace: Mapping[str, object]) -> None:
        self.names = set(names)
        values = {name: namespace[name] for name in sorted(self.names) if name in namespace}
        small = {name: value for name, value in values.items() if _is_small(value)}
        self.copied, self.small = cloudpickle.dumps(small), set(small)
        self.large = {name: value for name, value in values.items() if name not in small}

    def let_go(self) -> None:
        self.names -= self.large.keys()
        self.large.clear()


def pickled(
    names: set[str], namespace: Mapping[str, object], snapshots: list[Snapshot]
) -> tuple[bytes, bool]:
    """A dict of the variables, each as the first snapshot to know it has it, or else as it is now.

    What cannot be pickled or is past the limit is left out. The second result says that nothing was.
    """
    parts: list[tuple[bytes, set[str]]] = []
    room, is_whole = MAX_BYTES, True
    for snapshot in *snapshots, Snapshot(names.difference(*(one.names for one in snapshots)), namespace):
        parts += [(snapshot.copied, names & snapshot.small)] * bool(names & snapshot.small)
        for name in sorted(names & snapshot.large.keys()):
            part = _dump({name: snapshot.large[name]}, room)
            parts += [(part, {name})] * bool(part)
            room, is_whole = room - len(part), is_whole and bool(part)
        names = names - snapshot.names
    return pickle.dumps(_Joined(parts)) if parts else b"", is_whole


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
    while pending and len(seen) < _COPIED_ITEMS:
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
        pending += [item for item in islice(inner, _COPIED_ITEMS) if not isinstance(item, int | float | str)]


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


class _Joined:
    """Unpickles as one dict, from several pickles that the kernel never has to load."""

    def __init__(self, parts: list[tuple[bytes, set[str]]]) -> None:
        self._parts = [(part, sorted(names)) for part, names in parts]

    def __reduce__(self) -> tuple[Any, ...]:
        return _join, (self._parts,)


def _join(parts: list[tuple[bytes, list[str]]]) -> dict[str, object]:
    loaded = ((pickle.loads(part), names) for part, names in parts)
    return {name: values[name] for values, names in loaded for name in names}


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > self._limit:
            raise OverflowError
        return super().write(data.raw() if isinstance(data, pickle.PickleBuffer) else data)


def _is_small(value: object) -> bool:
    try:
        is_long = isinstance(value, Sized) and len(value) > _COPIED_ITEMS
    except Exception:  # The student's own `__len__`, or an array with no dimensions.
        is_long = False
    return not is_long and bool(_dump(value, COPIED_BYTES))


def _dump(value: object, limit: int) -> bytes:
    buffer = _BoundedBuffer(limit)
    try:
        cloudpickle.dump(value, buffer)
    except Exception:  # Too large, or a generator, a lock or the like.
        return b""
    return buffer.getvalue()
