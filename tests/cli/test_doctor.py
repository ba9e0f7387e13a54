import json
import sys
import tempfile

import pytest
from click.testing import CliRunner

from hinttutor_ext.cli import doctor, model
from hinttutor_ext.tutor.store.log import Store, store_path


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))


def examine():
    """The exit status, and each part's state and text."""
    result = CliRunner().invoke(doctor.command, catch_exceptions=False)
    rows = (line.split(maxsplit=2) for line in result.stdout.splitlines())
    return result.exit_code, {part: f"{state} {text}" for state, part, text in rows}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_fresh_installation_is_healthy_and_stays_without_a_store():
    status, parts = examine()
    assert (status, list(parts)) == (0, ["kernel", "widgets", "store", "confinement", "model"])
    assert parts["model"].startswith("ok None is set")
    assert "audit hook" in parts["confinement"]
    assert not store_path().exists()


def test_a_kernel_gets_the_model_that_was_saved(server):
    server.script = ["Look at line 2. What does `count` hold before the loop?"]
    CliRunner().invoke(model.command, ["ollama:scripted", "--url", server.url])
    Store(store_path()).export()
    status, parts = examine()
    assert status == 0
    assert parts["model"].startswith("ok ollama:scripted answered")
    assert parts["store"].endswith("holds 0 exercises.")


def test_each_fault_comes_with_its_remedy(server, tmp_path):
    CliRunner().invoke(model.command, ["ollama:scripted", "--url", server.url])
    server.script = [404]
    write(store_path(), "These are notes, and no database.")
    disabled = {"disabledExtensions": {"@jupyter-widgets/jupyterlab-manager": True}}
    write(tmp_path / "JUPYTER_CONFIG_DIR" / "labconfig" / "page_config.json", json.dumps(disabled))
    status, parts = examine()
    assert status == 1
    remedies = {"widgets": "labextension enable", "store": "Move it aside", "model": "hinttutor model NAME"}
    for part, remedy in remedies.items():
        assert parts[part].startswith("FAIL")
        assert remedy in parts[part]
    assert store_path().read_text() == "These are notes, and no database."


@pytest.mark.parametrize(
    ("code", "remedy"),
    [
        ("raise SystemExit", "ipykernel install"),
        (
            "import sys; sys.modules['hinttutor_ext'] = None\n"
            "from ipykernel.kernelapp import launch_new_instance; launch_new_instance()",
            "%pip install hinttutor-ext",
        ),
    ],
    ids=["dies", "lacks the tutor"],
)
def test_a_broken_kernel_does_not_stop_the_other_checks(tmp_path, monkeypatch, code, remedy):
    spec = {"argv": [sys.executable, "-c", code, "-f", "{connection_file}"], "display_name": "Other"}
    write(tmp_path / "path" / "kernels" / "python3" / "kernel.json", json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "path"))
    status, parts = examine()
    assert status == 1
    assert parts["kernel"].startswith("FAIL")
    assert remedy in parts["kernel"]
    assert parts["store"].startswith("ok")


def test_a_temporary_folder_that_is_gone_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    assert examine()[1]["confinement"].startswith("FAIL No code can be run")
