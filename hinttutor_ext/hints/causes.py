"""Puts into words the causes that a student is told outright: a syntax error, or stale state."""

from hinttutor_ext.diagnosis.records import Diagnosis


def explain_cause(diagnosis: Diagnosis) -> str:
    """The cause in a sentence or two. Empty for any other kind of bug."""
    return diagnosis.explanation or ""
