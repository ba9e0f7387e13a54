"""Who is asking, as the Hub tells it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hinttutor_ext.hub.settings import INSTRUCTOR_SCOPE

_FOR_ONE_COHORT = f"{INSTRUCTOR_SCOPE}!group="


@dataclass(frozen=True)
class Student:
    name: str
    cohorts: tuple[str, ...] = ()
    """Whose exercises and settings apply."""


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
