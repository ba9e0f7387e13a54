"""The globals that a cell reads, as they were before it ran."""

import io
import operator
import pickle
from collections.abc import Iterable, Mapping, Sized
from typing import Any

import cloudpickle

COPIED_BYTES = 1_000_000
"""A value up to this size is copied before each run. A larger one is copied only once the cell has failed."""
MAX_BYTES = 100_000_000
_COPIED_ITEMS = 20_000


class Variables:
    def __init__(self, names: Iterable[str], namespace: Mapping[str, object]) -> None:
        self._namespace = namespace
        values = {name: namespace[name] for name in sorted(names) if name in namespace}
        small = {name: value for name, value in values.items() if _is_small(value)}
        self._copied = cloudpickle.dumps(small) if small else b""
        self._large = {name: value for name, value in values.items() if name not in small}
        self._large_names = list(self._large)

    def let_go(self) -> None:
        """Once the cell has ended, the tutor must not keep a table alive that the student deletes."""
        self._large.clear()

    def pickled(self) -> bytes:
        """What cannot be pickled or is past the limit is left out, and the worker then proves nothing."""
        parts, room = [self._copied] if self._copied else [], MAX_BYTES
        for name in self._large_names:
            if part := _dump({name: self._large.get(name, self._namespace.get(name))}, room):
                parts.append(part)
                room -= len(part)
        return merged(parts)


def small_copies(names: Iterable[str], namespace: Mapping[str, object]) -> bytes:
    small = {name: namespace[name] for name in sorted(names) if _is_small(namespace[name])}
    return cloudpickle.dumps(small) if small else b""


def merged(pickles: Iterable[bytes]) -> bytes:
    """Each is a dict of variables. Where two have a name, the later wins."""
    parts = list(filter(None, pickles))
    if len(parts) < 2:
        return b"".join(parts)
    whole: object = {}
    for part in parts:
        whole = _Call(operator.or_, whole, _Call(pickle.loads, part))
    return pickle.dumps(whole)


class _Call:
    """Unpickles as the result of a call. This joins pickles without loading them in the kernel."""

    def __init__(self, function: object, *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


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
