"""`hinttutor serve` as the Hub starts it. Whatever is wrong it has to listen, or the Hub would exit."""

import os
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import httpx
import pytest
from hub.samples import THEORY, TOTAL, total
from hub_servers import HINTTUTOR, wait_until
from released.cells import restore

from hinttutor_ext.hub.classroom.config import free_ports
from hinttutor_ext.hub.settings import ServiceSettings
from hinttutor_ext.hub.startup import Startup
from hinttutor_ext.tutor.events import Hinted
from hinttutor_ext.tutor.refusals import Unavailable


@contextmanager
def serving(hub, folder, *options, before=()):
    """Gives a new student's tutor, and the service's address."""
    process, url = hub.start_service(folder, free_ports(1)[0], *options, before=before)
    with process, closing(hub.tutor(hub.new_student(), url)) as tutor:
        try:
            yield tutor, url
        finally:
            process.terminate()
    assert process.returncode == 0


def test_a_store_that_it_cannot_write_is_reported_until_it_is_mended(hub, missing, tmp_path, capfd):
    store, before = tmp_path / "store.sqlite", []
    restore("hub", store)
    store.chmod(0o400)
    if os.geteuid() == 0:  # Root writes to any file, unless it gives up that power.
        setpriv = shutil.which("setpriv") or missing("needs util-linux's setpriv, when run as root")
        before = [setpriv, "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    with serving(hub, tmp_path, "--cohort=red", "--cohort=rde", before=before) as (tutor, url):
        assert httpx.get(url).is_redirect, "JupyterHub takes a server error here for a failure to start"
        alive = httpx.get(f"{url}alive")
        assert (alive.status_code, str(store) in alive.text) == (503, False)
        with pytest.raises(Unavailable, match=f"administrator: The store {store} is read-only"):
            tutor.status(TOTAL)
        for file in tmp_path.glob("store.sqlite*"):
            file.chmod(0o600)
        wait_until(lambda: httpx.get(f"{url}alive").status_code == 204)
        assert tutor.status(TOTAL).attempts == 0
    log = capfd.readouterr().err
    assert (log.count("is read-only"), log.count("has no group called"), "`rde`" in log) == (1, 1, True)


def newer(store):
    restore("hub", store)
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda store: store.write_text("not a database " * 100), "is damaged"),
        (newer, "written by a newer Hint Tutor"),
        (lambda store: store.with_name("cohorts").touch(), "cohorts: File exists"),
    ],
)
def test_each_fault_of_the_folder_is_named(tmp_path, spoil, cause):
    spoil(tmp_path / "store.sqlite")
    with closing(Startup(ServiceSettings(tmp_path))) as startup:
        startup.begin()
        startup.first_try.result(60)
        assert (startup.service, cause in startup.fault) == (None, True)


def test_without_its_scheduler_it_gives_hints_from_the_students_own_workers(hub, work, tmp_path):
    (port,) = free_ports(1)
    (course := tmp_path / "cohorts/red/course").mkdir(parents=True)
    (course / "hinttutor.toml").write_text("struggle_minutes = 0")
    with serving(hub, tmp_path, "--scheduler", f"tcp://127.0.0.1:{port}") as (tutor, _):
        tutor.submit(TOTAL, work(total()))
        assert isinstance(tutor.hint(TOTAL, THEORY), Hinted)
        tutor.submit(TOTAL, work(total("1, n + 1")))
        assert [spot.pattern for spot in tutor.weak_spots()] == ["off_by_one"]


def test_a_port_that_is_taken_is_named(hub, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        url = f"http://127.0.0.1:{taken.getsockname()[1]}"
        environment = os.environ | hub.environment | {"JUPYTERHUB_SERVICE_URL": "http://127.0.0.1:1"}
        command = [*HINTTUTOR, "serve", "--dir", tmp_path, "--bind-url", url]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.stderr.startswith(f"Error: Cannot listen at {url}: Address already in use.")
