"""The one question that is open for an exercise, as the panel and as the text put it."""

from dataclasses import dataclass

from hinttutor_ext.tutor.hypotheses import PROMPT
from hinttutor_ext.tutor.records import Standing


@dataclass(frozen=True)
class Question:
    prompt: str
    button: str
    command: str
    placeholder: str


HYPOTHESIS = Question(PROMPT, "Get a hint", "%tutor hint YOUR THEORY", "a wrong guess is fine")
EDGE_CASE = Question(
    "In that case, what should happen is", "Answer", "%tutor explain YOUR ANSWER", "in your own words"
)
POST_MORTEM = Question(
    "The bug happened because", "Explain", "%tutor explain YOUR REASON", "in your own words"
)
CHECK = Question(
    "Not what you expected? Say what a call should give",
    "Check it",
    "%tutor hint CALL should give VALUE",
    "double(2) should give 4",
)


def question_for(standing: Standing) -> Question | None:
    if standing.exam:
        return None
    if standing.awaits_edge_case:
        return EDGE_CASE
    if standing.state == "failing":
        return None if standing.run and standing.run.typo else HYPOTHESIS
    if standing.asks_why:
        return POST_MORTEM
    return CHECK if standing.state == "unchecked" else None
