"""Holds a job to its limits, and starts it over without any trial that takes its process down."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import monotonic

import msgspec
import psutil

from hinttutor_ext.runner.confinement.limits import MemoryGuard, memory_allowed
from hinttutor_ext.runner.job import CANCELLED, LATE, NO_ROOM, Failure
from hinttutor_ext.runner.launch import Child, launch
from hinttutor_ext.runner.messages import Order, Reply, Start
from hinttutor_ext.runner.meter import Meter
from hinttutor_ext.runner.stopping import ask_to_stop

_LOOK_SECONDS, _CLOSE_LOOK_SECONDS = 0.04, 0.01
"""Most trials are over long before the next look. Longer ones, and work on data, are watched closely."""
_GRACE_SECONDS = 0.25
"""How long a trial has to obey `Stopped`."""
_WRAP_UP_SHARE = 0.2
"""The last part of a job's time, in which `out_of_time` is true."""
_LEAST_SECONDS = 0.5
"""What even a hurried job gets, once its libraries have loaded."""


class Supervisor:
    def __init__(self, order: Order, wanted: Callable[[], bool]) -> None:
        self._order, self._wanted = order, wanted
        self._meter, self._started = Meter(), monotonic()
        self._is_hurried = False

    def run(self) -> Reply | Failure:
        order, skipped = self._order, frozenset[int]()
        while self._wanted():
            shutil.rmtree(order.writable, ignore_errors=True)
            start = Start(order, skipped, os.getpid())
            child = launch(start)
            try:
                with suppress(psutil.NoSuchProcess):
                    if failure := self._watch(child):
                        return failure
            finally:
                child.end()
            if order.sealed and order.reply_file.stat().st_size:
                return Reply(msgspec.Raw(b"null"))
            if not order.sealed and (reply := child.ledger.reply):
                return replace(msgspec.json.decode(reply, type=Reply), was_hurried=self._is_hurried)
            if not child.ledger.trial:
                return Failure("the job's process crashed or ran out of memory")
            if self._share_used() > 1:
                return LATE
            skipped |= {child.ledger.trial}
        return CANCELLED

    def _watch(self, child: Child) -> Failure | None:
        """None when this process is done with, whether it ended or has to be killed."""
        order, ledger, process = self._order, child.ledger, child.process()
        self._meter.attach(process, ledger)
        guard = MemoryGuard(process, ledger, order)
        while guard.has_room():
            is_risky = self._meter.is_in_a_long_trial or bool(order.libraries)
            if child.has_ended(within=_CLOSE_LOOK_SECONDS if is_risky else _LOOK_SECONDS):
                return None
            if not self._wanted():
                return CANCELLED
            trial, overdue = self._meter.look()
            if (used := self._share_used()) > 1:
                return LATE
            self._is_hurried |= self._meter.since_import > _LEAST_SECONDS and order.hurry_mark.exists()
            ledger.out_of_time = self._is_hurried or used > 1 - _WRAP_UP_SHARE
            if overdue > _GRACE_SECONDS and trial == ledger.stop:
                return None
            if process.memory_info().rss > memory_allowed(order):
                return None
            if trial and trial != ledger.stop:
                ledger.stop = trial
                ask_to_stop(process)
        return NO_ROOM

    def _share_used(self) -> float:
        order = self._order
        return max(self._meter.total / order.seconds, (monotonic() - self._started) / order.longest_wait)
