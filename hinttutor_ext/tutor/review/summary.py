"""The class as a whole: for each exercise, how it went and who has the same bug."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from hinttutor_ext.tutor.review.rows import Row


@dataclass(frozen=True)
class Group:
    """Answers with the same kind of bug, which fail the same checks."""

    number: int
    rows: tuple[Row, ...]
    """Those whose fix was proven come first."""


@dataclass(frozen=True)
class ExerciseSummary:
    name: str
    statuses: Counter[str]
    patterns: Counter[str]
    groups: tuple[Group, ...]
    """The largest first."""

    @property
    def alone(self) -> list[Row]:
        return [group.rows[0] for group in self.groups if len(group.rows) == 1]


def summarise(rows: Iterable[Row]) -> list[ExerciseSummary]:
    by_exercise: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.exercise:
            by_exercise[row.exercise].append(row)
    return [_summary(name, own) for name, own in sorted(by_exercise.items())]


def _summary(name: str, rows: list[Row]) -> ExerciseSummary:
    alike: dict[tuple[str, tuple[str, ...]], list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.basis != "proven"):
        if row.pattern:
            alike[row.pattern, row.failing].append(row)
    ranked = enumerate(sorted(alike.values(), key=len, reverse=True), 1)
    groups = tuple(Group(number, tuple(members)) for number, members in ranked)
    patterns = Counter(row.pattern for row in rows if row.pattern)
    return ExerciseSummary(name, Counter(row.status for row in rows), patterns, groups)
