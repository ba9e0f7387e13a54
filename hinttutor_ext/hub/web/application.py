"""Puts the routes together."""

import re
import secrets

from jupyterhub.services.auth import HubOAuth, HubOAuthCallbackHandler
from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler

from hinttutor_ext.exercises.notebooks.document import MAX_NOTEBOOK_BYTES
from hinttutor_ext.hub.pages.routes import PAGES, NoSuchPage
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.web import api
from hinttutor_ext.hub.web.base import Route

MAX_BODY_BYTES = MAX_NOTEBOOK_BYTES * 5 // 4
"""Past this the connection is dropped, so there is room for an upload to be refused with its cause."""
IDENTITY_CACHE_SECONDS = 30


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
