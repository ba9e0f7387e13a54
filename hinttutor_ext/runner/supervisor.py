"""Holds a job to its limits, and starts it over without any trial that takes its process down."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

import msgspec
import psutil

from hinttutor_ext.runner.confinement.limits import MemoryGuard, memory_allowed
from hinttutor_ext.runner.job import CANCELLED, LATE, NO_ROOM, Failure
from hinttutor_ext.runner.launch import Child, ForkedChild, SpawnedChild
from hinttutor_ext.runner.messages import Order, Reply, Start
from hinttutor_ext.runner.meter import Meter
from hinttutor_ext.runner.stopping import ask_to_stop

_LOOK_SECONDS = 0.01
_GRACE_SECONDS = 0.25
"""How long a trial has to obey `Stopped`."""
_WRAP_UP_SHARE = 0.2
"""The last part of a job's time, in which `out_of_time` is true."""


def supervise(order: Order, wanted: Callable[[], bool]) -> Reply | Failure:
    deadline = monotonic() + order.seconds
    skipped: frozenset[int] = frozenset()
    while wanted():
        shutil.rmtree(order.writable, ignore_errors=True)
        start = Start(order, skipped, os.getpid())
        child: Child = ForkedChild(start) if order.fork else SpawnedChild(start)
        try:
            with suppress(psutil.NoSuchProcess):
                if failure := _watch(child, order, deadline, wanted):
                    return failure
        finally:
            child.end()
        if order.sealed and order.reply_file.stat().st_size:
            return Reply(msgspec.Raw(b"null"))
        if not order.sealed and (reply := child.ledger.reply):
            return msgspec.json.decode(reply, type=Reply)
        if not child.ledger.trial:
            return Failure("the job's process crashed or ran out of memory")
        if monotonic() > deadline:
            return LATE
        skipped |= {child.ledger.trial}
    return CANCELLED


def _watch(child: Child, order: Order, deadline: float, wanted: Callable[[], bool]) -> Failure | None:
    """None when this process is done with, whether it ended or has to be killed."""
    ledger, process = child.ledger, child.process()
    meter, guard = Meter(process, ledger), MemoryGuard(process, ledger, order)
    while guard.has_room():
        if child.has_ended(within=_LOOK_SECONDS):
            return None
        if not wanted():
            return CANCELLED
        if (left := deadline - monotonic()) < 0:
            return LATE
        ledger.out_of_time = left < order.seconds * _WRAP_UP_SHARE
        trial, overdue = meter.overdue()
        if overdue > _GRACE_SECONDS and trial == ledger.stop:
            return None
        if process.memory_info().rss > memory_allowed(order):
            return None
        if trial and trial != ledger.stop:
            ledger.stop = trial
            ask_to_stop(process)
    return NO_ROOM
