import json

import pytest
from click.testing import CliRunner

from hinttutor_ext.cli.model import command

HINT = "Look at line 2. What does `count` hold before any word has been seen?"
PULLED = b"""\
{"status": "pulling manifest"}
{"status": "pulling", "digest": "sha256:a", "total": 3000000, "completed": 1000000}
{"status": "pulling", "digest": "sha256:a", "total": 3000000, "completed": 3000000}
{"status": "pulling", "digest": "sha256:b", "total": 1000000, "completed": 1000000}
{"status": "success"}
"""


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    return tmp_path / "profile_default" / "ipython_config.json"


def run(*arguments):
    return CliRunner().invoke(command, arguments)


def test_a_real_model_is_tried_and_saved(real_model, protocol, config):
    served = real_model(protocol)
    result = run(served.setting, "--url", served.url)
    if "was cut off" in result.stderr:  # So small a model may ramble.
        assert not config.exists()
    else:
        saved = {"model": served.setting, "model_url": served.url}
        assert json.loads(config.read_text()) == {"HintTutor": saved}


def test_the_model_is_asked_for_a_real_hint_which_is_shown(server):
    server.script = [HINT]
    assert f"it wrote: {HINT}" in run("ollama:scripted", "--url", server.url).output
    assert "def count_long" in server.requests[0]["messages"][1]["content"]


def test_a_model_whose_drafts_are_all_refused_is_saved_with_a_warning(server, config):
    server.script = ["Write `count = 0`."]
    assert "most hints will come from templates" in run("ollama:scripted", "--url", server.url).output
    assert config.exists()


def test_the_saved_model_is_shown_until_it_is_turned_off(server):
    server.script = [HINT]
    assert "No model is saved" in run().output
    run("ollama:scripted", "--url", server.url)
    assert run().output == f"ollama:scripted at {server.url}\n"
    assert run("off").exit_code == 0
    assert "No model is saved" in run().output
    assert [request["path"] for request in server.requests] == ["/api/chat"]


def test_a_model_that_ollama_lacks_is_pulled_with_a_progress_bar(server):
    server.script = [404, PULLED, HINT]
    result = run("ollama:scripted", "--url", server.url)
    assert result.exit_code == 0
    assert "4.00M/4.00M" in result.stderr
    assert [request["path"] for request in server.requests] == ["/api/chat", "/api/pull", "/api/chat"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([404, b'{"error": "pull model manifest: file does not exist"}\n'], "could not download"),
        ([404, "<hang up>"], "cannot be reached"),
        ([401], "refused the key"),
        (["<only thought>"], "used up its answer on thinking"),
        (["<cut off>"], "answers without thinking first"),
    ],
)
def test_a_model_that_does_not_work_is_not_saved(server, config, script, cause):
    server.script = script
    result = run("ollama:scripted", "--url", server.url)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not config.exists()


def test_other_settings_are_kept_even_behind_a_byte_order_mark(server, config):
    config.parent.mkdir()
    others = {"InteractiveShell": {"colors": "linux"}, "HintTutor": {"time_limit": 5}}
    config.write_text(json.dumps(others), encoding="utf-8-sig")
    run("ollama:scripted", "--url", server.url)
    others["HintTutor"] |= {"model": "ollama:scripted", "model_url": server.url}
    assert json.loads(config.read_text()) == others


@pytest.mark.parametrize("text", ['{"HintTutor": ', "[]", '{"HintTutor": 3}', '{"HintTutor": {"model": 3}}'])
def test_a_broken_file_is_named_and_left_alone(server, config, text):
    config.parent.mkdir()
    config.write_text(text)
    result = run("ollama:scripted", "--url", server.url)
    assert result.exit_code == 1
    assert str(config) in result.stderr
    assert (config.read_text(), server.requests) == (text, [])


def test_a_name_without_its_protocol_is_explained(server):
    result = run("qwen3:4b", "--url", server.url)
    assert result.exit_code == 2
    assert "ollama:NAME" in result.stderr
