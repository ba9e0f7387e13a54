"""Opens the service while its server already listens. If a service exits at its start, so does the Hub."""

import logging
import os
import pwd
import shlex
from concurrent.futures import Future
from contextlib import suppress
from threading import Event, Thread

from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.settings import ServiceSettings
from hinttutor_ext.tutor.refusals import Unavailable

RETRY_SECONDS = 5

_log = logging.getLogger(__name__)


class Startup:
    """It keeps trying, so that mending the fault is enough, with no restart."""

    def __init__(self, settings: ServiceSettings, service: Service | None = None) -> None:
        self.settings, self.service = settings, service
        self.fault = ""
        """Why there is no service."""
        self.first_try: Future[None] = Future()
        self.first_try.set_running_or_notify_cancel()  # So that nobody who waits for it can cancel it.
        self._closed = Event()
        self._thread = Thread(target=self._keep_trying, name="hinttutor-startup", daemon=True)

    def begin(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()
        if self.service:
            self.service.close()

    def _keep_trying(self) -> None:
        self._try()
        self.first_try.set_result(None)
        while not (self.service or self._closed.wait(RETRY_SECONDS)):
            self._try()

    def _try(self) -> None:
        try:
            self.service = self.service or Service(self.settings)
        except Exception as error:
            if (fault := self._describe(error)) != self.fault:
                is_foreseen = isinstance(error, OSError | Unavailable)
                _log.error("There are no hints until this is mended: %s", fault, exc_info=not is_foreseen)
            self.fault = fault
        else:
            if self.fault:
                _log.warning("The fault is mended, and the service is running.")

    def _describe(self, error: Exception) -> str:
        folder, account = self.settings.folder, _account()
        with suppress(OSError, KeyError):
            for path in folder, *folder.glob("store.sqlite*"):
                if account not in ("root", owner := path.owner()):
                    return (
                        f"{path} belongs to {owner}, but the service runs as {account}."
                        f" Run: chown -R {account} {shlex.quote(str(folder))}"
                    )
        if isinstance(error, OSError):
            return f"The service, as {account}, cannot use {error.filename or folder}: {error.strerror}."
        return str(error) if isinstance(error, Unavailable) else f"{type(error).__name__}: see the Hub's log."


def _account() -> str:
    """A container may run under a number that has no name."""
    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return str(os.geteuid())
