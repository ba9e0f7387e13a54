"""The student's values as short text."""

import reprlib
from itertools import islice
from typing import Any

MAX_SHOWN_CHARACTERS = 300


class _InOrder(reprlib.Repr):
    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """`reprlib` sorts the keys, and their order may be the bug."""
        if level <= 0 or not x:
            return super().repr_dict(x, level)
        pairs = islice(x.items(), self.maxdict)
        pieces = [f"{self.repr1(key, level - 1)}: {self.repr1(value, level - 1)}" for key, value in pairs]
        return "{" + ", ".join(pieces + [self.fillvalue] * (len(x) > self.maxdict)) + "}"


_brief = _InOrder()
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
        return shorten(str(error))
    except Exception:  # The student's own `__str__`.
        return ""
