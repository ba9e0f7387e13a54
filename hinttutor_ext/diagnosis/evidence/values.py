"""Describes live objects for the record of a run."""

import re
import weakref
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

from hinttutor_ext.diagnosis.evidence.run import Value
from hinttutor_ext.exercises.shown import show
from hinttutor_ext.exercises.sketches import columns_of, is_data, sketch

MAX_ITEMS = 12
MAX_ROWS, MAX_ROW_LENGTH = 5, 8

_MAX_ITEM_CHARACTERS = 60
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_COLLECTIONS = (list, tuple, set, frozenset, dict, deque, range)


def text_of(value: object) -> str:
    """Without addresses, so that it is the same in every run."""
    return _ADDRESS.sub("", show(value))


def describe(value: Any) -> Value:
    """What the object is now. Only the cells that are kept are read."""
    described = Value(text_of(value), sketch(value))
    try:
        return _with_contents(described, value)
    except Exception:  # The student's own subclass, or a library that only looks like a known one.
        return described


def _with_contents(described: Value, value: Any) -> Value:
    outline = described.sketch
    if outline.kind == "table":
        columns = [_first(column, MAX_ROWS) for _, column in islice(columns_of(value), MAX_ROW_LENGTH)]
        return replace(described, rows=tuple(zip(*columns, strict=True)))
    if outline.is_data and len(outline.shape) == 2:
        grid = getattr(value, "A", value)  # A matrix's row is a matrix too.
        return replace(described, rows=tuple(_first(row, MAX_ROW_LENGTH) for row in islice(grid, MAX_ROWS)))
    if outline.is_data:
        return replace(described, items=_first(value) if len(outline.shape) == 1 else ())
    if not isinstance(value, _COLLECTIONS):
        return described
    described = replace(described, sketch=replace(outline, shape=(len(value),)))
    if isinstance(value, dict):
        return replace(described, keys=_first(value), items=_first(value.values()))
    return replace(described, items=_first(value))


def _first(items: Any, count: int = MAX_ITEMS) -> tuple[str, ...]:
    texts = map(text_of, islice(items, count))
    return tuple(
        t if len(t) <= _MAX_ITEM_CHARACTERS else t[: _MAX_ITEM_CHARACTERS - 3] + "..." for t in texts
    )


def can_change(value: object) -> bool:
    is_students = type(value).__module__ == "__main__"
    return isinstance(value, list | dict | set | deque | bytearray) or is_students or is_data(value)


class ValueTable:
    """Gives each distinct value a position, and each object that can change an identity."""

    def __init__(self) -> None:
        self._positions: dict[Value, int] = {}
        self._identities: dict[int, tuple[int, Callable[[], object]]] = {}
        self._count = 0
        self.values: list[Value] = []
        self.size = 0
        """About how many bytes the values take on the wire."""

    def see(self, live: object) -> int:
        return self.add(replace(describe(live), identity=self.identity(live) if can_change(live) else None))

    def identity(self, live: object) -> int:
        """An `id` may be used again. So plain objects are held, and data, which may be large, is watched."""
        number, known = self._identities.get(id(live), (0, lambda: None))
        if known() is not live:
            self._count = number = self._count + 1
            is_watched = is_data(live) and type(live).__weakrefoffset__
            self._identities[id(live)] = number, weakref.ref(live) if is_watched else lambda: live
        return number

    def add(self, value: Value) -> int:
        if value not in self._positions:
            self._positions[value] = len(self.values)
            self.values.append(value)
            self.size += len(ascii(value))
        return self._positions[value]
