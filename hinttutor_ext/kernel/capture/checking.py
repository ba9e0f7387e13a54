"""Runs the checks that are not statements of the cell: doctests, and those that the student stated."""

import asyncio
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.readings import Reading
from hinttutor_ext.exercises.running import headline, run_check
from hinttutor_ext.kernel.capture.asserts import freeze


def run_checks(checks: Iterable[Check], namespace: dict[str, Any]) -> list[Reading]:
    """As in doctest, a check sees a copy of the globals, so the names that it binds are its own."""
    readings, scope = [], dict(namespace)
    for check in checks:
        scope = scope if check.continues else dict(namespace)
        try:
            with redirect_stdout(io.StringIO()), _outside_the_event_loop():
                readings.append(freeze(run_check(check, scope)))
        except BaseException as stop:  # The time limit, an interrupt or `exit()`.
            readings.append(headline(check))
            readings[-1].failure = stop
            break
    return readings


@contextmanager
def _outside_the_event_loop() -> Iterator[None]:
    """An example that awaits needs a loop of its own, which asyncio refuses while the kernel's is running."""
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(loop)
        if loop:
            asyncio.set_event_loop(loop)
