"""Health: whether the service keeps up, and how well the tutor has served this cohort."""

from sqlite3 import Connection

from hinttutor_ext.hub.insights.quality import Quality, quality_of
from hinttutor_ext.hub.insights.records import HINTS, PROGRESS
from hinttutor_ext.hub.pages.base import CohortPage
from hinttutor_ext.instructor.charts import Bar, Tone, bar_chart

_ENDINGS: dict[str, tuple[str, Tone]] = {
    "proven": ("Proved a fix", "good"),
    "unproven": ("Found no fix", "plain"),
    "shed": ("Skipped under load", "fair"),
    "failed": ("Failed", "poor"),
}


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
            quality=await self.read(self._quality),
        )

    def _quality(self, connection: Connection) -> Quality:
        return quality_of(self.work(connection, PROGRESS), self.work(connection, HINTS), self.minimum)
