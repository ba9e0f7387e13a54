"""Finds out whether a model answers at all, for `hinttutor model` and `hinttutor doctor`."""

from time import perf_counter

from hinttutor_ext.hints.models.asking import Deadline, ask
from hinttutor_ext.hints.models.model import CUT_OFF, Model, Question, Trouble

_QUESTION = Question(
    "Answer in one short sentence.", "What is a loop in Python?", temperature=0, max_tokens=60
)


def check_up(model: Model, seconds: float) -> float | Trouble:
    """How long a short answer took. One that runs over its length still shows that the model works."""
    started = perf_counter()
    answer = ask(model, _QUESTION, Deadline(seconds))
    return answer if isinstance(answer, Trouble) and answer != CUT_OFF else perf_counter() - started
