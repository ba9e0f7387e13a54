"""What every route starts from: the Hub says who is calling, or the request goes no further."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from jupyterhub.services.auth import HubOAuthenticated
from tornado.web import HTTPError, RequestHandler

from hinttutor_ext.hub.callers import Caller
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.startup import Startup
from hinttutor_ext.hub.wire import Declined
from hinttutor_ext.tutor.refusals import Unavailable

Result = TypeVar("Result")
Route = tuple[str, type[RequestHandler]]
"""A pattern, counted from the service's prefix, and its handler."""

_READS = ("GET", "HEAD")


class Refused(HTTPError):
    """An error whose one line of explanation is meant for the caller."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status)
        self.message = message


class BaseHandler(HubOAuthenticated, RequestHandler):  # type: ignore[misc]
    caller: Caller
    sends_strangers_to_login = True

    @property
    def startup(self) -> Startup:
        startup: Startup = self.settings["startup"]
        return startup

    @property
    def service(self) -> Service:
        if service := self.startup.service:
            return service
        raise Refused(
            503, f"The tutor service cannot start. Tell the Hub's administrator: {self.startup.fault}"
        )

    @property
    def prefix(self) -> str:
        """The service's path, with a slash at each end."""
        return str(self.hub_auth.base_url)

    def set_default_headers(self) -> None:
        policy = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        self.set_header("Content-Security-Policy", policy)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    async def prepare(self) -> None:
        # With a cookie, this finds nobody unless a request that could change something has its XSRF token.
        user = await self.hub_auth.get_user(self, sync=False)
        if user is None and self.sends_strangers_to_login and self.request.method in _READS:
            self.redirect(self.get_login_url())
            return
        if user is None:
            raise Refused(403, "The Hub does not know you. Log in again, or restart your server.")
        if user["kind"] != "user" or self.current_user is None:
            raise Refused(403, "The Hub does not let you use Hint Tutor. Ask its administrator.")
        by_cookie = not getattr(self, "_token_authenticated", False)
        if not self.startup.service:
            await asyncio.wrap_future(self.startup.first_try)
        self.caller = self.service.recognise(user, by_login=by_cookie) or await self.in_thread(
            lambda: self.service.admit(user, by_login=by_cookie)
        )

    async def in_thread(self, work: Callable[[], Result]) -> Result:
        """For anything that touches the store or may wait."""
        try:
            return await asyncio.wrap_future(self.service.threads.submit(work))
        except Unavailable as trouble:
            raise Refused(trouble.status if isinstance(trouble, Declined) else 503, str(trouble)) from trouble

    def error_message(self, **details: Any) -> str:
        """For `write_error`. An error that was not meant for the caller shows only its status."""
        _, error, _ = details.get("exc_info", (None, None, None))
        return error.message if isinstance(error, Refused) else f"The service answered: {self._reason}."

    def write_error(self, status_code: int, **details: Any) -> None:
        self.finish({"message": self.error_message(**details)})
