"""Waits for a TA's reply. The service cannot call a kernel, so the kernel asks while a question is open."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from hinttutor_ext.tutor.records import ExerciseStatus
from hinttutor_ext.tutor.refusals import Unavailable

_POLL_SECONDS = 10


def awaits_ta(status: ExerciseStatus) -> bool:
    return status.referral is not None and status.referral.is_waiting


class Mailbox:
    def __init__(
        self, fetch: Callable[[], ExerciseStatus], deliver: Callable[[ExerciseStatus], None]
    ) -> None:
        self._fetch, self._deliver = fetch, deliver
        self._task: asyncio.Task[None] | None = None

    def follow(self, status: ExerciseStatus) -> None:
        """Starts afresh, so that nothing fetched before this status is delivered after it."""
        self.close()
        if awaits_ta(status):
            self._task = asyncio.ensure_future(self._poll())

    def close(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(Unavailable):  # The student's own next request will say so.
                if not awaits_ta(status := await asyncio.to_thread(self._fetch)):
                    return self._deliver(status)
