import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from hinttutor_ext.cli import disable, enable


@pytest.fixture
def ipython(tmp_path, monkeypatch):
    """Runs code in a real IPython whose environment is a temporary folder."""
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    start = f"import sys; sys.prefix = {str(tmp_path)!r}; import IPython; IPython.start_ipython()"
    folders = {"IPYTHONDIR": str(tmp_path / "ipython"), "JUPYTER_DATA_DIR": str(tmp_path / "data")}

    def run(code):
        command = [sys.executable, "-c", start, "-c", code]
        return subprocess.run(command, env=os.environ | folders, capture_output=True, text=True)

    return run


def test_enable_loads_the_tutor_until_disable(ipython):
    for _ in range(2):
        assert CliRunner().invoke(enable.command).exit_code == 0
    assert "These checks pass" in ipython("%%tutor\nx = 1\nassert x == 1").stdout
    quiet = ipython("%load_ext hinttutor_ext")
    assert quiet.stdout + quiet.stderr == ""
    for _ in range(2):
        assert CliRunner().invoke(disable.command).exit_code == 0
    assert "not found" in ipython("%tutor status").stderr


def test_an_environment_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / "etc").touch()
    result = CliRunner().invoke(enable.command)
    assert result.exit_code == 1
    assert f"Cannot write {enable.startup_file()}" in result.stderr
