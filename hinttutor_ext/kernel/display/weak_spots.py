"""The student's own dashboard, for `%tutor weak-spots` and the side panel."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from urllib.parse import urlsplit

from hinttutor_ext.hints.catalog import lesson_of
from hinttutor_ext.kernel.display.blocks import Bar, Block, Code, Group, Heading, Link, Quote, Say, Section
from hinttutor_ext.tutor.bugs import UNNAMED
from hinttutor_ext.tutor.records import PastBug, WeakSpot
from hinttutor_ext.tutor.replies import counted

WEEKS_IN_VIEW = 8
BUGS_IN_VIEW = 20
"""For each pattern."""


def weak_spots(spots: Sequence[WeakSpot]) -> list[Block]:
    none_yet = [Say("None yet. Each bug that you meet with the tutor on shows here.")]
    return [Heading("Your weak spots"), *(_dashboard(spots) if spots else none_yet), *_hub_link()]


def _dashboard(spots: Sequence[WeakSpot]) -> Iterator[Block]:
    yield Say("This is a mirror, not a grade.", is_aside=True)
    most = max(spot.times for spot in spots)
    for spot in spots:
        yield Bar(spot.title, spot.tally, spot.times / most, spot.explained / most)
        yield (
            Say("I name a bug once you are past it, or at the third hint.", is_aside=True)
            if spot.pattern == UNNAMED
            else _details(spot)
        )
    if bugs := [bug for spot in spots for bug in spot.bugs]:
        yield Section("Bugs fixed, week by week")
        yield from _trend(bugs)


def _details(spot: WeakSpot) -> Group:
    blocks: list[Block] = [Say(lesson_of(spot.pattern)), *map(_card, spot.bugs[:BUGS_IN_VIEW])]
    if older := len(spot.bugs[BUGS_IN_VIEW:]):
        blocks.append(Say(f"And {counted(older, 'older bug')}.", is_aside=True))
    title = f"Lesson and {counted(len(spot.bugs), 'past bug')}" if spot.bugs else "Lesson"
    return Group(title, tuple(blocks), is_folded=True)


def _card(bug: PastBug) -> Group:
    parts = (
        Quote("You thought:", bug.thought),
        Code("It was in:", bug.code),
        Quote("You explained:" if bug.is_explained else "You said:", bug.explanation),
    )
    blocks: tuple[Block, ...] = tuple(part for part in parts if part.text)
    title = f"{bug.exercise} in {bug.notebook}" if bug.notebook else bug.exercise
    return Group(title, blocks, note=_day(date.fromtimestamp(bug.fixed_at)))


def _trend(bugs: Sequence[PastBug]) -> Iterator[Bar]:
    """Weeks with no bug are left out: they may be holidays."""
    fixed = Counter(map(_monday, bugs))
    explained = Counter(_monday(bug) for bug in bugs if bug.is_explained)
    weeks = sorted(fixed)[-WEEKS_IN_VIEW:]
    most = max(fixed[week] for week in weeks)
    for week in weeks:
        tally = f"explained {explained[week]} of {fixed[week]}"
        yield Bar(f"Week of {_day(week)}", tally, fixed[week] / most, explained[week] / most)


def _monday(bug: PastBug) -> date:
    day = date.fromtimestamp(bug.fixed_at)
    return day - timedelta(days=day.weekday())


def _day(day: date) -> str:
    return f"{day.day} {day:%b}"


def _hub_link() -> list[Block]:
    """The kernel may know the service by an inner address. A browser finds it at the same path of the Hub."""
    path = urlsplit(os.environ.get("HINTTUTOR_URL", "")).path.strip("/")
    return [Link("Your pages on the Hub", f"/{path}/")] if path else []
