"""What students believe, and the mini-lessons that answer it."""

from sqlite3 import Connection
from typing import Any

from hinttutor_ext.hub.insights.lessons import lesson_notebook
from hinttutor_ext.hub.insights.patterns import Spread, spreads_of
from hinttutor_ext.hub.insights.records import BELIEFS, PROGRESS
from hinttutor_ext.hub.insights.summaries import names_in
from hinttutor_ext.hub.insights.theories import most_puzzling, theories_of
from hinttutor_ext.hub.pages.base import CohortPage
from hinttutor_ext.hub.web.base import Refused
from hinttutor_ext.tutor.events import UNCLASSIFIED

EXERCISES_AT_FIRST = 4
THEORIES_AT_FIRST = 6


class _WithLessons(CohortPage):
    def teachable(self, connection: Connection) -> list[Spread]:
        spreads = spreads_of(self.work(connection, PROGRESS), self.minimum)
        return [spread for spread in spreads if spread.pattern != UNCLASSIFIED]


class BeliefsPage(_WithLessons):
    async def get(self) -> None:
        self.show("beliefs.html", **await self.read(self._figures))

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
        spread = next((each for each in await self.read(self.teachable) if each.pattern == pattern), None)
        if spread is None:
            raise Refused(404, "Too few students of this cohort have met that pattern for a mini-lesson.")
        notebook = await self.in_thread(lambda: lesson_notebook(spread))
        self.download(f"lesson_{pattern}.ipynb", "application/x-ipynb+json", notebook)
