"""The shape and columns of each large table after each cell: its history, where no copy of it is kept."""

import re
from collections.abc import Container, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from hinttutor_ext.exercises.sketches import MAX_COLUMNS, Contents, Sketch, kind_of, shape_of, size_of

COPIED_BYTES = 1_000_000
"""A value up to this size is copied before each run. A larger one is copied only once the cell has failed."""
COPIED_ITEMS = 20_000
_UNREAD: tuple[Contents] = ("other",)


def outlines_after(text: str, namespace: Mapping[str, object], followed: Container[str]) -> dict[str, Sketch]:
    """Of the large tables that a cell names, of those `followed` so far, and of the tables beside them."""
    names = set(re.findall(r"\w+", text)) & namespace.keys()
    tables = {name: outline(namespace[name]) for name in names if kind_of(namespace[name]) == "table"}
    known = {name: tables.get(name) or outline(namespace[name]) for name in names if name in followed}
    is_any_large = any(
        (table.rows or 0) > COPIED_ITEMS or size_of(namespace[name]) > COPIED_BYTES
        for name, table in tables.items()
    )
    if not (known or is_any_large):
        return {}
    return tables | known | {name: outline(None) for name in names if namespace[name] is None}


def outline(value: Any) -> Sketch:
    """A sketch that reads none of the cells, and so says nothing of what the columns hold."""
    kind, name = kind_of(value), type(value).__name__
    with suppress(Exception):  # A library that only looks like a known one.
        if kind == "table":
            labels = value.labels if hasattr(type(value), "labels") else value.columns
            columns = tuple(map(str, islice(labels, MAX_COLUMNS)))
            levels = value.index.names if hasattr(type(value), "loc") else ()
            index = tuple(str(level) for level in levels if level is not None)
            return Sketch(kind, name, shape_of(value), columns, _UNREAD * len(columns), index=index)
    return Sketch(kind if kind == "nothing" else "other", name)
