"""Decides which of a class's searches runs next, and for how long."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition
from time import monotonic

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.runner.client import Failure, Job

FULL_SEARCH_SECONDS = 8.0
SHORTEST_SEARCH_SECONDS = 0.2
SEARCHES_PER_CORE = 250
"""That may wait. The two minutes of a struggle timer are enough for them."""
_THINKING_SECONDS = 10
"""A quick student's time for a hypothesis."""
_GENEROSITY = 2
"""Most searches end well within their time, so each is allowed more than its share."""


@dataclass(frozen=True, eq=False)
class Search:
    job: Job[Diagnosis]
    task: Callable[[float], Diagnosis | Failure]
    """Takes its seconds of processor time."""


class Backlog:
    """The newest goes first. Under too much load, the oldest would start just as its hint is asked for."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._waiting: deque[Search] = deque()
        self._arrivals: deque[float] = deque()
        self._changed = Condition()
        self._is_closed = False

    def add(self, search: Search) -> Search | None:
        """Returns the search that has lost its place, if the backlog is full."""
        with self._changed:
            self._waiting.append(search)
            self._arrivals.append(monotonic())
            self._changed.notify()
            return self._waiting.popleft() if len(self._waiting) > SEARCHES_PER_CORE * self._cores else None

    def remove(self, search: Search) -> bool:
        """Whether it was still waiting."""
        with self._changed:
            if is_waiting := search in self._waiting:
                self._waiting.remove(search)
            return is_waiting

    @property
    def is_long(self) -> bool:
        return len(self._waiting) > self._cores

    def bring_forward(self, search: Search) -> None:
        """Make it the next, if it is still waiting."""
        with self._changed:
            if self.remove(search):
                self._waiting.append(search)

    def take(self) -> Search | None:
        """Wait for a search. None once it is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            return None if self._is_closed else self._waiting.pop()

    def seconds_each(self) -> float:
        """So that all that wait, or have lately come, are done before their students have a hypothesis."""
        with self._changed:
            while self._arrivals and self._arrivals[0] < monotonic() - _THINKING_SECONDS:
                self._arrivals.popleft()
            share = self._cores * _THINKING_SECONDS / max(1, len(self._arrivals), len(self._waiting))
        return min(FULL_SEARCH_SECONDS, max(SHORTEST_SEARCH_SECONDS, _GENEROSITY * share))

    def close(self) -> list[Search]:
        """Returns those that never started."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            return list(self._waiting)
