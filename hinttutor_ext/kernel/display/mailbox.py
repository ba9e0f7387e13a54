"""Waits for a TA's reply. The service cannot call a kernel, so the kernel asks while a question is open."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from hinttutor_ext.tutor.records import Standing
from hinttutor_ext.tutor.refusals import Unavailable

_POLL_SECONDS = 10


def awaits_ta(standing: Standing) -> bool:
    return standing.referral is not None and standing.referral.is_waiting


class Mailbox:
    def __init__(self, fetch: Callable[[], Standing], deliver: Callable[[Standing], None]) -> None:
        self._fetch, self._deliver = fetch, deliver
        self._task: asyncio.Task[None] | None = None

    def follow(self, standing: Standing) -> None:
        """Starts afresh, so that nothing fetched before this standing is delivered after it."""
        self.close()
        if awaits_ta(standing):
            self._task = asyncio.ensure_future(self._poll())

    def close(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(Unavailable):  # The student's own next request will say so.
                if not awaits_ta(standing := await asyncio.to_thread(self._fetch)):
                    return self._deliver(standing)
