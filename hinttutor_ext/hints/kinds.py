"""Decides whether the kind of a bug is known well enough for the hints to go by it."""

from hinttutor_ext.diagnosis.records import SURE, Diagnosis
from hinttutor_ext.hints.catalog import TOLD_OUTRIGHT

_SEEN_IN_THE_CHECKS = ("wrong_approach", "empty_input", "base_case")
_OF_EDITS_THAT_FIT_ANYWHERE = frozenset(
    ("missing_step", "extra_step", "initial_value", "off_by_one", "index_vs_element", "wrong_condition")
).union(f"wrong_{part}" for part in ("function", "index", "name", "operator", "value"))
_ERRORS_THAT_SHOW = {
    "wrong_name": ("NameError", "AttributeError"),
    "missing_step": ("NotFittedError",),
    "initial_value": ("UnboundLocalError",),
    "off_by_one": ("IndexError",),
    "wrong_index": ("IndexError",),
}


def told_pattern(diagnosis: Diagnosis) -> str | None:
    """The pattern that the hints go by. None where it would be wrong about as often as right.

    That is so of a guess, and of an unproven edit of a sort that could meet a check by luck on any line.
    """
    if diagnosis.status in ("not_started", "syntax_error"):
        return diagnosis.status
    pattern, error = diagnosis.pattern, diagnosis.outcome.first_error
    if diagnosis.basis in SURE or pattern in TOLD_OUTRIGHT:
        return pattern
    if diagnosis.basis == "guess":
        return pattern if pattern in _SEEN_IN_THE_CHECKS and diagnosis.outcome.checks else None
    is_in_the_error = error is not None and error.kind in _ERRORS_THAT_SHOW.get(pattern or "", ())
    may_be_luck = diagnosis.fix is not None and pattern in _OF_EDITS_THAT_FIT_ANYWHERE
    return None if may_be_luck and not is_in_the_error else pattern
