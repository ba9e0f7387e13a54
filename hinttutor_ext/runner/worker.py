"""The warm process that takes orders. It runs no student code, and has no thread, so it is safe to fork."""

import os
import select
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from time import sleep

import msgspec
import psutil

from hinttutor_ext.runner.child import load_job
from hinttutor_ext.runner.copies import delete_all
from hinttutor_ext.runner.job import Failure
from hinttutor_ext.runner.memory import Quota, room
from hinttutor_ext.runner.messages import Order, Reply, failed
from hinttutor_ext.runner.supervisor import Supervisor
from hinttutor_ext.runner.warmth import importing, warm_up

_CALLER_CHECK_SECONDS = 1
_DYING_SECONDS = 0.2
"""A killed caller's pipes close a moment before it is seen to be dead."""


def main() -> None:
    caller = psutil.Process(int(sys.argv[1]))
    orders, replies = (os.fdopen(os.dup(fd), mode) for fd, mode in ((0, "rb"), (1, "wb")))
    for fd in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), fd)
    if sys.platform == "win32":
        from hinttutor_ext.runner.confinement.windows import end_children_with_this_process

        end_children_with_this_process()
    quota = None
    try:
        while _await_order(orders.fileno(), caller, quota) and (line := orders.readline()):
            order = msgspec.json.decode(line, type=Order)
            replies.write(msgspec.json.encode(_carry_out(order, caller)) + b"\n")
            replies.flush()
            quota = order.quota
            del line, order
    finally:
        orders.close()
        sleep(_DYING_SECONDS)
        if not _lives(caller):
            delete_all(Path(sys.argv[2]))


def _await_order(fd: int, caller: psutil.Process, quota: Quota | None) -> bool:
    """False once the caller is dead, or needs the memory that this idle process holds.

    The pipe's end is not proof enough of life: a process that the kernel forked may hold it open.
    """
    while sys.platform != "win32" and not select.select([fd], [], [], _CALLER_CHECK_SECONDS)[0]:
        if not _lives(caller) or room(quota) < 0:
            return False
    return True


def _lives(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _carry_out(order: Order, caller: psutil.Process) -> Reply:
    try:
        if order.fork:
            with importing():
                load_job(order.job)
                warm_up(order)
        outcome = Supervisor(order, wanted=lambda: _lives(caller) and not order.cancel_mark.exists()).run()
    except Exception as error:
        outcome = Failure(f"the job could not be started: {error}")
    finally:
        shutil.rmtree(order.scratch, ignore_errors=True)  # The caller may be dead by now.
    return failed(outcome.reason) if isinstance(outcome, Failure) else outcome
