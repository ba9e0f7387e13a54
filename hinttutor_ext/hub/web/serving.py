"""Puts the routes together, and serves them until the process is stopped."""

import asyncio
import logging
import os
import re
import resource
import secrets
import signal
from contextlib import closing, suppress
from urllib.parse import urlsplit

from jupyterhub.services.auth import HubOAuth, HubOAuthCallbackHandler
from tornado.httpserver import HTTPServer
from tornado.log import access_log
from tornado.web import Application, RequestHandler

from hinttutor_ext.hub.classroom.demo import DEMO_COHORT
from hinttutor_ext.hub.pages.base import Page
from hinttutor_ext.hub.pages.editor import EditorPage, TryPage
from hinttutor_ext.hub.pages.exercises import ExercisesPage
from hinttutor_ext.hub.pages.figures import BeliefsPage, ClassPage, HealthPage, LessonPage, TrendsPage
from hinttutor_ext.hub.pages.students import OwnRecordsPage, QuestionsPage, ViewAsPage
from hinttutor_ext.hub.settings import ServiceSettings
from hinttutor_ext.hub.startup import Startup
from hinttutor_ext.hub.web import api
from hinttutor_ext.hub.web.base import Refused, Route
from hinttutor_ext.hub.web.groups import missing_group_warning
from hinttutor_ext.notebook.files import MAX_NOTEBOOK_BYTES
from hinttutor_ext.tutor.refusals import Unavailable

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
    async def get(self) -> None:
        startup: Startup = self.settings["startup"]
        await asyncio.wrap_future(startup.first_try)
        if startup.service:
            self.set_status(204)
        else:
            self.set_status(503)
            self.finish({"message": "The service cannot start. Its pages and the Hub's log say why."})


ROUTES: list[Route] = [("alive", Alive), ("oauth_callback", HubOAuthCallbackHandler), *api.ROUTES, *PAGES]


def make_server(startup: Startup) -> HTTPServer:
    """The Hub's address, the service's token and its prefix come from the environment that the Hub sets."""
    auth = HubOAuth.instance(cache_max_age=IDENTITY_CACHE_SECONDS)
    application = Application(
        [(re.escape(auth.base_url) + pattern, handler) for pattern, handler in ROUTES],
        startup=startup,
        default_handler_class=NoSuchPage,
        # After a restart, a browser passes through the Hub's login again without being asked anything.
        cookie_secret=secrets.token_bytes(32),
    )
    return HTTPServer(application, xheaders=True, max_body_size=MAX_BODY_BYTES)


def serve(settings: ServiceSettings, url: str) -> None:
    """Until an interrupt or SIGTERM."""
    logging.basicConfig(format="[%(levelname).1s %(asctime)s Hint Tutor] %(message)s", level=logging.WARNING)
    access_log.setLevel(logging.ERROR)
    with suppress(OSError, ValueError):  # Each kernel keeps a connection open, and the usual limit is 1,024.
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with closing(Startup(settings)) as startup:
        asyncio.run(_listen(startup, url))


async def _listen(startup: Startup, url: str) -> None:
    address, server, stop = urlsplit(url), make_server(startup), asyncio.Event()
    try:
        server.listen(address.port or 80, address.hostname, backlog=_BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise Unavailable(f"Cannot listen at {url}: {cause}. Choose another `url` or `bind_url`.") from error
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    startup.begin()
    warnings = asyncio.create_task(_warn_of_missing_groups(startup.settings.cohorts))
    await stop.wait()
    warnings.cancel()
    server.stop()
    await server.close_all_connections()


async def _warn_of_missing_groups(cohorts: tuple[str, ...]) -> None:
    for cohort in cohorts:
        if cohort != DEMO_COHORT and (warning := await missing_group_warning(HubOAuth.instance(), cohort)):
            _log.warning("%s", warning)
