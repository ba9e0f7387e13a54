"""The student's values as short text."""

import re
import reprlib
from collections.abc import Sequence
from itertools import islice
from typing import Any

from hinttutor_ext.exercises.sketches import Sketch, columns_of, is_data, kind_of, shape_of

MAX_SHOWN_CHARACTERS = 300
MAX_LISTED_NAMES = 8

_MAX_NAME_CHARACTERS = 40
_CELLS_SHOWN = 8
_CELLS_SHOWN_IN_A_GRID = 4
"""In each direction."""
_NUMPY_SCALAR = re.compile(
    r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|complex\d+|str_|bytes_)\(('[^']*'|\"[^\"]*\"|[^()]*)\))"
)


class Text(str):
    """Printed output or a description: shown as it stands, without quotes."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class _Brief(reprlib.Repr):
    def repr1(self, x: Any, level: int) -> str:
        if type(x).__module__ == "numpy" and getattr(x, "shape", None) == ():
            return repr(x.item()) if x.dtype.kind in "USO" else str(x)
        try:
            return self._data(x) if is_data(x) else super().repr1(x, level)
        except (AttributeError, LookupError, TypeError):  # A library that only looks like a known one.
            return self.repr_instance(x, level)

    def repr_instance(self, x: Any, level: int) -> str:
        text = super().repr_instance(x, level)
        return text if isinstance(x, str) else without_numpy_types(text)

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """`reprlib` sorts the keys, and their order may be the bug."""
        if level <= 0 or not x:
            return super().repr_dict(x, level)
        pairs = islice(x.items(), self.maxdict)
        pieces = [f"{self.repr1(key, level - 1)}: {self.repr1(value, level - 1)}" for key, value in pairs]
        return "{" + ", ".join(pieces + [self.fillvalue] * (len(x) > self.maxdict)) + "}"

    def _data(self, data: Any) -> str:
        """A table, column or array on one line. Only the cells that are shown are read."""
        shape = shape_of(data)
        most = _CELLS_SHOWN if len(shape) == 1 else _CELLS_SHOWN_IN_A_GRID
        if kind_of(data) == "table":
            columns = islice(columns_of(data), most)
            pieces = [f"{self.repr1(name, 1)}: {self._cells(column, most)}" for name, column in columns]
            cells = "{" + ", ".join(pieces + [self.fillvalue] * (shape[1] > most)) + "}"
        elif kind_of(data) == "column" and list(data.index[:most]) != list(range(min(most, shape[0]))):
            pairs = islice(data.items(), most)
            pieces = [f"{self.repr1(label, 1)}: {self.repr1(cell, 1)}" for label, cell in pairs]
            cells = "{" + ", ".join(pieces + [self.fillvalue] * (shape[0] > most)) + "}"
        else:
            cells = self._cells(data, most if len(shape) < 3 else 2)
        name = type(data).__name__.replace("ndarray", "array")
        return f"{name}({cells}, shape={shape})" if self.fillvalue in cells else f"{name}({cells})"

    def _cells(self, data: Any, most: int) -> str:
        grid = getattr(data, "A", data) if len(data.shape) > 1 else None  # A matrix's row is a matrix too.
        if grid is None:
            pieces = [self.repr1(cell, 1) for cell in islice(data, most)]
        else:
            pieces = [self._cells(row, most) for row in islice(grid, most)]
        return "[" + ", ".join(pieces + [self.fillvalue] * (len(data) > most)) + "]"


_brief = _Brief()
_brief.maxlevel = 4
_brief.maxlist = _brief.maxtuple = _brief.maxset = _brief.maxfrozenset = _brief.maxdict = 25
_brief.maxstring = _brief.maxother = _brief.maxlong = MAX_SHOWN_CHARACTERS


def shorten(text: str) -> str:
    return text if len(text) <= MAX_SHOWN_CHARACTERS else text[: MAX_SHOWN_CHARACTERS - 3] + "..."


def show(value: object) -> str:
    try:
        return shorten(_brief.repr(value))
    except Exception:  # The student's own `__repr__`, or an int too long to print.
        return f"<{type(value).__name__}>"


def show_error(error: BaseException) -> str:
    try:
        return shorten(without_numpy_types(str(error)))
    except Exception:  # The student's own `__str__`.
        return ""


def without_numpy_types(text: str) -> str:
    """The text with `2.5` for `np.float64(2.5)`, and `True` for `np.True_`."""
    return _NUMPY_SCALAR.sub(lambda found: found[1] or found[2], text)


def in_words(value: Sketch, *, with_columns: bool = True) -> str | None:
    """What the value is, such as "a table of 4 rows and 2 columns". None where its sketch says too little."""
    match value.kind, value.shape:
        case "table", (rows, columns):
            return (
                f"a table of {count_of(rows, 'row')}" + with_columns * f" and {count_of(columns, 'column')}"
            )
        case "column" | "array", (length,):
            return f"{'a column' if value.kind == 'column' else 'an array'} of {count_of(length, 'value')}"
        case "array", shape:
            return f"an array of shape `{shape}`"
        case "other", (length,):
            return f"a {value.type} of {count_of(length, 'item')}"
        case "other", () if re.fullmatch(r"(?:u?int|float)\d*", value.type):
            return "a single number"
        case "other", () if value.type in ("str", "str_"):
            return "a piece of text"
    return {"nothing": "`None`", "function": "a function", "class": "a class", "module": "a module"}.get(
        value.kind
    )


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def listed_names(names: Sequence[str], total: int | None = None) -> str:
    """The first of a table's column names or row labels, and how many more there are."""
    first = [f"`{shown_name(name)}`" for name in names[:MAX_LISTED_NAMES]]
    rest = (total or len(names)) - len(first)
    return listed(first + [f"{rest:,} more"] * (rest > 0))


def shown_name(name: str) -> str:
    """A column name or row label, in quotes where it has a character that would not be seen."""
    text = name if name and name == name.strip() and name.isprintable() else repr(name)
    text = without_numpy_types(text).replace("`", "'")
    return text if len(text) <= _MAX_NAME_CHARACTERS else text[: _MAX_NAME_CHARACTERS - 3] + "..."
