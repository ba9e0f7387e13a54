import asyncio
import logging
import socket
import sys
from dataclasses import replace

import pytest

from hinttutor_ext.hints.models import model as troubles
from hinttutor_ext.hints.models.asking import check_up
from hinttutor_ext.hints.models.coach import open_coach
from hinttutor_ext.hints.models.names import open_model, parse_model_name
from hinttutor_ext.hints.writer import write_hint

FAIR = "Look at line 3. Which values does `i` take for `sum_to_n(3)`?"


def advise(served, request, timeout=60):
    return open_coach(served.setting, served.url, timeout).advise(request)


def assert_falls_back(advice, request, trouble):
    assert advice.trouble == trouble.reason
    assert replace(advice.hint, seconds=0) == replace(write_hint(request), seconds=0)


@pytest.mark.parametrize(
    ("step", "trouble"),
    [
        (401, troubles.KEY_REFUSED),
        (404, troubles.NO_SUCH_MODEL),
        (429, troubles.OVERLOADED),
        (500, troubles.SERVER_FAULT),
        (503, troubles.OVERLOADED),
        ("<hang up>", troubles.UNREACHABLE),
        ("<cut off>", troubles.CUT_OFF),
        (b"<html>Sign in</html>", troubles.MALFORMED),
        (b'{"message": {"role": "assis', troubles.MALFORMED),
        (b"{}", troubles.MALFORMED),
    ],
)
def test_a_fault_gives_the_templates_hint_and_its_cause(server, protocol, proven, step, trouble):
    server.script = [step]
    assert_falls_back(advise(server.model(protocol), proven), proven, trouble)
    assert len(server.requests) == 1, "the libraries' own retries are off"


def test_a_server_that_is_down(server, protocol, unproven):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        served = replace(server.model(protocol), url=f"http://127.0.0.1:{reserved.getsockname()[1]}")
        assert_falls_back(advise(served, unproven), unproven, troubles.UNREACHABLE)


def test_a_silent_server_is_given_up(server, protocol, unproven):
    server.script = ["<silence>"]
    assert_falls_back(advise(server.model(protocol), unproven, 0.3), unproven, troubles.SLOW)


def test_the_deadline_covers_retries_and_hangs_up_on_a_trickle(server, protocol, proven):
    served = server.model(protocol)
    check_up(open_model(served.setting, served.url), 60)  # The library's import is not what is timed.
    server.script = ["Write `range(1, n + 1)`.", "<trickle>"]
    advice = advise(served, proven, 1.5)
    assert (advice.trouble, advice.hint.drafts_refused) == (troubles.SLOW.reason, 1)
    assert server.hung_up.wait(30)


def test_a_hint_can_be_asked_for_under_a_running_event_loop(server, proven):
    async def as_a_kernel_does():
        return advise(server.model(), proven)

    server.script = [FAIR]
    assert asyncio.run(as_a_kernel_does()).hint.source == "model"


def test_a_key_goes_to_the_server_and_nowhere_else(server, protocol, proven, monkeypatch, caplog, capfd):
    monkeypatch.setenv(f"{protocol.upper()}_API_KEY", "made-up-key")
    caplog.set_level(logging.INFO)
    server.script = [401]
    advice = advise(server.model(protocol), proven)
    assert "made-up-key" in server.requests[0]["headers"]
    assert "made-up-key" not in repr((advice, caplog.text, capfd.readouterr()))


@pytest.mark.parametrize("extra", ["openai", "anthropic"])
def test_a_missing_extra_or_key_is_named(server, extra, monkeypatch):
    monkeypatch.setenv(f"{extra.upper()}_BASE_URL", server.url)
    assert f"{extra.upper()}_API_KEY" in check_up(open_model(f"{extra}:any", None), 60).remedy
    monkeypatch.setitem(sys.modules, extra, None)
    assert f"hinttutor-ext[{extra}]" in check_up(open_model(f"{extra}:any", server.url), 60).remedy
    assert not server.requests


def test_a_model_that_takes_no_temperature_is_asked_without(server, proven):
    server.script = [(400, {"error": {"message": "Unsupported value", "param": "temperature"}}), FAIR]
    assert advise(server.model("openai"), proven).hint.source == "model"
    assert ["temperature" in request for request in server.requests] == [True, False]


@pytest.mark.parametrize("setting", ["", "qwen3:4b", "ollama", "ollama: ", "gpt"])
def test_a_setting_that_names_no_model_is_explained(setting):
    with pytest.raises(ValueError, match="ollama:NAME, anthropic:NAME or openai:NAME"):
        parse_model_name(setting)


def test_a_name_keeps_its_own_colons():
    assert parse_model_name(" Ollama:qwen3:4b-instruct\n") == ("ollama", "qwen3:4b-instruct")
