"""Keeps a test run of these notebooks away from your own records and settings."""

from tempfile import TemporaryDirectory

import pytest


def pytest_configure(config):
    folder, environment = TemporaryDirectory(), pytest.MonkeyPatch()
    environment.setenv("JUPYTER_DATA_DIR", folder.name)
    environment.setenv("IPYTHONDIR", folder.name)
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(environment.undo)
