import os
from pathlib import Path

import pytest
import runner_jobs

from hinttutor_ext.runner.client import Runner

WAYS = ["fork", "spawn"] if hasattr(os, "fork") else ["spawn"]


@pytest.fixture(scope="module", autouse=True)
def jobs_on_the_path():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        yield


@pytest.fixture(scope="module", params=WAYS)
def runner(request):
    with Runner(fork=request.param == "fork") as runner:
        yield runner


@pytest.fixture
def trials(runner, tmp_path):
    """Runs each program as one trial of one job, in `tmp_path`."""

    def run(*programs, seconds=20):
        argument = [(program, seconds) for program in programs]
        return runner.start(runner_jobs.try_programs, argument, list, folder=tmp_path, seconds=60).wait()

    return run
