"""Class: what to teach next, and the figures behind it."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from markupsafe import Markup

from hinttutor_ext.hub.insights.callouts import callouts_of
from hinttutor_ext.hub.insights.disclosure import Share
from hinttutor_ext.hub.insights.outcomes import LIVE_MINUTES, ExerciseFigures, Stuck, outcomes_of, stuck_now
from hinttutor_ext.hub.insights.patterns import Spread, spreads_of, students_in
from hinttutor_ext.hub.insights.records import PROGRESS
from hinttutor_ext.hub.pages.base import CohortPage
from hinttutor_ext.hub.pages.rendering import counted
from hinttutor_ext.hub.storage.questions import waiting_in
from hinttutor_ext.instructor.charts import Bar, Stack, Tone, bar_chart, stacked_chart
from hinttutor_ext.tutor.events import UNCLASSIFIED

LIVE_SECONDS = 30
_LEVELS: tuple[tuple[str, Tone], ...] = (
    ("No hint", "good"),
    ("Level 1", "step1"),
    ("Level 2", "step2"),
    ("Level 3", "step3"),
    ("Level 4", "step4"),
    ("Withheld", "muted"),
)


class ClassPage(CohortPage):
    async def get(self) -> None:
        is_live = "live" in self.request.query_arguments
        if is_live:
            self.set_header("Refresh", LIVE_SECONDS)
        figures = await self.read(self._figures)
        self.show(
            "class.html", is_live=is_live, live_seconds=LIVE_SECONDS, live_minutes=LIVE_MINUTES, **figures
        )

    def _figures(self, connection: Connection) -> dict[str, Any]:
        work = self.work(connection, PROGRESS)
        spreads, outcomes = spreads_of(work, self.minimum), outcomes_of(work, self.minimum)
        stuck = stuck_now(work, self.service.clock(), self.minimum)
        return {
            "students": students_in(work),
            "callouts": callouts_of(spreads, outcomes),
            "waiting": len(waiting_in(connection, self.cohort)),
            "stuck": stuck,
            "stuck_chart": _stuck_chart(stuck) if stuck and stuck.by_exercise else None,
            "pattern_chart": _pattern_chart(spreads),
            "exercise_charts": [
                chart for outcome in outcomes if (chart := _exercise_chart(outcome, spreads))
            ],
            "solved_chart": _solved_chart(outcomes) if outcomes else None,
            "explained_chart": _explained_chart(outcomes),
            "level_chart": _level_chart(outcomes),
        }


def share_bar(label: str, share: Share | None, tone: Tone = "plain") -> Bar:
    return Bar(label, share.count, share.of, str(share), tone) if share else Bar(label, None, 1)


def _stuck_chart(stuck: Stuck) -> Markup:
    counts = stuck.by_exercise.items()
    return bar_chart("By exercise", (Bar(subject, n, stuck.students, tone="fair") for subject, n in counts))


def _pattern_chart(spreads: Sequence[Spread]) -> Markup:
    bars = [share_bar(spread.title, spread.students, _tone_of(spread.pattern)) for spread in spreads]
    if all(spread.pattern != UNCLASSIFIED for spread in spreads):
        bars.append(Bar(UNCLASSIFIED, None, 1, "none or too few"))
    return bar_chart("Students who met each pattern, on any exercise", bars)


def _exercise_chart(outcome: ExerciseFigures, spreads: Sequence[Spread]) -> Markup | None:
    subject, tried = outcome.subject, outcome.solved.of
    bars = [
        Bar(spread.title, spread.by_exercise[subject], tried, tone=_tone_of(spread.pattern))
        for spread in spreads
        if subject in spread.by_exercise
    ]
    caption = Markup("<code>{}</code> tried by {}").format(subject, counted(tried, "student"))
    return bar_chart(caption, sorted(bars, key=lambda bar: -(bar.value or 0))) if bars else None


def _solved_chart(outcomes: Sequence[ExerciseFigures]) -> Markup:
    bars = (share_bar(outcome.subject, outcome.solved) for outcome in outcomes)
    return bar_chart("Solved, of those who tried", bars)


def _explained_chart(outcomes: Sequence[ExerciseFigures]) -> Markup:
    bars = (share_bar(outcome.subject, outcome.explained, "good") for outcome in outcomes)
    return bar_chart("Explained, of those who fixed a bug", bars)


def _level_chart(outcomes: Sequence[ExerciseFigures]) -> Markup:
    def stack(outcome: ExerciseFigures) -> Stack:
        rest = outcome.solved.count - sum(outcome.levels.values())
        counts = [*map(outcome.levels.get, range(len(_LEVELS) - 1)), rest or None]
        return Stack(outcome.subject, counts if outcome.levels else None)

    return stacked_chart(
        "Students, by the highest hint that they had before it passed", _LEVELS, map(stack, outcomes)
    )


def _tone_of(pattern: str) -> Tone:
    return "muted" if pattern == UNCLASSIFIED else "plain"
