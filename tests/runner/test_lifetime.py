import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil
import pytest
import runner_jobs

from hinttutor_ext.runner.client import Runner

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

KERNEL = """
import os, sys, time, runner_jobs
from hinttutor_ext.runner.client import Runner
from hinttutor_ext.runner.copies import prefix_for

runner = Runner(fork={fork})
start = lambda code: runner.start(runner_jobs.run_outside_a_trial, code, int, folder=None, seconds=600)
print(start("import os; result = os.getppid()").wait(), flush=True)
if {leaves_a_fork} and os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
if not {busy}:  # As if it were killed between making a job's folder and ordering the job.
    os.mkdir(f"{{prefix_for(os.getpid())}}unordered")
else:
    start("sum(range(10**13))")
print("ready", flush=True)
time.sleep(600)
"""


def start(runner, program):
    return runner.start(runner_jobs.run_outside_a_trial, program, int, folder=None, seconds=600)


def worker_of(runner):
    return psutil.Process(start(runner, "import os; result = os.getppid()").wait())


def eventually(look):
    for _ in range(1000):
        if seen := look():
            return seen
        time.sleep(0.02)
    pytest.fail("it never happened")


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_no_worker_starts_before_the_first_job():
    before = psutil.Process().children()
    with Runner():
        assert psutil.Process().children() == before


def test_one_worker_serves_every_job_until_the_runner_closes(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Runner() as runner:
        worker = worker_of(runner)
        assert worker_of(runner) == worker
        start(runner, "while True: pass")
        (child,) = eventually(worker.children)
    assert is_gone(worker)
    assert is_gone(child)
    assert not list(tmp_path.iterdir())


def test_an_idle_worker_leaves_and_comes_back():
    with Runner(idle_seconds=0.2) as runner:
        first = worker_of(runner)
        eventually(lambda: is_gone(first))
        assert start(runner, "result = 1").wait() == 1


def test_the_worker_and_the_job_each_have_their_own_process_group(runner):
    job_group = start(runner, "import os; result = os.getpgrp()").wait()
    assert len({os.getpgrp(), os.getpgid(worker_of(runner).pid), job_group}) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the job ends at its limit on processor time")
def test_a_killed_worker_takes_its_job_along_and_is_replaced(runner):
    worker = worker_of(runner)
    job = start(runner, "sum(range(10**13))")
    (child,) = eventually(worker.children)
    worker.kill()
    assert job.wait(30).reason == "the worker process ended"
    eventually(lambda: is_gone(child))
    assert start(runner, "result = 1").wait() == 1


@pytest.mark.parametrize(
    ("fork", "busy", "leaves_a_fork"),
    [(True, True, False), (False, True, False), (True, False, False), (True, False, True)],
)
def test_everything_ends_with_a_killed_kernel(tmp_path, fork, busy, leaves_a_fork):
    program = KERNEL.format(fork=fork, busy=busy, leaves_a_fork=leaves_a_fork)
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], env=environment, **pipes) as kernel:
        worker = psutil.Process(int(kernel.stdout.readline()))
        kernel.stdout.readline()
        family = [worker, *(eventually(worker.children) if busy else ())]
        kernel.send_signal(signal.SIGKILL)
        eventually(lambda: all(map(is_gone, family)))
    assert not list(tmp_path.iterdir())


def test_without_fork_a_process_serves_again_only_between_contained_jobs(tmp_path):
    def run(program="", **options):
        program = f"{program}\nimport os; result = os.getpid()"
        job = runner_jobs.run_outside_a_trial
        return runner.start(job, program, int, folder=tmp_path, seconds=60, **options).wait()

    (tmp_path / "mine.py").write_text("")
    with Runner(fork=False) as runner:
        first = run(is_contained=True)
        assert run(is_contained=True) == first
        assert "PermissionError" in run("import os; os.system('')", is_contained=True).reason
        assert run("import mine", is_contained=True) == first
        pids = [first, run(is_contained=True), run(), run(is_contained=True)]
        assert len(set(pids)) == 4
        ready = psutil.Process(pids[-1])
    eventually(lambda: is_gone(ready))
