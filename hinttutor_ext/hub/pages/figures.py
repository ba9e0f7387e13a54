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
from hinttutor_ext.hub.insights.records import BELIEFS, HINTS, PROGRESS, CohortWork, Column, Part
from hinttutor_ext.hub.insights.summaries import names_in, work_of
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


class FiguresPage(CohortPage):
    @property
    def minimum(self) -> int:
        return self.service.settings.min_group

    def work(self, connection: Connection, column: Column[Part]) -> CohortWork[Part]:
        return work_of(connection, self.cohort, column)

    def teachable(self, connection: Connection) -> list[Spread]:
        spreads = spreads_of(self.work(connection, PROGRESS), self.minimum)
        return [spread for spread in spreads if spread.pattern != UNCLASSIFIED]


class ClassPage(FiguresPage):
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
        solved = [_share_bar(outcome.subject, outcome.solved) for outcome in outcomes]
        explained = [_share_bar(outcome.subject, outcome.explained, "good") for outcome in outcomes]
        return {
            "students": students_in(work),
            "callouts": callouts_of(spreads, outcomes),
            "waiting": len(waiting_in(connection, self.cohort)),
            "stuck": stuck,
            "stuck_chart": _stuck_chart(stuck) if stuck and stuck.by_exercise else None,
            "pattern_chart": _pattern_chart(spreads),
            "exercise_charts": [chart for each in outcomes if (chart := _exercise_chart(each, spreads))],
            "solved_chart": bar_chart("Solved, of those who tried", solved) if solved else None,
            "explained_chart": bar_chart("Explained, of those who fixed a bug", explained),
            "level_chart": _level_chart(outcomes),
        }


def _stuck_chart(stuck: Stuck) -> Markup:
    counts = stuck.by_exercise.items()
    return bar_chart("By exercise", (Bar(subject, n, stuck.students, tone="fair") for subject, n in counts))


def _share_bar(label: str, share: Share | None, tone: Tone = "plain") -> Bar:
    return Bar(label, share.count, share.of, str(share), tone) if share else Bar(label, None, 1)


def _pattern_chart(spreads: Sequence[Spread]) -> Markup:
    bars = [_share_bar(spread.title, spread.students, _tone_of(spread.pattern)) for spread in spreads]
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


def _level_chart(outcomes: Sequence[ExerciseFigures]) -> Markup:
    stacks = []
    for outcome in outcomes:
        rest = outcome.solved.count - sum(outcome.levels.values())
        counts = [*map(outcome.levels.get, range(len(_LEVELS) - 1)), rest or None]
        stacks.append(Stack(outcome.subject, counts if outcome.levels else None))
    return stacked_chart("Students, by the highest hint that they had before it passed", _LEVELS, stacks)


def _tone_of(pattern: str) -> Tone:
    return "muted" if pattern == UNCLASSIFIED else "plain"


class BeliefsPage(FiguresPage):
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


class LessonPage(FiguresPage):
    async def get(self, pattern: str) -> None:
        spread = next((each for each in await self.in_store(self.teachable) if each.pattern == pattern), None)
        if spread is None:
            raise Refused(404, "Too few students of this cohort have met that pattern for a mini-lesson.")
        notebook = await self.in_thread(lambda: lesson_notebook(spread))
        self.download(f"lesson_{pattern}.ipynb", "application/x-ipynb+json", notebook)


class TrendsPage(FiguresPage):
    async def get(self) -> None:
        self.show("trends.html", **await self.in_store(self._figures))

    def _figures(self, connection: Connection) -> dict[str, Any]:
        warmth = warmth_trend(self.work(connection, HINTS), self.minimum)
        recurrence = recurrence_trend(self.work(connection, PROGRESS), self.minimum)
        warm = (_stage_bar(stage, "good") for stage in warmth)
        back = (_stage_bar(stage, "fair") for stage in recurrence)
        return {
            "warmth": [stage for stage in warmth if stage.share],
            "recurrence": [stage for stage in recurrence if stage.share],
            "warmth_chart": bar_chart("On the track, by the order of each student's own hypotheses", warm),
            "recurrence_chart": bar_chart(
                "Back again, by exercise after the one where it first showed", back
            ),
        }


def _stage_bar(stage: Stage, tone: Tone) -> Bar:
    bar = _share_bar(stage.label, stage.share, tone)
    return replace(bar, note=f"{bar.note}, {counted(stage.students, 'student')}") if stage.students else bar


class HealthPage(FiguresPage):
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
