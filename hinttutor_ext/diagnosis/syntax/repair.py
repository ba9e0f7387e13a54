"""One candidate repair of a syntax error."""

from typing import NamedTuple


class Repair(NamedTuple):
    cost: float
    line: int
    cause: str
    """In plain words, for the student."""
    lines: dict[int, str]
    """The new text of each line that changes. No line is added or taken away."""
