"""How alike two values are, which tells the search that it is getting nearer to a check."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from math import isclose
from typing import Any

from hinttutor_ext.exercises.sketches import columns_of, is_data, kind_of, shape_of

_COMPARED_ITEMS = 60
_COMPARED_COLUMNS = 12
_COLLECTIONS = (list, tuple, str, set, frozenset)


def nearness(got: Any, expected: Any) -> float:
    """From 0 for different kinds of thing to 1 for all but equal."""
    if "table" in (kind_of(got), kind_of(expected)):
        return _of_tables(got, expected) if kind_of(got) == kind_of(expected) else 0.1 * is_data(got)
    if is_data(got) or is_data(expected):
        return _of_columns(got, expected)
    got, expected = _plain(got), _plain(expected)
    if isinstance(got, bool) or isinstance(expected, bool):
        return 0.3 * (type(got) is type(expected))
    if isinstance(got, int | float) and isinstance(expected, int | float):
        distance = abs(float(got) - float(expected))
        return 0.3 + 0.3 / (1 + distance) if distance >= 0 else 0.0  # NaN is no distance.
    if isinstance(got, dict) and isinstance(expected, dict):
        return 0.3 + 0.7 * _overlap(_items(got.items()), _items(expected.items()))
    if isinstance(got, _COLLECTIONS) and isinstance(expected, _COLLECTIONS):
        return 0.2 * (type(got) is type(expected)) + 0.8 * _likeness(_items(got), _items(expected))
    return 0.3 * (type(got) is type(expected)) + 0.6 * (str(got) == str(expected))


def _of_tables(got: Any, expected: Any) -> float:
    mine, theirs = ({str(name): column for name, column in columns_of(table)} for table in (got, expected))
    wanted = list(theirs)[:_COMPARED_COLUMNS]
    cells = sum(_of_columns(mine[name], theirs[name]) for name in wanted if name in mine) / max(
        len(wanted), 1
    )
    return 0.15 + 0.25 * _likeness(tuple(mine), tuple(theirs)) + 0.6 * cells


def _of_columns(got: Any, expected: Any) -> float:
    """Either may also be a list, or one number that each item is to equal."""
    if not (is_data(got) or isinstance(got, list | tuple)):
        return 0.0
    mine = _cells(got)
    is_many = is_data(expected) or isinstance(expected, list | tuple)
    theirs = _cells(expected) if is_many else [_plain(expected)] * len(mine)
    shapes = [
        shape_of(side) if is_data(side) else (len(side),) for side in (got, expected if is_many else got)
    ]
    lengths = min(len(got), shapes[1][0]) / max(len(got), shapes[1][0], 1)
    shape = 0.4 * (len(shapes[0]) == len(shapes[1])) + 0.3 * lengths + 0.3 * (shapes[0] == shapes[1])
    in_place = sum(map(_of_cells, mine, theirs)) / max(len(mine), len(theirs), 1)
    are_labelled = kind_of(got) == kind_of(expected) == "column"
    labels = _likeness(_items(got.index), _items(expected.index)) if are_labelled else 1
    return 0.25 * shape + 0.4 * in_place + 0.25 * _overlap(_rounded(mine), _rounded(theirs)) + 0.1 * labels


def _cells(values: Any) -> list[Any]:
    first = islice(getattr(values, "flat", values), _COMPARED_ITEMS)
    flat = (cell for item in first for cell in (item if isinstance(item, list) else [item]))
    return list(map(_plain, islice(flat, _COMPARED_ITEMS)))


def _of_cells(got: Any, expected: Any) -> float:
    if not (isinstance(got, int | float) and isinstance(expected, int | float)):
        return float(str(got) == str(expected))
    if isclose(got, expected, rel_tol=1e-3, abs_tol=1e-6) or str(got) == str(expected):
        return 1.0
    distance = abs(got - expected) / (abs(got) + abs(expected))
    return 0.5 * (1 - distance) if distance >= 0 else 0.0


def _rounded(cells: list[Any]) -> list[str]:
    return [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells]


def _plain(value: Any) -> Any:
    """One of NumPy's numbers as one of Python's."""
    return value.item() if type(value).__module__ == "numpy" and value.shape == () else value


def _items(collection: Iterable[object]) -> tuple[str, ...]:
    return tuple(repr(_plain(item)) for item in islice(collection, _COMPARED_ITEMS))


@lru_cache(maxsize=1024)  # Most candidates give a value that another has given before.
def _likeness(got: tuple[str, ...], expected: tuple[str, ...]) -> float:
    longer = max(len(got), len(expected), 1)
    in_place = sum(one == other for one, other in zip(got, expected, strict=False)) / longer
    neighbours = _overlap(*([min(pair) + max(pair) for pair in pairwise(side)] for side in (got, expected)))
    same_length = min(len(got), len(expected)) / longer
    return 0.4 * _overlap(got, expected) + 0.25 * in_place + 0.2 * neighbours + 0.15 * same_length


def _overlap(got: Sequence[str], expected: Sequence[str]) -> float:
    return (Counter(got) & Counter(expected)).total() / max(len(got), len(expected), 1)
