"""Takes a student's answer to what a hint has asked: which reading they meant, a value, or the edge case."""

from dataclasses import replace
from string import ascii_lowercase

from hinttutor_ext.hints.edge_case import respond_to_edge_case
from hinttutor_ext.hints.hypothesis import respond_to_hypothesis
from hinttutor_ext.hints.questions.asking import respond_to_answer
from hinttutor_ext.hints.records import EDGE_CASE_LEVEL, HintRequest
from hinttutor_ext.tutor.events import Answered
from hinttutor_ext.tutor.records import GivenHint

_NOTHING_TO_ADD = "Thank you. The run neither bears that out nor rules it out."


def answer_to(given: GivenHint, request: HintRequest, now: float) -> Answered | None:
    """The event for the text in `request.hypothesis`. None if it answers nothing that is open."""
    text, hint = request.hypothesis, given.hint
    request = replace(request, level=hint.level)  # An answer climbs nothing.
    by_letter = dict(zip(ascii_lowercase, given.open_readings, strict=False))
    if meant := text if text in given.open_readings else by_letter.get(text.lower().strip("(). ")):
        verdict = respond_to_hypothesis(replace(request, hypothesis=meant)).text or _NOTHING_TO_ADD
        return Answered(at=now, hint=hint.id, text=meant, reply=verdict, about="theory")
    if given.open_question and (reply := respond_to_answer(request, given.open_question)):
        return Answered(at=now, hint=hint.id, text=text, reply=reply, about="question")
    if hint.level == EDGE_CASE_LEVEL:
        return Answered(at=now, hint=hint.id, text=text, reply=respond_to_edge_case(request))
    return None
