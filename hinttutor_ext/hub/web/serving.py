"""The life of the service's process."""

import asyncio
import logging
import signal
from contextlib import closing
from urllib.parse import urlsplit

from tornado.log import access_log

from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.settings import Settings
from hinttutor_ext.hub.web.application import make_server

_BACKLOG = 1024
"""A whole class may connect in the same moment."""

_log = logging.getLogger(__name__)


def serve(settings: Settings, url: str) -> None:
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
