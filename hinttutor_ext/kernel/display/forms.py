"""The form for the one question that is open on an exercise, as the panel and as the text put it."""

from dataclasses import dataclass

from hinttutor_ext.tutor.hypotheses import PROMPT
from hinttutor_ext.tutor.records import ExerciseStatus


@dataclass(frozen=True)
class Form:
    prompt: str
    button: str
    command: str
    placeholder: str


HYPOTHESIS = Form(PROMPT, "Get a hint", "%tutor hint YOUR THEORY", "a wrong guess is fine")
EDGE_CASE = Form(
    "In that case, what should happen is", "Answer", "%tutor explain YOUR ANSWER", "in your own words"
)
POST_MORTEM = Form("The bug happened because", "Explain", "%tutor explain YOUR REASON", "in your own words")
CHECK = Form(
    "Not what you expected? Say what it should give or print",
    "Check it",
    "%tutor check CALL should give VALUE",
    "double(2) should give 4, or: it should print 4",
)


def form_for(status: ExerciseStatus) -> Form | None:
    if status.exam:
        return None
    if status.awaits_edge_case:
        return EDGE_CASE
    if status.state == "failing":
        return HYPOTHESIS if status.run and status.run.state == "failing" and not status.run.typo else None
    if status.asks_why:
        return POST_MORTEM
    return CHECK if status.state == "unchecked" and not (status.run and status.run.checks) else None
