"""The pages of a cohort's figures: Class, Beliefs with its mini-lessons, Trends and Health."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import Any

from markupsafe import Markup

from hinttutor_ext.hub.insights.class_figures import (
    LIVE_MINUTES,
    ExerciseFigures,
    Spread,
    Stuck,
    callouts_of,
    outcomes_of,
    spreads_of,
    stuck_now,
    students_in,
)
from hinttutor_ext.hub.insights.disclosure import Share
from hinttutor_ext.hub.insights.effects import Quality, Stage, quality_of, recurrence_trend, warmth_trend
from hinttutor_ext.hub.insights.lessons import lesson_notebook
from hinttutor_ext.hub.insights.records import BELIEFS, HINTS, PROGRESS
from hinttutor_ext.hub.insights.summaries import names_in
from hinttutor_ext.hub.insights.theories import most_puzzling, theories_of
from hinttutor_ext.hub.pages.base import CohortPage
from hinttutor_ext.hub.storage.students import waiting_in
from hinttutor_ext.hub.web.base import Refused
from hinttutor_ext.instructor.charts import Bar, Stack, Tone, bar_chart, stacked_chart
from hinttutor_ext.tutor.events import UNCLASSIFIED
from hinttutor_ext.tutor.replies import counted

LIVE_SECONDS = 30
_LEVELS: tuple[tuple[str, Tone], ...] = (
    ("No hint", "good"),
    ("Level 1", "step1"),
    ("Level 2", "step2"),
    ("Level 3", "step3"),
    ("Level 4", "step4"),
    ("Withheld", "muted"),
)

EXERCISES_AT_FIRST = 4
THEORIES_AT_FIRST = 6

_ENDINGS: dict[str, tuple[str, Tone]] = {
    "proven": ("Proved a fix", "good"),
    "unproven": ("Found no fix", "plain"),
    "shed": ("Skipped under load", "fair"),
    "failed": ("Failed", "poor"),
}


class ClassPage(CohortPage):
    async def get(self) -> None:
        is_live = "live" in self.request.query_arguments
        if is_live:
            self.set_header("Refresh", LIVE_SECONDS)
        figures = await self.in_store(self._figures)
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


class _WithLessons(CohortPage):
    def teachable(self, connection: Connection) -> list[Spread]:
        spreads = spreads_of(self.work(connection, PROGRESS), self.minimum)
        return [spread for spread in spreads if spread.pattern != UNCLASSIFIED]


class BeliefsPage(_WithLessons):
    async def get(self) -> None:
        self.show("beliefs.html", **await self.in_store(self._figures))

    def _figures(self, connection: Connection) -> dict[str, Any]:
        work, names = self.work(connection, BELIEFS), names_in(connection, self.cohort)
        subjects, chosen = most_puzzling(work, self.minimum), self.get_query_argument("exercise", "")
        shown = [each for each in subjects if each == chosen] if chosen else subjects[:EXERCISES_AT_FIRST]
        return {
            "subjects": subjects,
            "chosen": chosen,
            "most": None if chosen else THEORIES_AT_FIRST,
            "theories": {subject: theories_of(work[subject], names, self.minimum) for subject in shown},
            "spreads": self.teachable(connection),
        }


class LessonPage(_WithLessons):
    async def get(self, pattern: str) -> None:
        spread = next((each for each in await self.in_store(self.teachable) if each.pattern == pattern), None)
        if spread is None:
            raise Refused(404, "Too few students of this cohort have met that pattern for a mini-lesson.")
        notebook = await self.in_thread(lambda: lesson_notebook(spread))
        self.download(f"lesson_{pattern}.ipynb", "application/x-ipynb+json", notebook)


class TrendsPage(CohortPage):
    async def get(self) -> None:
        warmth, recurrence = await self.in_store(self._trends)
        self.show(
            "trends.html",
            warmth=[stage for stage in warmth if stage.share],
            recurrence=[stage for stage in recurrence if stage.share],
            warmth_chart=_chart(
                "On the track, by the order of each student's own hypotheses", warmth, "good"
            ),
            recurrence_chart=_chart(
                "Back again, by exercise after the one where it first showed", recurrence, "fair"
            ),
        )

    def _trends(self, connection: Connection) -> tuple[list[Stage], list[Stage]]:
        return (
            warmth_trend(self.work(connection, HINTS), self.minimum),
            recurrence_trend(self.work(connection, PROGRESS), self.minimum),
        )


def _chart(caption: str, stages: Sequence[Stage], tone: Tone) -> Markup:
    def bar(stage: Stage) -> Bar:
        plain = share_bar(stage.label, stage.share, tone)
        return (
            replace(plain, note=f"{plain.note}, {counted(stage.students, 'student')}")
            if stage.students
            else plain
        )

    return bar_chart(caption, map(bar, stages))


class HealthPage(CohortPage):
    async def get(self) -> None:
        health = self.service.health
        total = sum(health.counts[ending] for ending in _ENDINGS)
        bars = (Bar(label, health.counts[key], total, tone=tone) for key, (label, tone) in _ENDINGS.items())
        self.show(
            "health.html",
            health=health,
            model=self.service.settings.model,
            search_chart=bar_chart("How the searches ended", bars) if total else None,
            quality=await self.in_store(self._quality),
        )

    def _quality(self, connection: Connection) -> Quality:
        return quality_of(self.work(connection, PROGRESS), self.work(connection, HINTS), self.minimum)
