"""What a value is, without its data: its type, shape, columns, row labels, dtypes and missing values.

Tables and arrays are known by what they offer, so that no library is imported and an unknown one works too.
"""

import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import Any, Literal

Kind = Literal["table", "column", "array", "nothing", "function", "class", "module", "other"]
"""A `column` has labels for its rows, as a pandas Series does. An `array` has none."""
Contents = Literal["whole numbers", "numbers", "text", "dates", "truth values", "other"]

MAX_COLUMNS = 200
_LABELS_KEPT = 8
_MOST_CELLS_COUNTED = 5_000_000
_EVERYDAY = (int, float, bool, str, list, tuple, dict, set)
_BYTES_IN_A_CELL = 8
_BY_DTYPE_KIND: dict[str, Contents] = {
    "i": "whole numbers",
    "u": "whole numbers",
    "f": "numbers",
    "U": "text",
    "S": "text",
    "T": "text",
    "M": "dates",
    "b": "truth values",
}


@dataclass(frozen=True)
class Sketch:
    kind: Kind
    type: str
    """The name of its class."""
    shape: tuple[int, ...] = ()
    """Also the length of a list, tuple, set or dict."""
    columns: tuple[str, ...] = ()
    """A table's first `MAX_COLUMNS`, or a column's own name."""
    contents: tuple[Contents, ...] = ()
    """One for each column; an array has one."""
    missing: tuple[int, ...] = ()
    """How many values each of those lacks. Empty where there is too much data to count."""
    labels: tuple[str, ...] = ()
    """Those of the first rows."""
    index: tuple[str, ...] = ()
    """The names of the row labels, where they have any."""

    @property
    def is_data(self) -> bool:
        return self.kind in ("table", "column", "array")

    @property
    def rows(self) -> int | None:
        return self.shape[0] if self.shape else None

    def contents_of(self, column: str | None = None) -> Contents | None:
        """What that column of a table holds, or what a column or an array does."""
        position = self._position(column)
        return None if position is None else self.contents[position]

    def missing_in(self, column: str | None = None) -> int:
        position = self._position(column)
        return sum(self.missing if position is None else self.missing[position : position + 1])

    def _position(self, column: str | None) -> int | None:
        if self.kind == "table":
            return self.columns.index(column) if column in self.columns else None
        return 0 if self.contents else None


def kind_of(value: object) -> Kind:
    """Asks the value's class, so that none of the student's code runs."""
    owner = type(value)
    if value is None:
        return "nothing"
    if owner in _EVERYDAY:
        return "other"
    if isinstance(value, type):
        return "class"
    if inspect.ismodule(value):
        return "module"
    if inspect.isroutine(value):
        return "function"
    if owner.__module__ in ("__main__", "builtins"):
        return "other"
    if hasattr(owner, "columns") and (hasattr(owner, "shape") or hasattr(owner, "num_rows")):
        return "table"
    if hasattr(owner, "shape") and hasattr(owner, "dtype") and hasattr(owner, "__len__"):
        return "column" if hasattr(owner, "loc") else "array" if getattr(value, "shape", ()) else "other"
    return "other"


def is_data(value: object) -> bool:
    return kind_of(value) in ("table", "column", "array")


def sketch(value: Any) -> Sketch:
    kind, name = kind_of(value), type(value).__name__
    if not is_data(value):
        return Sketch(kind, name, (len(value),) if type(value) in (list, tuple, set, dict) else ())
    try:
        shape, columns = shape_of(value), list(islice(columns_of(value), MAX_COLUMNS))
        index = value.index if hasattr(type(value), "loc") else None
        return Sketch(
            kind,
            name,
            shape,
            tuple(str(label) for label, _ in columns if label is not None or kind == "table"),
            tuple(_contents(column) for _, column in columns),
            tuple(_missing(column) for _, column in columns) if prod(shape) <= _MOST_CELLS_COUNTED else (),
            () if index is None else tuple(map(str, index[:_LABELS_KEPT])),
            () if index is None else tuple(str(level) for level in index.names if level is not None),
        )
    except Exception:  # A library that only looks like the ones above.
        return Sketch("other", name)


def shape_of(data: Any) -> tuple[int, ...]:
    if hasattr(type(data), "shape"):
        return tuple(map(int, data.shape))
    return data.num_rows, len(data.columns)


def columns_of(data: Any) -> Iterator[tuple[Any, Any]]:
    """Each column of a table, with its name. A column or an array is its own only one."""
    if kind_of(data) != "table":
        yield (data.name if kind_of(data) == "column" else None), data
    elif hasattr(type(data), "loc"):  # Its names may repeat.
        yield from data.items()
    else:
        yield from ((name, data[name]) for name in getattr(data, "labels", data.columns))


def size_of(value: Any) -> int:
    """About how many bytes the value's data takes, found without going through it."""
    if not is_data(value):
        return sys.getsizeof(value) if type(value) in (list, tuple, set, dict, str, bytes) else 0
    try:
        return int(getattr(type(value), "nbytes", 0) and value.nbytes) or _BYTES_IN_A_CELL * prod(
            shape_of(value)
        )
    except Exception:  # As in `sketch`.
        return 0


def _contents(column: Any) -> Contents:
    code = getattr(column.dtype, "kind", "")
    if code != "O":
        return _BY_DTYPE_KIND.get(code, "other")
    first = islice(getattr(column, "flat", column), 50)
    return "text" if any(isinstance(item, str) for item in first) else "other"


def _missing(column: Any) -> int:
    code = getattr(column.dtype, "kind", "")
    if hasattr(type(column), "isna"):
        return int(column.isna().to_numpy().sum()) if column.hasnans else 0
    return int((column != column).sum()) if code == "f" else 0
