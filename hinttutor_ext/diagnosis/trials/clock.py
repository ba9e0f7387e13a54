"""Lets sleeping code run at once: the clock jumps ahead, so order and measured durations still hold."""

import selectors
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def skipped_sleep() -> Iterator[None]:
    skipped = 0.0
    real_select = selectors.DefaultSelector.select

    def sleep(seconds: float) -> None:
        nonlocal skipped
        skipped += seconds

    def select(selector: selectors.DefaultSelector, timeout: float | None = None) -> Any:
        sleep(timeout or 0)
        return real_select(selector, None if timeout is None else 0)

    def ahead(clock: Callable[[], float]) -> Callable[[], float]:
        return lambda: clock() + skipped

    stand_ins: list[tuple[object, str, object]] = [
        (time, "sleep", sleep),
        (selectors.DefaultSelector, "select", select),
        *((time, name, ahead(getattr(time, name))) for name in ("time", "monotonic", "perf_counter")),
    ]
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in stand_ins]
    try:
        for owner, name, stand_in in stand_ins:
            setattr(owner, name, stand_in)
        yield
    finally:
        for owner, name, original in originals:
            setattr(owner, name, original)
