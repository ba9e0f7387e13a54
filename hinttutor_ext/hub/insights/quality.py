"""How well the tutor itself has served a cohort."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from statistics import median

from hinttutor_ext.hub.insights.disclosure import Share
from hinttutor_ext.hub.insights.records import HintFacts, Progress, Work
from hinttutor_ext.tutor.events import UNCLASSIFIED


@dataclass(frozen=True)
class ModelUse:
    median_seconds: float
    p95_seconds: float
    fell_back: Share


@dataclass(frozen=True)
class Quality:
    """A figure is None where too few students stand behind it."""

    unclassified: Share | None
    helpful: Share | None
    refused: Share | None
    """Hints of which the guard refused at least one draft."""
    model: ModelUse | None


def quality_of(progress: Work[Progress], hints: Work[list[HintFacts]], minimum: int) -> Quality:
    def hints_where(counts: Callable[[HintFacts], bool]) -> list[HintFacts]:
        found: list[HintFacts] = []
        students = set()
        for by_student in hints.values():
            for student, given in by_student.items():
                if counted := list(filter(counts, given)):
                    found += counted
                    students.add(student)
        return found if len(students) >= minimum else []

    return Quality(
        _unclassified(progress, minimum),
        _share([bool(hint.helpful) for hint in hints_where(lambda hint: hint.helpful is not None)]),
        _share([hint.drafts_refused > 0 for hint in hints_where(lambda _: True)]),
        _model_use(hints_where(lambda hint: hint.model_seconds is not None)),
    )


def _unclassified(work: Work[Progress], minimum: int) -> Share | None:
    bugs = [
        (student, bug)
        for by_student in work.values()
        for student, each in by_student.items()
        for bug in each.bugs
    ]
    if len({student for student, _ in bugs}) < minimum:
        return None
    unnamed = sum(bug.times for _, bug in bugs if bug.pattern == UNCLASSIFIED)
    return Share(unnamed, sum(bug.times for _, bug in bugs))


def _model_use(hints: list[HintFacts]) -> ModelUse | None:
    if not (fell_back := _share([hint.fell_back for hint in hints])):
        return None
    seconds = sorted(hint.model_seconds or 0.0 for hint in hints)
    return ModelUse(median(seconds), seconds[ceil(0.95 * len(seconds)) - 1], fell_back)


def _share(flags: list[bool]) -> Share | None:
    return Share(sum(flags), len(flags)) if flags else None
