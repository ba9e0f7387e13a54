"""Times each top-level statement of a cell, so that a slow import or plot does not make the rest slow."""

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell


@contextmanager
def timing(shell: InteractiveShell, seconds: dict[int, float]) -> Iterator[None]:
    """Adds to `seconds` the processor time of each statement, under one of its lines."""
    own = vars(shell).get("run_code")
    run_code: Callable[..., Awaitable[Any]] = shell.run_code

    async def timed(code: CodeType, *arguments: Any, **options: Any) -> Any:
        line, started_at = next((n for *_, n in code.co_lines() if n), 1), time.process_time()
        try:
            return await run_code(code, *arguments, **options)
        finally:
            seconds[line] = seconds.get(line, 0) + time.process_time() - started_at

    vars(shell)["run_code"] = timed  # IPython has no event for a statement.
    try:
        yield
    finally:
        if vars(shell).get("run_code") is timed:
            del vars(shell)["run_code"]
            vars(shell).update({"run_code": own} if own else {})
