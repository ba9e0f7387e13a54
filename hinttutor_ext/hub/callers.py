"""Who is asking, as the Hub tells it, and how many requests they may make."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Any

from hinttutor_ext.hub.settings import INSTRUCTOR_SCOPE

_FOR_ONE_COHORT = f"{INSTRUCTOR_SCOPE}!group="

BURST = 300
"""Enough for "Run All" on a long notebook."""
PER_SECOND = 3
AT_ONCE = 8


@dataclass(frozen=True)
class Student:
    name: str
    cohorts: tuple[str, ...] = ()
    """Whose exercises and settings apply."""

    @property
    def account(self) -> str:
        """The name on the Hub. For a test student, that of its instructor."""
        return self.name.partition("/")[0]


@dataclass(frozen=True)
class Caller:
    name: str
    groups: tuple[str, ...] = ()
    teaches: tuple[str, ...] = ()
    """The cohorts to which every instructor's query must be limited."""

    @property
    def student(self) -> Student:
        return Student(self.name, self.groups)

    def test_student(self, cohort: str) -> Student:
        """No Hub name holds a slash, and this student is in no cohort's roll, so counts in no figure."""
        return Student(f"{self.name}/test/{cohort}", (cohort,))


def caller_of(user: Mapping[str, Any], all_cohorts: Iterable[str]) -> Caller:
    """The instructor's scope with no filter covers all cohorts. One with a filter on users covers none."""
    scopes: list[str] = user["scopes"]
    teaches = {scope.removeprefix(_FOR_ONE_COHORT) for scope in scopes if scope.startswith(_FOR_ONE_COHORT)}
    if INSTRUCTOR_SCOPE in scopes:
        teaches.update(all_cohorts)
    return Caller(user["name"], tuple(sorted(user["groups"])), tuple(sorted(teaches)))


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
