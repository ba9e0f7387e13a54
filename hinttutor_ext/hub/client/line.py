"""Requests to the service, with every way in which they fail put in one line."""

import os
import time
from typing import Self, TypeVar
from uuid import uuid4

import httpx
import msgspec

from hinttutor_ext.hub.wire import MAX_REQUEST_BYTES, REQUEST_HEADER, URL_VARIABLE
from hinttutor_ext.tutor.refusals import Unavailable

Given = TypeVar("Given")

_PAUSES_BEFORE_TRIES = (0, 0.1, 0.4)
_CONNECT_SECONDS = 2
_QUICK_SECONDS, _PATIENT_SECONDS = 30, 120
_DOWN = "The class's tutor service does not answer, and hints come only from there. Try again soon."


class Line:
    def __init__(self, url: str, token: str) -> None:
        # Given a transport, httpx ignores `http_proxy`, which would be shown the token.
        self._http = httpx.Client(
            base_url=url, headers={"Authorization": f"token {token}"}, transport=httpx.HTTPTransport()
        )

    @classmethod
    def from_environment(cls) -> Self:
        if not (token := os.environ.get("JUPYTERHUB_API_TOKEN")):
            raise Unavailable(
                f"{URL_VARIABLE} is set, but JupyterHub did not start this server: it has no token."
            )
        return cls(os.environ[URL_VARIABLE].strip(), token)

    def call(self, name: str, argument: object, gives: type[Given], *, is_slow: bool = False) -> Given:
        return self.request("POST", f"tutor/{name}", gives, msgspec.json.encode(argument), is_slow=is_slow)

    def request(
        self, method: str, path: str, gives: type[Given], body: bytes = b"", *, is_slow: bool = False
    ) -> Given:
        if len(body) > MAX_REQUEST_BYTES:
            raise Unavailable(f"The service takes at most {MAX_REQUEST_BYTES:,} bytes at a time.")
        timeout = httpx.Timeout(_PATIENT_SECONDS if is_slow else _QUICK_SECONDS, connect=_CONNECT_SECONDS)
        headers = {REQUEST_HEADER: uuid4().hex}
        response = self._send(
            self._http.build_request(method, f"api/{path}", content=body, headers=headers, timeout=timeout)
        )
        try:
            if response.is_success:
                return msgspec.json.decode(response.content, type=gives)
            raise Unavailable(msgspec.json.decode(response.content, type=_Refusal).message)
        except msgspec.DecodeError as error:  # A proxy's own page, for one.
            strange = f"{URL_VARIABLE} does not lead to a tutor service that this release understands."
            raise Unavailable(_DOWN if response.is_server_error else strange) from error

    def close(self) -> None:
        self._http.close()

    def _send(self, request: httpx.Request) -> httpx.Response:
        for pause in _PAUSES_BEFORE_TRIES:
            time.sleep(pause)
            try:
                return self._http.send(request)
            except httpx.TimeoutException:  # The student has waited long enough.
                break
            except httpx.UnsupportedProtocol as error:
                raise Unavailable(f"{URL_VARIABLE} must start with http:// or https://.") from error
            except httpx.TransportError:
                continue
        raise Unavailable(_DOWN)


class _Refusal(msgspec.Struct):
    message: str
