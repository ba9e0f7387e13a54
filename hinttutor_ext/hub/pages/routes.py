"""Every page's address, counted from the service's prefix."""

from hinttutor_ext.hub.pages.base import Page
from hinttutor_ext.hub.pages.beliefs_page import BeliefsPage, LessonPage
from hinttutor_ext.hub.pages.class_page import ClassPage
from hinttutor_ext.hub.pages.editor_page import EditorPage
from hinttutor_ext.hub.pages.exercises_page import ExercisesPage
from hinttutor_ext.hub.pages.health_page import HealthPage
from hinttutor_ext.hub.pages.questions_page import QuestionsPage
from hinttutor_ext.hub.pages.records_page import OwnRecordsPage, ViewAsPage
from hinttutor_ext.hub.pages.trends_page import TrendsPage
from hinttutor_ext.hub.pages.try_page import TryPage
from hinttutor_ext.hub.web.base import Refused, Route

_COHORT = "cohorts/([^/]+)"


class FirstPage(Page):
    def get(self) -> None:
        teaches = self.caller.teaches
        self.redirect(self.link("class", cohort=teaches[0]) if teaches else f"{self.prefix}me")


class NoSuchPage(Page):
    def get(self) -> None:
        raise Refused(404, "There is no page at this address.")


PAGES: list[Route] = [
    ("", FirstPage),
    ("me", OwnRecordsPage),
    (f"{_COHORT}/class", ClassPage),
    (f"{_COHORT}/beliefs", BeliefsPage),
    (f"{_COHORT}/lessons/([^/]+)", LessonPage),
    (f"{_COHORT}/trends", TrendsPage),
    (f"{_COHORT}/questions", QuestionsPage),
    (f"{_COHORT}/exercises", ExercisesPage),
    (f"{_COHORT}/editor", EditorPage),
    (f"{_COHORT}/try", TryPage),
    (f"{_COHORT}/health", HealthPage),
    (f"{_COHORT}/view-as", ViewAsPage),
]
