"""How a class gets on with each exercise, which kinds of bug it meets, and what to teach next."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from hinttutor_ext.hints.catalog import title_of
from hinttutor_ext.hub.insights.disclosure import Share, large_parts
from hinttutor_ext.hub.insights.records import CohortWork, ExerciseLabel, Progress
from hinttutor_ext.tutor.events import UNCLASSIFIED
from hinttutor_ext.tutor.replies import counted

LIVE_MINUTES = 15

WIDESPREAD = 0.4
COMMON_ON_AN_EXERCISE = 0.25
LOW = 0.5
MOST_OF_A_KIND = 2


@dataclass(frozen=True)
class ExerciseFigures:
    subject: ExerciseLabel
    solved: Share
    """Of those who tried."""
    explained: Share | None
    """Of those who fixed a bug."""
    levels: dict[int, int]
    """How many got through at each level of hint, where 0 is none. Levels that are withheld are left out."""


@dataclass(frozen=True)
class Stuck:
    students: int
    by_exercise: dict[ExerciseLabel, int]


def outcomes_of(work: CohortWork[Progress], minimum: int) -> list[ExerciseFigures]:
    return [
        _outcome(subject, by_student.values(), minimum)
        for subject, by_student in work.items()
        if len(by_student) >= minimum
    ]


def stuck_now(work: CohortWork[Progress], now: float, minimum: int) -> Stuck | None:
    """Count those whose latest work is recent and fails. None for too few, and so also for nobody."""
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


def _outcome(subject: ExerciseLabel, tried: Collection[Progress], minimum: int) -> ExerciseFigures:
    levels = Counter(each.solved_at_level for each in tried if each.solved_at_level is not None)
    explained = [each.explained_a_bug for each in tried if each.fixed_a_bug]
    return ExerciseFigures(
        subject,
        Share(levels.total(), len(tried)),
        Share(sum(explained), len(explained)) if len(explained) >= minimum else None,
        large_parts(levels, levels.total(), minimum),
    )


@dataclass(frozen=True)
class Spread:
    pattern: str
    students: Share
    """Of all who have tried anything."""
    explained: int
    """Students. A count of times, less those shown by exercise, could give away a small group."""
    by_exercise: dict[ExerciseLabel, int]
    """Students, the most first. Exercises that are withheld are left out."""

    @property
    def title(self) -> str:
        return title_of(self.pattern)


def students_in(work: CohortWork[Progress]) -> int:
    return len(set[str]().union(*work.values()))


def spreads_of(work: CohortWork[Progress], minimum: int) -> list[Spread]:
    """Count the students who met each pattern, the most widespread first."""
    students: defaultdict[str, set[str]] = defaultdict(set)
    explainers: defaultdict[str, set[str]] = defaultdict(set)
    places: defaultdict[str, list[ExerciseLabel]] = defaultdict(list)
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


@dataclass(frozen=True)
class Callout:
    kind: str
    text: str
    """With the names of exercises in backticks."""
    pattern: str | None = None
    """Set where a mini-lesson would help."""
    subject: ExerciseLabel | None = None


def callouts_of(spreads: Sequence[Spread], outcomes: Sequence[ExerciseFigures]) -> list[Callout]:
    """Say what to teach next, in a few sentences made of figures that may already be shown."""
    named = [spread for spread in spreads if spread.pattern != UNCLASSIFIED]
    kinds = _widespread(named), _hot_spots(named, outcomes), _unfinished(outcomes), _unexplained(outcomes)
    return [callout for kind in kinds for callout in islice(kind, MOST_OF_A_KIND)]


def _widespread(spreads: Sequence[Spread]) -> Iterator[Callout]:
    for spread in spreads:
        if (share := spread.students).ratio >= WIDESPREAD:
            students = f"{share.ratio:.0%} of students ({share.count:,} of {share.of:,})"
            yield Callout("Widespread", f"{spread.title} appears in {students}", spread.pattern)


def _hot_spots(spreads: Sequence[Spread], outcomes: Sequence[ExerciseFigures]) -> Iterator[Callout]:
    tried = {outcome.subject: outcome.solved.of for outcome in outcomes}
    spots = [(count, subject, spread) for spread in spreads for subject, count in spread.by_exercise.items()]
    for count, subject, spread in sorted(spots, key=lambda spot: -spot[0]):
        if count / tried[subject] >= COMMON_ON_AN_EXERCISE:
            text = f"{counted(count, 'student')} hit \u201c{spread.title}\u201d on `{subject}`"
            yield Callout("One exercise, one bug", text, spread.pattern, subject)


def _unfinished(outcomes: Sequence[ExerciseFigures]) -> Iterator[Callout]:
    for outcome in sorted(outcomes, key=lambda outcome: outcome.solved.ratio):
        if (solved := outcome.solved).ratio < LOW:
            percent = f"{solved.ratio:.0%}"
            rate = f"{'an' if percent in ('8%', '11%', '18%') else 'a'} {percent} completion rate"
            text = f"`{outcome.subject}` has {rate} across {counted(solved.of, 'student')}"
            yield Callout("Few finish", text, subject=outcome.subject)


def _unexplained(outcomes: Sequence[ExerciseFigures]) -> Iterator[Callout]:
    shares = [(outcome.explained, outcome.subject) for outcome in outcomes if outcome.explained]
    for share, subject in sorted(shares, key=lambda each: each[0].ratio):
        if share.ratio < LOW:
            fixed = f"{counted(share.of, 'student')} fixed a bug on `{subject}`"
            text = f"{fixed}, and {share.count or 'none'} explained it"
            yield Callout("Fixed, not explained", text, subject=subject)
