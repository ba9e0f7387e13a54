"""A real Dask scheduler on loopback, with two workers in processes of their own."""

import csv
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster
from hub.samples import TOTAL, total, write_exercise
from hub_servers import wait_until

from hinttutor_ext.cli.review import command
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.classroom.config import free_ports
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.settings import ServiceSettings
from hinttutor_ext.instructor import executors
from hinttutor_ext.tutor.refusals import Unavailable

WORKER = "-m distributed.cli.dask_worker --host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client of the scheduler, and each worker's process by its name."""
    with ExitStack() as stack:
        scheduler = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        client, workers = (
            stack.enter_context(Client(stack.enter_context(scheduler), set_as_default=False)),
            {},
        )
        for name in "one", "two":
            started = [sys.executable, *WORKER.split(), "--name", name, scheduler.scheduler_address]
            workers[name] = stack.enter_context(subprocess.Popen(started, cwd=tmp_path_factory.mktemp(name)))
            stack.callback(workers[name].kill)
        client.wait_for_workers(2, 120)
        yield client, workers


def test_the_service_searches_on_the_cluster(cluster, tmp_path, work, sandbox, monkeypatch):
    monkeypatch.setattr(executors, "Runner", None)  # So that none can start in this process.
    monkeypatch.setattr(executors, "_idle", {})
    with closing(Service(ServiceSettings(tmp_path, scheduler=cluster[0].scheduler.address))) as service:
        wait_until(lambda: service.sandbox.works)
        write_exercise(service.courses.folder("red") / "course")
        tutor = service.tutor_of(Student("one", ("red",)))
        assert tutor.submit(TOTAL, work(total("1, min(n, 9) + 1"))).state == "failing"
        tutor.weak_spots()
        assert (service.health.slots, service.health.counts) == (2, {"proven": 1})


def test_a_review_survives_a_worker_that_is_killed(cluster, tmp_path):
    client, workers = cluster
    write_exercise(tmp_path)
    for number in range(8):
        (tmp_path / f"student{number}.py").write_text(total(checks=()))
    arguments = [str(tmp_path), "--out", str(tmp_path / "out"), "--scheduler", client.scheduler.address]
    with ThreadPoolExecutor() as pool:
        review = pool.submit(CliRunner().invoke, command, arguments)
        wait_until(lambda: sum(map(bool, client.processing().values())) == 2)
        workers["one"].kill()
    assert review.result().exit_code == 0, review.result().output
    assert len(client.nthreads()) == 1
    with (tmp_path / "out/report.csv").open(encoding="utf-8-sig") as report:
        assert [row["line"] for row in csv.DictReader(report)] == ["3"] * 8


def test_a_scheduler_that_is_not_there_leaves_no_thread_to_wait_for(monkeypatch):
    monkeypatch.setattr(executors, "_CLUSTER_SECONDS", 0.2)
    before = set(threading.enumerate())
    with (
        pytest.raises(Unavailable, match="No Dask scheduler answers"),
        executors.open_cores(f"tcp://127.0.0.1:{free_ports(1)[0]}"),
    ):
        pass
    assert "IO loop" not in {thread.name for thread in set(threading.enumerate()) - before}
