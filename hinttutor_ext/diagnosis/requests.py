"""What the jobs of a diagnosis are given."""

from dataclasses import dataclass

from hinttutor_ext.exercises.submission import Submission


@dataclass(frozen=True)
class SearchRequest:
    submission: Submission
    share: float = 1.0
    """Of the search's usual budget."""
    seconds: float | None = None
    """Of processor time, after which the search returns the best that it has."""


@dataclass(frozen=True)
class Proposal:
    submission: Submission
    program: str
