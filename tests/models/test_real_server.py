"""All three clients against Ollama. Its tiny model shows that the protocols work, not that hints are good."""

from dataclasses import dataclass

import ollama
import pytest
from hub_servers import wait_until

from hinttutor_ext.hints.guard import Guard
from hinttutor_ext.hints.models import model as troubles
from hinttutor_ext.hints.models.asking import Deadline, ask, ask_for, schema_of
from hinttutor_ext.hints.models.clients import CONTEXT_TOKENS
from hinttutor_ext.hints.models.coach import open_coach
from hinttutor_ext.hints.models.model import Prompt
from hinttutor_ext.hints.models.names import open_model

CAPITAL = ("Answer in one short sentence.", "What is the capital of France?", 0)


@dataclass
class Answer:
    city: str


def model_of(served):
    return open_model(served.setting, served.url)


def test_a_whole_answer_comes_back(real_model, protocol):
    greeting = Prompt("Answer in one short sentence.", "Hello!", 0, 500)
    answer = ask(model_of(real_model(protocol)), greeting, Deadline(120))
    assert isinstance(answer, str)
    assert answer.strip()


def test_an_answer_that_meets_its_limit_is_cut_off(real_model, protocol):
    assert ask(model_of(real_model(protocol)), Prompt(*CAPITAL, 1), Deadline(120)) == troubles.CUT_OFF


def test_a_model_that_is_not_there_is_named(real_model, protocol):
    model = model_of(real_model(protocol, "absent"))
    assert ask(model, Prompt(*CAPITAL, 50), Deadline(120)) == troubles.NO_SUCH_MODEL


@pytest.mark.parametrize("protocol", ["ollama", "openai"])  # Ollama ignores a schema in Anthropic's protocol.
def test_a_schema_binds_the_answer(real_model, protocol):
    question = Prompt(*CAPITAL, 200, schema_of(city=["Xanadu"]))
    assert ask_for(Answer, model_of(real_model(protocol)), question, Deadline(120)) == Answer("Xanadu")


def test_whatever_the_model_writes_the_hint_passes_the_guard(real_model, protocol, unproven):
    served = real_model(protocol)
    advice = open_coach(served.setting, served.url, 120).advise(unproven)
    assert advice.drafts or advice.trouble == troubles.CUT_OFF.reason
    assert Guard(unproven.submission, advice.diagnosis, 2).refusal(advice.hint.text) is None


def test_ollama_loads_the_model_although_the_hint_gave_up(real_model):
    served = real_model("ollama")
    with ollama.Client(served.url) as client:
        client.generate("smollm2-test", keep_alive=0)
        wait_until(lambda: not client.ps().models)
        assert ask(model_of(served), Prompt(*CAPITAL, 50), Deadline(0.2)) == troubles.SLOW
        loaded = wait_until(lambda: client.ps().models)
    assert [model.context_length for model in loaded] == [CONTEXT_TOKENS]
