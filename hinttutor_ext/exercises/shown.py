"""The student's values as short text."""

import reprlib

MAX_SHOWN_CHARACTERS = 300

_brief = reprlib.Repr()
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
