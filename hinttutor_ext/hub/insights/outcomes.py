"""How a class gets on with each exercise, and where it is stuck just now."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from hinttutor_ext.hub.insights.disclosure import Share, large_parts
from hinttutor_ext.hub.insights.records import Progress, Subject, Work

LIVE_MINUTES = 15


@dataclass(frozen=True)
class ExerciseFigures:
    subject: Subject
    solved: Share
    """Of those who tried."""
    explained: Share | None
    """Of those who fixed a bug."""
    levels: dict[int, int]
    """How many got through at each level of hint, where 0 is none. Levels that are withheld are left out."""


@dataclass(frozen=True)
class Stuck:
    students: int
    by_exercise: dict[Subject, int]


def outcomes_of(work: Work[Progress], minimum: int) -> list[ExerciseFigures]:
    return [
        _outcome(subject, by_student.values(), minimum)
        for subject, by_student in work.items()
        if len(by_student) >= minimum
    ]


def stuck_now(work: Work[Progress], now: float, minimum: int) -> Stuck | None:
    """Those whose latest work is recent and fails. None for too few of them, and so also for nobody."""
    recent = sorted(
        (progress.active_at, student, subject, progress.is_failing)
        for subject, by_student in work.items()
        for student, progress in by_student.items()
        if progress.active_at >= now - LIVE_MINUTES * 60
    )
    latest = {student: (subject, is_failing) for _, student, subject, is_failing in recent}
    stuck = Counter(subject for subject, is_failing in latest.values() if is_failing)
    total = stuck.total()
    return Stuck(total, large_parts(stuck, total, minimum)) if total >= minimum else None


def _outcome(subject: Subject, tried: Collection[Progress], minimum: int) -> ExerciseFigures:
    levels = Counter(each.solved_at_level for each in tried if each.solved_at_level is not None)
    explained = [each.explained_a_bug for each in tried if each.fixed_a_bug]
    return ExerciseFigures(
        subject,
        Share(levels.total(), len(tried)),
        Share(sum(explained), len(explained)) if len(explained) >= minimum else None,
        large_parts(levels, levels.total(), minimum),
    )
