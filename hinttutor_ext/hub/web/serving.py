"""Puts the routes together, and serves them until the process is stopped."""

import asyncio
import logging
import re
import secrets
import signal
from contextlib import closing
from urllib.parse import urlsplit

from jupyterhub.services.auth import HubOAuth, HubOAuthCallbackHandler
from tornado.httpserver import HTTPServer
from tornado.log import access_log
from tornado.web import Application, RequestHandler

from hinttutor_ext.hub.pages.base import Page
from hinttutor_ext.hub.pages.editor import EditorPage, TryPage
from hinttutor_ext.hub.pages.exercises import ExercisesPage
from hinttutor_ext.hub.pages.figures import BeliefsPage, ClassPage, HealthPage, LessonPage, TrendsPage
from hinttutor_ext.hub.pages.students import OwnRecordsPage, QuestionsPage, ViewAsPage
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.settings import ServiceSettings
from hinttutor_ext.hub.web import api
from hinttutor_ext.hub.web.base import Refused, Route
from hinttutor_ext.notebook.files import MAX_NOTEBOOK_BYTES

_COHORT = "cohorts/([^/]+)"

MAX_BODY_BYTES = MAX_NOTEBOOK_BYTES * 5 // 4
"""Past this the connection is dropped, so there is room for an upload to be refused with its cause."""
IDENTITY_CACHE_SECONDS = 30

_BACKLOG = 1024
"""A whole class may connect in the same moment."""

_log = logging.getLogger(__name__)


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


class Alive(RequestHandler):
    def get(self) -> None:
        self.set_status(204)


ROUTES: list[Route] = [("alive", Alive), ("oauth_callback", HubOAuthCallbackHandler), *api.ROUTES, *PAGES]


def make_server(service: Service) -> HTTPServer:
    """The Hub's address, the service's token and its prefix come from the environment that the Hub sets."""
    auth = HubOAuth.instance(cache_max_age=IDENTITY_CACHE_SECONDS)
    application = Application(
        [(re.escape(auth.base_url) + pattern, handler) for pattern, handler in ROUTES],
        service=service,
        default_handler_class=NoSuchPage,
        # After a restart, a browser passes through the Hub's login again without being asked anything.
        cookie_secret=secrets.token_bytes(32),
    )
    return HTTPServer(application, xheaders=True, max_body_size=MAX_BODY_BYTES)


def serve(settings: ServiceSettings, url: str) -> None:
    """Until an interrupt or SIGTERM."""
    logging.basicConfig(format="[%(levelname).1s %(asctime)s Hint Tutor] %(message)s", level=logging.WARNING)
    access_log.setLevel(logging.ERROR)
    with closing(Service(settings)) as service:
        if trouble := service.health.sandbox_trouble:
            _log.warning("The service will run no code, as it has no sandbox: %s.", trouble)
        asyncio.run(_listen(service, url))


async def _listen(service: Service, url: str) -> None:
    address, server, stop = urlsplit(url), make_server(service), asyncio.Event()
    server.listen(address.port or 80, address.hostname, backlog=_BACKLOG)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await stop.wait()
    server.stop()
    await server.close_all_connections()
