"""Says where in a file a mistake is. tomllib gives values without their places, so these are looked for."""

import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches


class FileMistake(ValueError):
    """Its text is one line: the file, the line in it and the cause."""

    def __init__(self, file: object, line: int | None, cause: str) -> None:
        super().__init__(f"{file}, line {line}: {cause}" if line else f"{file}: {cause}")
        self.line, self.cause = line, cause


class WrongValue(Exception):
    """A mistake whose line is still to be found: under `key`, where the text `quoted` is."""

    def __init__(self, key: str, cause: str, quoted: str = "") -> None:
        self.key, self.cause, self.quoted = key, cause, quoted


def nearest(name: str, names: Iterable[str], likeness: float = 0.6) -> str | None:
    by_lower_case = {known.lower(): known for known in names}
    matches = get_close_matches(name.lower(), by_lower_case, 1, likeness)
    return by_lower_case[matches[0]] if matches else None


def line_of(text: str, key: str, quoted: str = "") -> int | None:
    """The line that sets a top-level key or, if it can be found after that, the one that holds `quoted`."""
    start = _start_of(text, key)
    if start is None:
        return None
    position = text.find(quoted.strip(), start)
    return text.count("\n", 0, max(start, position)) + 1


def _start_of(text: str, key: str) -> int | None:
    for found in re.finditer(rf"""^[ \t\[]*["']?{re.escape(key)}["']?[ \t]*[=.\]]""", text, re.MULTILINE):
        try:
            tomllib.loads(text[: found.start()])
        except tomllib.TOMLDecodeError:  # Inside a string: it is code that sets a variable of that name.
            continue
        return found.start()
    return None
