"""Where many jobs run side by side: on this machine's cores, or on a Dask cluster's."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from hinttutor_ext.runner.client import Runner
from hinttutor_ext.tutor.refusals import Unavailable

Kind = Literal["open", "sealed", "secret"]
"""Code that has been near a reference or a hidden check is sealed too, and has workers of its own."""

_CLUSTER_SECONDS = 30
_made: defaultdict[Kind, list[Runner]] = defaultdict(list)
_idle: defaultdict[Kind, list[Runner]] = defaultdict(list)


@dataclass(frozen=True)
class Cores:
    executor: Executor
    count: int


@contextmanager
def open_cores(scheduler: str = "", *, threads_per_core: int = 1) -> Iterator[Cores]:
    """Open this machine's cores, or a Dask scheduler's. Tasks must be picklable, and borrow their runner."""
    if scheduler:
        yield from _cluster(scheduler)
        return
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    executor = ThreadPoolExecutor(count * threads_per_core)
    try:
        yield Cores(executor, count)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def borrowed_runner(kind: Kind = "open") -> Iterator[Runner]:
    """One of this process's runners, with its worker still warm if it has been used before."""
    try:
        runner = _idle[kind].pop()
    except IndexError:
        runner = Runner(sealed=kind != "open")
        _made[kind].append(runner)
    try:
        yield runner
    finally:
        _idle[kind].append(runner)


def close_runners(*kinds: Kind) -> None:
    """Cancel their jobs and end their workers. A Dask worker's own leave when they have been idle."""
    for runner in [runner for kind in kinds for runner in _made[kind]]:
        runner.close()


def _cluster(scheduler: str) -> Iterator[Cores]:
    """The scheduler gives a lost worker's tasks to the others."""
    try:
        from distributed import Client
    except ImportError as error:
        raise Unavailable('A Dask cluster needs the extra: pip install "hinttutor-ext[dask]"') from error
    try:
        asyncio.run(_knock(scheduler))
        client = Client(scheduler, timeout=_CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Unavailable(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        try:
            client.wait_for_workers(1, _CLUSTER_SECONDS)
        except TimeoutError as error:
            raise Unavailable(f"The Dask scheduler at {scheduler} has no workers.") from error
        yield Cores(client.get_executor(pure=False), sum(client.nthreads().values()))


async def _knock(scheduler: str) -> None:
    """A `Client` that cannot connect leaves its thread running, and may then wait for it at exit."""
    from distributed import Security, connect

    comm = await connect(scheduler, _CLUSTER_SECONDS, **Security().get_connection_args("client"))
    await comm.close()
