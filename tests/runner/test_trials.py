import sys

import pytest
import runner_jobs

from hinttutor_ext.runner.client import Runner


@pytest.mark.parametrize(
    "program", ["for _ in iter(int, 1): pass", "import time; time.sleep(600)", "10**10**9"]
)
@pytest.mark.skipif(
    sys.platform == "win32", reason="a long calculation holds up the thread that relays stops"
)
def test_stopped_is_raised_inside_an_overdue_trial(trials, program):
    caught = (
        f"try:\n    {program}\nexcept BaseException as error:\n    result = 'caught ' + type(error).__name__"
    )
    assert trials(caught, "result = 1", seconds=0.05) == ["caught Stopped", 1]


@pytest.mark.parametrize(
    "program",
    [
        "sum(range(10**12))",
        "import time\nwhile True:\n    try: time.sleep(1)\n    except BaseException: pass",
        "import os; os._exit(0)",
        "import os; os.abort()",
    ],
    ids=["stuck in C", "ignores the stop", "exits", "crashes"],
)
def test_a_trial_that_takes_the_process_down_costs_only_itself(trials, program):
    outcomes = trials("result = 1", program, "result = 2", program, "result = 3", seconds=0.05)
    assert outcomes == [1, "Stopped", 2, "Stopped", 3]


def test_each_trial_has_its_own_time(trials):
    assert trials(*["import time; time.sleep(0.05); result = 1"] * 8, seconds=0.25) == [1] * 8


def test_memory_is_capped(trials):
    refused, after = trials("big = b'x' * 2**31", "result = 1")
    assert refused in ("MemoryError", "Stopped")
    assert after == 1


def test_the_standard_streams_lead_nowhere(trials):
    noise = "import os, sys; print('{}\\n' * 10**5); os.write(1, b'{}\\n'); os.write(2, b'x'); result = 1"
    noisy, asking, closing = trials(noise, "input()", "import os; os.close(0); os.close(1); result = 2")
    assert (noisy, asking.partition(":")[0], closing) == (1, "EOFError", 2)


def test_asyncio_and_threads_work(trials):
    assert trials("import asyncio; result = asyncio.run(asyncio.to_thread(len, 'abc'))") == [3]


def test_pandas_reads_and_writes_however_short_the_trial_that_imports_it(trials, tmp_path):
    (tmp_path / "marks.csv").write_text("mark\n1\n2\n")
    program = """
import numpy, pandas
(pandas.read_csv("marks.csv") * 2).to_csv("marks.csv", index=False)
numpy.savetxt("twice.txt", pandas.read_csv("marks.csv"))
result = numpy.loadtxt("twice.txt").tolist()
"""
    assert trials(program, program, seconds=0.4) == [[2, 4], [2, 4]]
    assert trials(program) == [[2, 4]], "the worker has loaded them itself by now"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps libraries warm")
def test_a_library_that_one_job_used_is_there_for_the_next():
    program = "import sys; result = 'numpy' in sys.modules; import numpy"
    with Runner() as runner:
        seen = [
            runner.start(runner_jobs.run_outside_a_trial, program, bool, folder=None, seconds=60).wait()
            for _ in range(2)
        ]
    assert seen == [False, True]


def test_the_students_modules_are_found_and_shadow_none_of_ours(tmp_path, monkeypatch):
    for name in ("random", "msgspec", "colorsys"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit")
    (tmp_path / "helpers.py").write_text("ANSWER = 7")
    monkeypatch.chdir(tmp_path)
    program = "import colorsys, helpers, random; result = helpers.ANSWER"
    for fork in (True, False):
        with Runner(fork=fork) as runner:
            job = runner.start(runner_jobs.run_outside_a_trial, program, int, folder=tmp_path, seconds=60)
            assert job.wait() == 7
    assert not (tmp_path / "__pycache__").exists()


def test_a_folder_that_the_notebook_added_to_its_path_is_found(trials, tmp_path_factory, monkeypatch):
    library = tmp_path_factory.mktemp("library")
    (library / "course_tools.py").write_text("ANSWER = 8")
    monkeypatch.syspath_prepend(library)
    assert trials("from course_tools import ANSWER as result") == [8]


def test_sets_come_in_the_same_order_in_every_worker(trials, monkeypatch):
    program = "result = list(set('abcdefghijklmnop'))"
    monkeypatch.setenv("PYTHONHASHSEED", "123")
    with Runner() as other:
        job = other.start(runner_jobs.run_outside_a_trial, program, list, folder=None, seconds=60)
        assert trials(program) == [job.wait()]
