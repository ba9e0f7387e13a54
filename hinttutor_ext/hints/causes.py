"""Puts into words the causes that a student is told outright: a syntax error, or stale state."""

from functools import cache

from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.hints.lexicon import read_data


def explain_cause(diagnosis: Diagnosis) -> str:
    """The cause in a sentence or two. Empty for any other kind of bug.

    It is also empty for a cause that has no wording or lacks a value, as one from another version may.
    """
    cause = diagnosis.cause
    try:
        return cause_wordings()[cause.key].format_map(cause.values) if cause else ""
    except KeyError:
        return ""


@cache
def cause_wordings() -> dict[str, str]:
    return read_data("causes.toml", dict[str, str])
