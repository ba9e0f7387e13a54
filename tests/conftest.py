import os
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["cell_runs", "model_servers"]
if find_spec("jupyterhub"):  # The environments that stand for a student's have no Hub.
    pytest_plugins.append("hub_servers")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SLOW_FIXTURES = {"chromium", "graders", "hub", "real_model", "shared"}
SLOW_PATHS = (
    "tests/browser/",
    "tests/cli/test_review.py",
    "tests/diagnosis/test_checkpoints.py",
    "tests/diagnosis/test_data.py",
    "tests/graders/",
    "tests/hints/test_data.py",
    "tests/hub/",
    "tests/kernel/test_data_",
    "tests/kernel/test_state.py",
    "tests/kernel/test_which_",
    "tests/pages/",
    "tests/runner/test_lifetime.py",
    "tests/runner/test_memory.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW_PATHS) or SLOW_FIXTURES & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)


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
