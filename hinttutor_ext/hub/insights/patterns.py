"""Which kinds of bug a class meets, and on which exercises."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from hinttutor_ext.hints.catalog import title_of
from hinttutor_ext.hub.insights.disclosure import Share, large_parts
from hinttutor_ext.hub.insights.records import Progress, Subject, Work


@dataclass(frozen=True)
class Spread:
    pattern: str
    students: Share
    """Of all who have tried anything."""
    explained: int
    """Students. A count of times, less those shown by exercise, could give away a small group."""
    by_exercise: dict[Subject, int]
    """Students, the most first. Exercises that are withheld are left out."""

    @property
    def title(self) -> str:
        return title_of(self.pattern)


def students_in(work: Work[Progress]) -> int:
    return len(set[str]().union(*work.values()))


def spreads_of(work: Work[Progress], minimum: int) -> list[Spread]:
    """The most widespread first."""
    students: defaultdict[str, set[str]] = defaultdict(set)
    explainers: defaultdict[str, set[str]] = defaultdict(set)
    places: defaultdict[str, list[Subject]] = defaultdict(list)
    for subject, by_student in work.items():
        for student, progress in by_student.items():
            for bug in progress.bugs:
                students[bug.pattern].add(student)
                places[bug.pattern].append(subject)
                if bug.was_explained:
                    explainers[bug.pattern].add(student)
    everyone = students_in(work)
    return [
        Spread(
            pattern,
            Share(len(met), everyone),
            len(explainers[pattern]),
            large_parts(Counter(places[pattern]), len(met), minimum),
        )
        for pattern, met in sorted(students.items(), key=lambda item: (-len(item[1]), item[0]))
        if len(met) >= minimum
    ]
