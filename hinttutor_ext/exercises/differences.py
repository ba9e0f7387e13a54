"""Says how a table, column or array differs from the one that a check expects.

The data is read a piece at a time and only as far as the first difference, so a large table is never copied.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from math import prod
from typing import Any

from hinttutor_ext.exercises.shown import (
    Text,
    count_of,
    in_words,
    listed_names,
    show,
    shown_name,
    without_numpy_types,
)
from hinttutor_ext.exercises.sketches import Sketch, columns_of, is_data, kind_of, shape_of

_CELLS_AT_A_TIME = 100_000
_MOST_CELLS_REORDERED = 20_000
"""Telling whether the rows are only in another order takes a copy of them all."""
_LABELS_NAMED = 3


def difference_between(got: Any, expected: Any, *, is_rough: bool = False) -> str | None:
    """The end of a sentence about `got`, such as "has 3 rows where 4 are expected".

    None where neither is data, or no difference is found. `is_rough` lets close numbers count as the same.
    """
    if isinstance(got, Text) and isinstance(expected, Text) and is_only_numpy_form(got, expected):
        return f"has the right value, but is written `{got}`, and the check wants the text `{expected}`"
    if not (is_data(got) or is_data(expected)):
        return None
    try:
        return next(_differences(got, expected, is_rough), None)
    except Exception:  # Cells that cannot be compared, or a library that only looks like a known one.
        return None


def is_only_numpy_form(got: str | None, expected: str | None) -> bool:
    """Whether two printed values differ only as `np.True_` does from `True`."""
    if not got or not expected or got == expected:
        return False
    return without_numpy_types(got) == without_numpy_types(expected)


def _differences(got: Any, expected: Any, is_rough: bool) -> Iterator[str]:
    """The plainest first. Each step takes for granted that the earlier ones found nothing."""
    numpy = sys.modules["numpy"]  # Whatever made the data has imported it.
    got, expected = (numpy.asarray(v) if type(v) in (list, tuple, range) else v for v in (got, expected))
    if is_data(got) and numpy.isscalar(expected):
        expected = numpy.broadcast_to(expected, shape_of(got))
        yield from _in_cells(got, expected, is_rough)
        return
    if not (is_data(got) and is_data(expected)) or len(shape_of(got)) != len(shape_of(expected)):
        yield f"is {_what(got)} where {_what(expected)} is expected"
    if kind_of(got) == kind_of(expected) == "table":
        yield from _in_columns(_names(got), _names(expected))
    yield from _in_shape(got, expected)
    in_labels = list(_in_labels(got, expected))
    for in_cells in _in_cells(got, expected, is_rough):
        if _has_the_same_rows(got, expected):
            yield f"has the expected {'rows' if len(shape_of(got)) > 1 else 'values'}, in another order"
        # Labels that only number the rows say less than the cells do.
        yield from in_labels if in_labels and expected.index.dtype.kind not in "iu" else ()
        yield in_cells
    yield from in_labels
    if kind_of(got) != kind_of(expected):
        yield f"is {_what(got)} where {_what(expected)} is expected"
    yield from _in_types_and_names(got, expected)


def _what(value: Any) -> str:
    outline = Sketch(kind_of(value), type(value).__name__, shape_of(value) if is_data(value) else ())
    return in_words(outline) or f"a `{outline.type}`"


def _names(table: Any) -> list[str]:
    return list(map(str, table.columns if hasattr(type(table), "loc") else dict(columns_of(table))))


def _in_columns(got: list[str], expected: list[str]) -> Iterator[str]:
    lacking, extra = list(Counter(expected) - Counter(got)), list(Counter(got) - Counter(expected))
    if lacking and extra:
        verb = "is" if len(lacking) == 1 else "are"
        yield f"has {_the_columns(extra)} where {listed_names(lacking)} {verb} expected"
    elif lacking:
        yield f"does not have {_the_columns(lacking)}"
    elif extra:
        yield f"has {_the_columns(extra)}, which {'is' if len(extra) == 1 else 'are'} not expected"
    for position, (one, other) in enumerate(zip(got, expected, strict=True), 1):
        if one != other:
            yield (
                f"has its columns in another order: column {position} is `{shown_name(one)}`"
                f" where `{shown_name(other)}` is expected"
            )


def _the_columns(names: list[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} {listed_names(names)}"


def _in_shape(got: Any, expected: Any) -> Iterator[str]:
    one, other = shape_of(got), shape_of(expected)
    if one != other and (len(one) == 1 or (kind_of(got) == "table" and one[1:] == other[1:])):
        count = count_of(one[0], "value" if len(one) == 1 else "row")
        yield f"has {count} where {other[0]:,} {'is' if other[0] == 1 else 'are'} expected"
    elif one != other:
        yield f"has the shape `{one}` where `{other}` is expected"


def _in_labels(got: Any, expected: Any) -> Iterator[str]:
    if _is_labelled(got) and _is_labelled(expected) and not got.index.equals(expected.index):
        start = _first_unlike(got.index, expected.index, is_rough=False) or 0
        one, other = (
            ", ".join(f"`{shown_name(str(label))}`" for label in data.index[start : start + _LABELS_NAMED])
            for data in (got, expected)
        )
        where = f", from position {start:,}," if start else ""
        yield f"has its rows labelled{where} {one} where the check expects {other}"


def _in_cells(got: Any, expected: Any, is_rough: bool) -> Iterator[str]:
    if "table" not in (kind_of(got), kind_of(expected)) and len(shape := shape_of(got)) > 1:
        if (position := _first_unlike(got.flat, expected.flat, is_rough)) is not None:
            at = list(map(int, sys.modules["numpy"].unravel_index(position, shape)))
            yield _unlike(got.flat[position], expected.flat[position], f"at `{at}`")
        return
    for (name, one), (_, other) in zip(_columns(got), _columns(expected), strict=True):
        if (row := _first_unlike(one, other, is_rough)) is not None:
            where = (
                f"in row `{shown_name(str(got.index[row]))}`" if _is_labelled(got) else f"at position {row}"
            )
            column = f" of the column `{shown_name(str(name))}`" if len(shape_of(got)) > 1 else ""
            yield _unlike(_by_position(one)[row], _by_position(other)[row], where + column)


def _unlike(got: Any, expected: Any, where: str) -> str:
    one, other = (shown_name(show(cell)) for cell in (got, expected))
    return f"has `{one}` {where}, where `{other}` is expected"


def _columns(data: Any) -> Iterator[tuple[Any, Any]]:
    is_grid = kind_of(data) == "array" and len(data.shape) == 2
    return enumerate(data.T) if is_grid else columns_of(data)


def _first_unlike(got: Any, expected: Any, is_rough: bool) -> int | None:
    """The position of the first cell that differs. Two missing values count as alike."""
    numpy = sys.modules["numpy"]
    for start in range(0, len(got), _CELLS_AT_A_TIME):
        one, other = (
            numpy.asarray(_by_position(v)[start : start + _CELLS_AT_A_TIME]) for v in (got, expected)
        )
        if {one.dtype.kind, other.dtype.kind} <= set("iufb"):
            # Even an exact check is seldom failed by the last digit, where another cell is plainly wrong.
            alike = numpy.isclose(one, other, equal_nan=True)
            if alike.all() and not is_rough:
                alike = (one == other) | (one != one)
        else:
            try:
                alike = (one == other) | ((one != one) & (other != other))
            except TypeError:  # pandas' NA is neither equal nor unequal.
                alike = numpy.array(list(map(_are_alike, one, other)))
        if not alike.all():
            return start + int(alike.argmin())
    return None


def _are_alike(one: Any, other: Any) -> bool:
    missing = _is_missing(one), _is_missing(other)
    return all(missing) if any(missing) else bool(one == other)


def _is_missing(cell: Any) -> bool:
    return type(cell).__name__ == "NAType" or bool(cell != cell)


def _has_the_same_rows(got: Any, expected: Any) -> bool:
    if prod(shape := shape_of(got)) > _MOST_CELLS_REORDERED or len(shape) > 2:
        return False
    # Numbers under the wrong names are no matter of order.
    by_label = all(_is_labelled(data) and data.index.dtype.kind not in "iu" for data in (got, expected))

    def rows(data: Any) -> Counter[tuple[str, ...]]:
        columns = [column for _, column in _columns(data)] + ([data.index] if by_label else [])
        return Counter(zip(*(map(str, column) for column in columns), strict=True))

    one, other = rows(got), rows(expected)
    return one == other and list(one) != list(other)


def _in_types_and_names(got: Any, expected: Any) -> Iterator[str]:
    for (name, one), (wanted, other) in zip(columns_of(got), columns_of(expected), strict=True):
        if str(one.dtype) != str(other.dtype):
            column = f" in the column `{shown_name(str(name))}`" if kind_of(got) == "table" else ""
            yield f"has the dtype `{one.dtype}`{column} where `{other.dtype}` is expected"
        if name != wanted:
            yield f"has the name `{shown_name(show(name))}` where `{shown_name(show(wanted))}` is expected"
    if _is_labelled(got) and got.index.names != expected.index.names:
        one, other = (listed_names(list(map(str, data.index.names))) for data in (got, expected))
        yield f"has row labels named {one} where the check expects {other}"


def _is_labelled(data: Any) -> bool:
    return hasattr(type(data), "loc")


def _by_position(column: Any) -> Any:
    return column.iloc if _is_labelled(column) else column
