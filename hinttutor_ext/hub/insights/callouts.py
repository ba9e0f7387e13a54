"""The few sentences that say what to teach next. They are made of figures that may already be shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from hinttutor_ext.hub.insights.outcomes import ExerciseFigures
from hinttutor_ext.hub.insights.patterns import Spread
from hinttutor_ext.hub.insights.records import Subject
from hinttutor_ext.tutor.events import UNCLASSIFIED

WIDESPREAD = 0.4
COMMON_ON_AN_EXERCISE = 0.25
LOW = 0.5
MOST_OF_A_KIND = 2


@dataclass(frozen=True)
class Callout:
    kind: str
    text: str
    """With the names of exercises in backticks."""
    pattern: str | None = None
    """Set where a mini-lesson would help."""
    subject: Subject | None = None


def callouts_of(spreads: Sequence[Spread], outcomes: Sequence[ExerciseFigures]) -> list[Callout]:
    named = [spread for spread in spreads if spread.pattern != UNCLASSIFIED]
    kinds = _widespread(named), _hot_spots(named, outcomes), _unfinished(outcomes), _unexplained(outcomes)
    return [callout for kind in kinds for callout in islice(kind, MOST_OF_A_KIND)]


def _widespread(spreads: Sequence[Spread]) -> Iterator[Callout]:
    for spread in spreads:
        if (share := spread.students).ratio >= WIDESPREAD:
            text = (
                f"{spread.title} appears in {share.ratio:.0%} of students ({share.count:,} of {share.of:,})"
            )
            yield Callout("Widespread", text, spread.pattern)


def _hot_spots(spreads: Sequence[Spread], outcomes: Sequence[ExerciseFigures]) -> Iterator[Callout]:
    tried = {outcome.subject: outcome.solved.of for outcome in outcomes}
    spots = [(count, subject, spread) for spread in spreads for subject, count in spread.by_exercise.items()]
    for count, subject, spread in sorted(spots, key=lambda spot: -spot[0]):
        if count / tried[subject] >= COMMON_ON_AN_EXERCISE:
            text = f"{_students(count)} hit \u201c{spread.title}\u201d on `{subject}`"
            yield Callout("One exercise, one bug", text, spread.pattern, subject)


def _unfinished(outcomes: Sequence[ExerciseFigures]) -> Iterator[Callout]:
    for outcome in sorted(outcomes, key=lambda outcome: outcome.solved.ratio):
        if (solved := outcome.solved).ratio < LOW:
            rate = f"{_percent(solved.ratio)} completion rate"
            text = f"`{outcome.subject}` has {rate} across {_students(solved.of)}"
            yield Callout("Few finish", text, subject=outcome.subject)


def _unexplained(outcomes: Sequence[ExerciseFigures]) -> Iterator[Callout]:
    shares = [(outcome.explained, outcome.subject) for outcome in outcomes if outcome.explained]
    for share, subject in sorted(shares, key=lambda each: each[0].ratio):
        if share.ratio < LOW:
            fixed = f"{_students(share.of)} fixed a bug on `{subject}`"
            yield Callout(
                "Fixed, not explained", f"{fixed}, and {share.count or 'none'} explained it", subject=subject
            )


def _students(count: int) -> str:
    return f"{count:,} student{'s' * (count != 1)}"


def _percent(ratio: float) -> str:
    figure = f"{ratio:.0%}"
    return f"{'an' if figure in ('8%', '11%', '18%') else 'a'} {figure}"
