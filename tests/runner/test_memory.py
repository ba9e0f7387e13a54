"""The memory that is left, and a job that is held to it."""

import os
import subprocess
import sys

import psutil
import pytest
import runner_jobs

from hinttutor_ext.runner import memory
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.runner.job import NO_ROOM

MB = 2**20
RESERVE = 48 * MB
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere memory is only polled")


def version_1(limit, used, cached=0):
    stat = f"cache 1\ntotal_active_file {cached * MB // 2}\ntotal_inactive_file {cached * MB // 2}\n"
    return {"memory.limit_in_bytes": limit, "memory.usage_in_bytes": used * MB, "memory.stat": stat}


def version_2(limit, used, cached=0):
    stat = f"anon 1\nactive_file {cached * MB // 2}\ninactive_file {cached * MB // 2}\n"
    return {"memory.max": limit, "memory.current": used * MB, "memory.stat": stat}


@pytest.mark.parametrize(
    ("own", "groups", "left"),
    [
        ("0::/", {"": version_2(500 * MB, 400, cached=100)}, 200),
        ("0::/hub/ada", {"hub/ada": version_2("max", 100), "hub": version_2(900 * MB, 800)}, 100),
        ("0::/hub/ada", {"hub/ada": version_2(200 * MB, 190), "hub": version_2(900 * MB, 800)}, 10),
        ("4:memory:/ada\n1:cpu:/\n0::/", {"memory/ada": version_1(500 * MB, 400, cached=50)}, 150),
        ("4:cpu,memory:/docker/not-mounted", {"memory": version_1(300 * MB, 100)}, 200),
    ],
)
def test_the_tightest_cgroup_decides_and_cached_files_do_not_count(tmp_path, monkeypatch, own, groups, left):
    (tmp_path / "own").write_text(own)
    for name, files in groups.items():
        (tmp_path / name).mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            (tmp_path / name / file).write_text(f"{content}".rstrip() + "\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    assert memory.room(None) == left * MB - RESERVE


@pytest.mark.parametrize("limit", ["", "0", "1G", "-5"])
def test_a_limit_that_is_no_number_of_bytes_is_none(monkeypatch, limit):
    monkeypatch.setenv("MEM_LIMIT", limit)
    assert memory.hub_quota() is None


def test_a_hubs_limit_is_shared_by_all_that_the_server_has_started():
    kernel = "from hinttutor_ext.runner.memory import *; print(hub_quota().server, room(hub_quota()))"
    server = (
        "import os, subprocess, sys; held = b'x' * 200 * 2**20; print(os.getpid(), flush=True)\n"
        f"subprocess.run([sys.executable, '-c', {kernel!r}])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", server], env=os.environ | {"MEM_LIMIT": str(500 * MB)}
    )
    pid, found, left = map(int, printed.split())
    assert found == pid
    assert 150 * MB < left < 300 * MB - RESERVE


@pytest.fixture
def leave(monkeypatch):
    """Sets a Hub's limit so that this many MB are left."""

    def set_limit(left):
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        used = sum(process.memory_info().rss for process in family)
        monkeypatch.setenv("MEM_LIMIT", str(used + RESERVE + left * MB))

    return set_limit


@on_linux
def test_a_run_that_would_pass_the_limit_is_refused_and_the_job_goes_on(trials, leave):
    leave(250)
    assert trials("big = b'x' * 300 * 2**20", "result = len(b'x' * 2**20)") == ["MemoryError", MB]


def test_no_worker_starts_where_there_is_no_room_for_one(leave):
    leave(20)
    with Runner() as runner:
        assert (
            runner.start(runner_jobs.run_outside_a_trial, "", int, folder=None, seconds=9).wait() == NO_ROOM
        )


def test_a_job_and_then_its_worker_give_way_when_the_student_needs_the_memory(leave):
    leave(150)
    with Runner() as runner:
        code = "import os; result = os.getppid()"
        worker = runner.start(runner_jobs.run_outside_a_trial, code, int, folder=None, seconds=60).wait()
        job = runner.start(runner_jobs.work_until_told, None, str, folder=None, seconds=60)
        assert job.wait(0.5) is None
        students_own = b"x" * 200 * MB
        assert job.wait(30) == NO_ROOM
        psutil.Process(worker).wait(30)
        del students_own


@on_linux
def test_a_job_can_hold_its_later_runs_to_less(trials):
    hold = "from hinttutor_ext.runner.confinement.limits import hold_memory; hold_memory(50 * 2**20)"
    big = "result = len(bytes(100 * 2**20))"
    assert trials(big, f"{hold}; import time; time.sleep(0.5)", big) == [100 * MB, None, "MemoryError"]


@on_linux
def test_linux_kills_a_job_before_the_kernel(trials):
    assert trials("import time; time.sleep(0.5); result = open('/proc/self/oom_score_adj').read()") == [
        "1000\n"
    ]
