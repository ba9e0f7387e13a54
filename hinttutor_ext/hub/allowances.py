"""How many requests one person may make."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

BURST = 300
"""Enough for "Run All" on a long notebook."""
PER_SECOND = 3
AT_ONCE = 8


class Allowances:
    """Only the server's own thread uses it."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._paid_until: dict[str, float] = {}
        self._open = Counter[str]()

    @contextmanager
    def spending(self, name: str) -> Iterator[bool]:
        now = self._clock()
        paid_until = max(now, self._paid_until.get(name, now)) + 1 / PER_SECOND
        if paid_until > now + BURST / PER_SECOND or self._open[name] >= AT_ONCE:
            yield False
            return
        self._paid_until[name] = paid_until
        self._open[name] += 1
        try:
            yield True
        finally:
            self._open[name] -= 1
