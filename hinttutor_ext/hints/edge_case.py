"""Replies to the student's answer to a level 4 hint."""

from hinttutor_ext.hints.records import HintRequest


def respond_to_edge_case(request: HintRequest) -> str:
    return "Now follow your code by hand on that case. Where does it part from what you described?"
