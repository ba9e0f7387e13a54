"""Whether the tutor works: how well it has served a cohort, and how later work compares with earlier.

Nothing here says why.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from math import ceil
from statistics import median

from hinttutor_ext.hub.insights.disclosure import Share
from hinttutor_ext.hub.insights.records import CohortWork, HintFacts, Part, Progress
from hinttutor_ext.tutor.events import UNCLASSIFIED

_STARTS = (1, 2, 4, 7, 13)
_LABELS = ("1st", "2nd and 3rd", "4th to 6th", "7th to 12th", "13th and later")

Sighting = tuple[str, int, bool]
"""A student, a place in their own order of work (from 1), and whether the thing was seen there."""


@dataclass(frozen=True)
class Stage:
    label: str
    students: int | None
    share: Share | None
    """Both are None where the stage is withheld."""


def warmth_trend(work: CohortWork[list[HintFacts]], minimum: int) -> list[Stage]:
    """The share on the track, of the hypotheses about a bug whose cause was proven or observed."""
    sightings = (
        (student, place, hint.on_track)
        for student, lists in _by_student(work).items()
        for place, hint in enumerate(sorted(chain(*lists), key=lambda hint: hint.at), 1)
        if hint.on_track is not None
    )
    return _stages(sightings, minimum)


def recurrence_trend(work: CohortWork[Progress], minimum: int) -> list[Stage]:
    """How often a pattern is back in the first, second, ... exercise after the one where it first showed.

    Counting "any pattern seen before" would rise by itself, as each student's list of them grows.
    """
    return _stages(
        (sighting for student, tried in _by_student(work).items() for sighting in _returns(student, tried)),
        minimum,
    )


def _returns(student: str, tried: list[Progress]) -> Iterator[Sighting]:
    first_met: dict[str, int] = {}
    for place, progress in enumerate(sorted(tried, key=lambda progress: progress.started_at)):
        met = {bug.pattern for bug in progress.bugs} - {UNCLASSIFIED}
        for pattern, first in first_met.items():
            yield student, place - first, pattern in met
        first_met = dict.fromkeys(met, place) | first_met


def _stages(sightings: Iterable[Sighting], minimum: int) -> list[Stage]:
    students: defaultdict[int, set[str]] = defaultdict(set)
    seen: defaultdict[int, list[bool]] = defaultdict(list)
    for student, place, was_seen in sightings:
        stage = bisect_right(_STARTS, place) - 1
        students[stage].add(student)
        seen[stage].append(was_seen)
    return [
        Stage(_LABELS[stage], len(group), _share(seen[stage]))
        if len(group) >= minimum
        else Stage(_LABELS[stage], None, None)
        for stage, group in sorted(students.items())
    ]


def _by_student(work: CohortWork[Part]) -> dict[str, list[Part]]:
    parts = defaultdict(list)
    for by_student in work.values():
        for student, part in by_student.items():
            parts[student].append(part)
    return parts


@dataclass(frozen=True)
class ModelUse:
    median_seconds: float
    p95_seconds: float
    fell_back: Share


@dataclass(frozen=True)
class Quality:
    """How well the tutor has served a cohort. A figure is None where too few students stand behind it."""

    unclassified: Share | None
    helpful: Share | None
    refused: Share | None
    """Hints of which the guard refused at least one draft."""
    model: ModelUse | None


def quality_of(progress: CohortWork[Progress], hints: CohortWork[list[HintFacts]], minimum: int) -> Quality:
    given = _by_student(hints).values()

    def hints_where(counts: Callable[[HintFacts], bool]) -> list[HintFacts]:
        return _pooled([list(filter(counts, chain(*lists))) for lists in given], minimum)

    return Quality(
        _unclassified(progress, minimum),
        _share([bool(hint.helpful) for hint in hints_where(lambda hint: hint.helpful is not None)]),
        _share([hint.drafts_refused > 0 for hint in hints_where(lambda _: True)]),
        _model_use(hints_where(lambda hint: hint.model_seconds is not None)),
    )


def _pooled(of_each_student: list[list[Part]], minimum: int) -> list[Part]:
    """Join the students' lists, or withhold them all if too few students have anything in theirs."""
    return list(chain(*of_each_student)) if sum(map(bool, of_each_student)) >= minimum else []


def _unclassified(work: CohortWork[Progress], minimum: int) -> Share | None:
    met = [[bug for each in tried for bug in each.bugs] for tried in _by_student(work).values()]
    bugs = _pooled(met, minimum)
    unnamed = sum(bug.times for bug in bugs if bug.pattern == UNCLASSIFIED)
    return Share(unnamed, sum(bug.times for bug in bugs)) if bugs else None


def _model_use(hints: list[HintFacts]) -> ModelUse | None:
    if not (fell_back := _share([hint.fell_back for hint in hints])):
        return None
    seconds = sorted(hint.model_seconds or 0.0 for hint in hints)
    return ModelUse(median(seconds), seconds[ceil(0.95 * len(seconds)) - 1], fell_back)


def _share(flags: list[bool]) -> Share | None:
    return Share(sum(flags), len(flags)) if flags else None
