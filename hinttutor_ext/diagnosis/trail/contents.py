"""Questions about what a live table, column or array holds, answered from its first rows."""

import re
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any

from hinttutor_ext.exercises.sketches import columns_of, is_data, kind_of

_ROWS_READ = 1000
_MOSTLY = 0.7
_NUMBER = re.compile(r"\s*[-+]?[$€£]?\s?(\d[\d,]*\.?\d*|\.\d+)\s?%?\s*")
_DATE = re.compile(r"\s*(\d{4}[-/]\d\d?([-/]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T][\d:.+Z-]+)?\s*")


def column_of(data: Any, name: str | None = None) -> Any:
    """A table's column of that name; a column or an array itself. None where there is none."""
    if kind_of(data) == "table":
        return next((column for label, column in columns_of(data) if str(label) == name), None)
    return data if is_data(data) else None


def first_values(column: Any) -> list[Any]:
    return list(islice(getattr(column, "flat", column), _ROWS_READ)) if is_data(column) else []


def first_number(value: Any) -> float:
    """A number itself, or the first in a column, a list or a dict. 0 where there is none."""
    items = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
    )
    first = first_values(value) if is_data(value) else islice(items, _ROWS_READ)
    return next((float(item) for item in first if isinstance(item, Real) and item == item and item), 0)


def texts_in(column: Any) -> list[str]:
    return [str(value) for value in first_values(column) if isinstance(value, str)]


def is_a_number_as_text(value: object) -> bool:
    return isinstance(value, str) and bool(_NUMBER.fullmatch(value))


def is_numbers_as_text(column: Any) -> bool:
    return _mostly_match(_NUMBER, texts_in(column))


def is_dates_as_text(column: Any) -> bool:
    return _mostly_match(_DATE, texts_in(column))


def non_numbers(column: Any) -> list[str]:
    """The texts, such as `?`, that keep a column from being read as numbers."""
    found = []
    for text in dict.fromkeys(texts_in(column)):
        with suppress(ValueError):
            float(text)
            continue
        found.append(text)
    return found


def _mostly_match(form: re.Pattern[str], texts: list[str]) -> bool:
    return bool(texts) and sum(bool(form.fullmatch(text)) for text in texts) >= _MOSTLY * len(texts)
