"""The routes that kernels call. Each acts for the caller, and takes no name of a student."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from hinttutor_ext.hub import wire
from hinttutor_ext.hub.web.base import BaseHandler, Refused, Route
from hinttutor_ext.hub.web.calls import CALLS, answer_once

_MAX_REQUEST_NAME = 100


class ApiHandler(BaseHandler):
    sends_strangers_to_login = False

    async def reply(self, work: Callable[[], Any]) -> None:
        with self.service.allowances.spending(self.caller.name) as is_allowed:
            if not is_allowed:
                self.service.health.count("rate_limited")
                raise Refused(429, "You have sent the service too many requests. Wait a few seconds.")
            try:
                body = await self.in_thread(lambda: msgspec.json.encode(work()))
            except (RecursionError, MemoryError) as error:  # These are how Python's parser gives up.
                raise Refused(400, "The code is nested too deeply for the service to read.") from error
        self.set_header("Content-Type", "application/json")
        self.finish(body)


class TutorHandler(ApiHandler):
    async def post(self, name: str) -> None:
        if len(self.request.body) > wire.MAX_REQUEST_BYTES:
            raise Refused(413, f"The service takes at most {wire.MAX_REQUEST_BYTES:,} bytes at a time.")
        call = CALLS[name]
        try:
            argument = msgspec.json.decode(self.request.body, type=call.takes)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Refused(400, f"The service cannot read the request: {error}.") from error
        request = self.request.headers.get(wire.REQUEST_HEADER, "")[:_MAX_REQUEST_NAME]
        await self.reply(partial(answer_once, self.service, self.caller.student, call, argument, request))


class RecordsHandler(ApiHandler):
    async def get(self) -> None:
        await self.reply(self.service.store_of(self.caller.name).records)

    async def delete(self) -> None:
        await self.reply(partial(self.service.forget, self.caller.name))


ROUTES: list[Route] = [
    (f"api/tutor/({'|'.join(CALLS)})", TutorHandler),
    ("api/records", RecordsHandler),
]
