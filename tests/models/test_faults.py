import asyncio
import logging
import socket
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from hub_servers import wait_until

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.hints.models import model as troubles
from hinttutor_ext.hints.models.coach import ModelCoach, open_coach
from hinttutor_ext.hints.models.names import open_model, parse_model_name
from hinttutor_ext.hints.models.trial import try_model
from hinttutor_ext.hints.writer import write_hint
from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.records import Rules
from hinttutor_ext.tutor.store.log import Store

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
    try_model(open_model(served.setting, served.url), 60)  # The library's import is not what is timed.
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
    assert f"{extra.upper()}_API_KEY" in try_model(open_model(f"{extra}:any", None), 60).remedy
    monkeypatch.setitem(sys.modules, extra, None)
    assert f"hinttutor-ext[{extra}]" in try_model(open_model(f"{extra}:any", server.url), 60).remedy
    assert not server.requests


def reasoning_model(refusal):
    """As OpenAI's do, it takes neither of two parameters, and thinks for longer than a hint is."""

    def answer(request):
        if "max_tokens" in request:
            message = "Unsupported parameter: 'max_tokens' is not supported with this model."
            return refusal(f"{message} Use 'max_completion_tokens' instead.", "max_tokens")
        if "temperature" in request:
            return refusal("Unsupported value: 'temperature' does not support 0.3.", "temperature")
        return FAIR if request["max_completion_tokens"] > 1000 else "<only thought>"

    return answer


@pytest.mark.parametrize(
    "refusal",
    [
        lambda message, name: (400, {"error": {"message": message, "param": name}}),
        lambda message, _: (400, {"error": {"message": f"OpenAIException - {message}", "param": None}}),
        lambda message, _: (500, {"detail": message}),
    ],
    ids=["as OpenAI words it", "by a gateway", "by a careless gateway"],
)
def test_a_reasoning_model_is_asked_in_its_own_way_from_then_on(server, proven, refusal):
    server.script, served = [reasoning_model(refusal)], server.model("openai")
    coach = open_coach(served.setting, served.url, 60)
    assert [coach.advise(proven).hint.source for _ in range(2)] == ["model"] * 2
    assert len(server.requests) == 4


def test_an_error_that_quotes_the_parameters_ends_all_the_same(server, proven):
    server.script = [(400, {"error": "bad request: max_tokens, temperature"})]
    assert_falls_back(advise(server.model("openai"), proven), proven, troubles.SERVER_FAULT)
    assert len(server.requests) == 2


@pytest.mark.parametrize("protocol", ["openai", "anthropic"])
def test_a_gateway_that_takes_the_limit_gets_room_for_thinking(server, protocol, proven):
    server.script = [lambda request: FAIR if request["max_tokens"] > 1000 else "<only thought>"]
    assert advise(server.model(protocol), proven).hint.source == "model"


@pytest.mark.parametrize("step", ["<only thought>", "<thought aloud>"])
def test_a_model_that_only_thinks_is_named(server, protocol, proven, step):
    server.script = [step]
    assert_falls_back(advise(server.model(protocol), proven), proven, troubles.ONLY_THOUGHT)


def test_thoughts_are_no_part_of_a_hint(server, protocol, proven):
    server.script = [f"<think>It needs range(1, n + 1).</think>\n\n{FAIR}"]
    hint = advise(server.model(protocol), proven).hint
    assert (hint.text.endswith(FAIR), "think>" in hint.text, hint.drafts_refused) == (True, False, 0)


def test_no_choice_of_a_schema_needs_escaping(server, unproven):
    code = 'def greet(name):\n    return "Hi,\t" + name + "\\n"\n'
    advise(server.model("openai"), replace(unproven, submission=Submission((Cell(code),))))
    choices = server.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["line"]["enum"]
    assert choices == ["1: def greet(name):", "2: return 'Hi, ' + name + ' n'"]


def test_a_server_on_this_machine_is_reached_past_any_proxy(server, protocol, proven, monkeypatch):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        for name in "http_proxy", "all_proxy":
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        server.script = [FAIR]
        assert advise(server.model(protocol), proven).hint.source == "model"


def test_a_load_outlasts_the_hint_that_gave_up_on_it(server, proven):
    server.script, served = [FAIR], server.model()
    server.is_loaded.clear()
    model = open_model(served.setting, served.url)
    for _ in range(2):
        assert ModelCoach(model, 0.3).advise(proven).trouble == troubles.SLOW.reason
    wait_until(lambda: server.loads)
    assert (len(server.loads), server.requests) == (1, [])
    server.is_loaded.set()
    assert ModelCoach(model, 60).advise(proven).hint.source == "model"
    assert server.loads[0]["options"]["num_ctx"] == server.requests[0]["options"]["num_ctx"]


def test_a_failing_cell_starts_the_load(server, work, tmp_path):
    coach = open_coach(server.model().setting, server.url, 60)
    with closing(LocalTutor(Store(tmp_path / "store.sqlite"), lambda _: Rules(), lambda: coach)) as tutor:
        tutor.submit(
            Exercise("course", "double"), work("def double(n):\n    return n\nassert double(2) == 4")
        )
        wait_until(lambda: server.loads)
    assert not server.requests


@pytest.mark.parametrize("setting", ["", "qwen3:4b", "ollama", "ollama: ", "gpt"])
def test_a_setting_that_names_no_model_is_explained(setting):
    with pytest.raises(ValueError, match="ollama:NAME, anthropic:NAME or openai:NAME"):
        parse_model_name(setting)


def test_a_name_keeps_its_own_colons():
    assert parse_model_name(" Ollama:qwen3:4b-instruct\n") == ("ollama", "qwen3:4b-instruct")
