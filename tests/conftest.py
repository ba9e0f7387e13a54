import os
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["cell_runs", "hub_servers", "model_servers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def missing():
    """Call with what a newcomer must install: it skips the test, or fails it in CI."""

    def report(reason):
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)

    return report


@pytest.fixture(scope="session")
def shared(missing):
    """Other people's bug sets and course notebooks, which are kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        missing("needs the bug sets and course notebooks in ../shared")
    return folder


@pytest.fixture
def scripts_on_path(monkeypatch):
    """As if the environment were activated, for another project's program that starts one by its name."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture(scope="session")
def graders(missing):
    if not all(map(find_spec, ("nbgrader", "otter", "matplotlib"))):
        missing("needs nbgrader, otter-grader and matplotlib, which the dev extra installs")
