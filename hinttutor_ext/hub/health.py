"""How the service is doing. It is counted in memory, from the time that the service started."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock
from typing import Literal

Count = Literal["proven", "unproven", "shed", "failed", "model_busy", "rate_limited"]
"""The first four are how searches ended; one that is `shed` under load gives way to rules."""
Gauge = Literal["searches", "model_requests"]


@dataclass
class Health:
    since: float
    sandbox_trouble: str | None = None
    """Why the service refuses to run code."""
    slots: int = 0
    """How many searches can run at once."""
    searches: int = 0
    """Running or waiting."""
    model_requests: int = 0
    """Running or waiting."""
    counts: Counter[str] = field(default_factory=Counter)
    _lock: Lock = field(default_factory=Lock, repr=False)

    def count(self, name: Count) -> None:
        with self._lock:
            self.counts[name] += 1

    @contextmanager
    def counting(self, gauge: Gauge) -> Iterator[None]:
        self.move(gauge, 1)
        try:
            yield
        finally:
            self.move(gauge, -1)

    def move(self, gauge: Gauge, step: int) -> None:
        with self._lock:
            setattr(self, gauge, getattr(self, gauge) + step)
