"""Answers the student's theory of the bug."""

from dataclasses import dataclass

from hinttutor_ext.hints.records import HintRequest, Warmth


@dataclass(frozen=True)
class Response:
    warmth: Warmth | None = None
    text: str = ""


def respond_to_hypothesis(request: HintRequest) -> Response:
    return Response()
