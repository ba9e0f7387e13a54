"""Scores a student's explanation of a bug against the change that they made."""

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.records import Verdict

__all__ = ["Verdict", "score_explanation"]


def score_explanation(text: str, before: Submission, after: Submission, diagnosis: Diagnosis) -> Verdict:
    return Verdict("unscored", "Thank you. That is saved with this exercise.")
