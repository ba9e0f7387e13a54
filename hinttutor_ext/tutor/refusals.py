"""The ways in which a tutor says no. Each is a value; only `Unavailable` is an exception."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from hinttutor_ext.exercises.files.mistakes import FileMistake

MAX_TEXT_CHARACTERS = 4000
"""For a hypothesis, a post-mortem, an answer or a stated check."""

Flaw = Literal["empty", "contentless", "repeated", "too_long"]


@dataclass(frozen=True)
class NeedsHypothesis:
    flaw: Flaw


@dataclass(frozen=True)
class KeepTrying:
    seconds_left: int


@dataclass(frozen=True)
class NotNow:
    """The request does not fit where the exercise stands."""

    reason: Literal[
        "not_started",
        "passing",
        "unchecked",
        "typo",
        "run_again",
        "no_question",
        "no_hint",
        "exam",
        "no_such_check",
    ]


@dataclass(frozen=True)
class Unreadable:
    """The text is not one that this request can use."""

    reason: Literal["empty", "too_long", "not_a_check", "not_an_answer"]


Refusal = NeedsHypothesis | KeepTrying | NotNow | Unreadable


class Unavailable(Exception):
    """The tutor cannot do its work just now. The message is one line that says why, and what to do."""


@contextmanager
def reading_files() -> Iterator[None]:
    """A mistake in a course's file makes the tutor unavailable."""
    try:
        yield
    except FileMistake as mistake:
        raise Unavailable(f"There is a mistake in {mistake}") from None


def refuse_text(text: str) -> Unreadable | None:
    if len(text) > MAX_TEXT_CHARACTERS:
        return Unreadable("too_long")
    return None if text.strip() else Unreadable("empty")
