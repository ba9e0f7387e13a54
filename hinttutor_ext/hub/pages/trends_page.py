"""Is it working: how students' later work compares with their earlier work."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from markupsafe import Markup

from hinttutor_ext.hub.insights.records import HINTS, PROGRESS
from hinttutor_ext.hub.insights.trends import Stage, recurrence_trend, warmth_trend
from hinttutor_ext.hub.pages.base import CohortPage
from hinttutor_ext.hub.pages.class_page import share_bar
from hinttutor_ext.hub.pages.rendering import counted
from hinttutor_ext.instructor.charts import Bar, Tone, bar_chart


class TrendsPage(CohortPage):
    async def get(self) -> None:
        warmth, recurrence = await self.read(self._trends)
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
