"""The seam between a front end and a tutor, whether that runs in this process or on a server."""

from typing import Protocol

from hinttutor_ext.exercises.identity import AnswerCell, Assignment, Exercise
from hinttutor_ext.tutor.events import Answered, Explained, Hinted, Rated, Skipped, Stated, Withdrawn
from hinttutor_ext.tutor.records import ExerciseStatus, WeakSpot, Work
from hinttutor_ext.tutor.refusals import Refusal


class Tutor(Protocol):
    """One student's tutor. Any thread may call it, and any method may raise `Unavailable`.

    A method that returns an event has stored it.
    """

    def identify(self, cell: AnswerCell) -> Assignment:
        """Find the exercise that a cell belongs to, with its visible checks and settings."""

    def awaited(self, course: str) -> tuple[str, ...]:
        """The cell ids and names of the exercises for which even a run with no asserts would be news."""

    def submit(self, exercise: Exercise, work: Work) -> ExerciseStatus:
        """Record a run. For a failure, start the search and return without waiting for it."""

    def status(self, exercise: Exercise, *, wait: bool = False) -> ExerciseStatus:
        """With `wait`, first let a running search end if it could restart the ladder, or settle a doubt."""

    def hint(self, exercise: Exercise, hypothesis: str) -> Hinted | Refusal:
        """Waits for a running search. An empty hypothesis stands for the one that came too early."""

    def answer(self, exercise: Exercise, text: str) -> Answered | Refusal:
        """Take the student's answer to what the latest hint asks. It is free, and climbs nothing."""

    def rate(self, exercise: Exercise, *, helpful: bool) -> Rated | Refusal:
        """Rate the latest hint."""

    def explain(self, exercise: Exercise, text: str) -> Explained | Refusal:
        """Score a post-mortem, or the answer to its follow-up question."""

    def skip(self, exercise: Exercise) -> Skipped | Refusal:
        """Take back the student's doubt of a run, or else pass over the post-mortem."""

    def state_check(self, exercise: Exercise, text: str) -> Stated | Refusal:
        """Make a check of a text such as `double(2) should give 4`."""

    def withdraw_check(self, exercise: Exercise, call: str) -> Withdrawn | Refusal:
        """Take back the check that was stated for a call."""

    def ask_ta(self, exercise: Exercise, note: str) -> ExerciseStatus:
        """Hand the exercise, with its code, hypotheses and hints, to the TAs. The note may be empty."""

    def weak_spots(self) -> tuple[WeakSpot, ...]:
        """Over all the student's exercises, the most frequent first."""

    def close(self) -> None:
        """Stop any search, and free what the tutor holds."""
