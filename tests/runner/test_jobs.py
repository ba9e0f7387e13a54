import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
import runner_jobs

from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.runner.client import Failure, Runner
from hinttutor_ext.runner.job import CANCELLED, LATE

SLEEP = "import time; time.sleep(600)"


def start(runner, program, result_type=int, seconds=60, folder=None):
    return runner.start(runner_jobs.run_outside_a_trial, program, result_type, folder=folder, seconds=seconds)


def test_records_go_there_and_back(runner):
    submission = Submission((Cell("print('é\u2028')\n"),), variables=bytes(range(256)) * 4000)
    assert (
        runner.start(runner_jobs.echo, submission, Submission, folder=None, seconds=60).wait() == submission
    )


def test_a_running_job_has_no_outcome_until_it_is_cancelled(runner):
    job = start(runner, SLEEP)
    assert job.wait(0.05) is None
    job.cancel()
    assert job.wait(0) == CANCELLED
    assert start(runner, "result = 1").wait(30) == 1


def test_a_newer_job_cancels_the_older(runner):
    jobs = [start(runner, SLEEP) for _ in range(5)]
    assert start(runner, "result = 2").wait(30) == 2
    assert [job.wait(0) for job in jobs] == [CANCELLED] * 5


def test_cancelling_a_finished_job_keeps_its_result(runner):
    job = start(runner, "result = 3")
    job.wait()
    job.cancel()
    assert job.wait() == 3


def test_a_callback_may_start_the_next_job(runner):
    jobs, called = [], threading.Event()

    def go_on(job):
        jobs.append(start(runner, f"result = {job.wait()} + 1"))
        called.set()

    start(runner, "result = 4").add_done_callback(go_on)
    assert called.wait(30)
    assert jobs[0].wait() == 5


def test_a_late_job_fails(runner):
    assert start(runner, SLEEP, seconds=0.3).wait(30) == LATE


def test_a_job_is_told_to_wrap_up_before_it_is_late(runner):
    assert (
        runner.start(runner_jobs.work_until_told, None, str, folder=None, seconds=2).wait() == "best so far"
    )


def test_a_hurried_job_gives_the_best_that_it_has(runner):
    job = runner.start(runner_jobs.work_until_told, None, str, folder=None, seconds=600)
    job.hurry()
    assert (job.wait(60), job.was_cut_short) == ("best so far", True)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a process that gets no core seems to sleep")
def test_time_without_a_core_does_not_count_against_a_job(runner):
    worker = psutil.Process(start(runner, "import os; result = os.getppid()").wait())
    job = start(runner, "import time; time.sleep(0.3); result = 7", seconds=1)
    while not (children := worker.children()):
        time.sleep(0.002)
    children[0].suspend()
    time.sleep(1.2)
    children[0].resume()
    assert (job.wait(30), job.was_cut_short) == (7, False)


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("raise KeyError('the fix')", "the job raised KeyError (<string>, line 1)"),
        ("raise SystemExit", "the job raised SystemExit"),
        ("import os; os._exit(0)", "crashed"),
        ("result = 'text'", "Expected `int`, got `str`"),
        ("result = 'x' * 17 * 2**20", "over 16 MB"),
        ("result = '\ud800'", "surrogates"),
    ],
    ids=["error", "exit", "crash", "wrong type", "too large", "not text"],
)
def test_a_fault_is_a_failure_that_names_its_cause(runner, program, reason):
    failure = start(runner, program).wait()
    assert reason in failure.reason
    assert "the fix" not in failure.reason
    assert start(runner, "result = 6").wait() == 6


def test_an_unknown_job_or_folder_is_named(runner, tmp_path):
    unknown = SimpleNamespace(__module__="no_such_module", __name__="f")
    assert "no_such_module" in runner.start(unknown, 0, int, folder=None, seconds=60).wait().reason
    failure = start(runner, "", folder=tmp_path / "gone").wait()
    assert isinstance(failure, Failure)
    assert "gone" in failure.reason


def test_nothing_is_left_of_an_earlier_job(runner):
    start(runner, "import builtins; builtins.left = 1; result = 0").wait()
    assert start(runner, "import builtins; result = hasattr(builtins, 'left')", bool).wait() is False


def test_runners_work_side_by_side_from_threads():
    def count(base):
        with Runner() as runner:
            return [start(runner, f"result = {base + n}").wait() for n in range(10)]

    with ThreadPoolExecutor(3) as pool:
        assert [n for part in pool.map(count, (0, 10, 20)) for n in part] == list(range(30))
