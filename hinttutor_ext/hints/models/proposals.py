"""From a model's replacement for one line to the programs that are worth a run."""

from textwrap import dedent, indent

from hinttutor_ext.diagnosis.changes import tokens
from hinttutor_ext.exercises.outcome import Outcome

_EVERYDAY_VALUES = {"", " ", "0", "1", "2"}


def programs_to_try(code: str, number: int, replacement: str, outcome: Outcome) -> list[str]:
    """The edit at the old line's indentation, and at the model's own, which may be the whole fix."""
    lines = code.split("\n")
    old = lines[number - 1]
    if not replacement.strip() or _copies_the_checks(old, replacement, outcome):
        return []
    margin = old[: len(old) - len(old.lstrip())]
    versions = dict.fromkeys((indent(dedent(replacement), margin).rstrip(), replacement.rstrip()))
    return ["\n".join([*lines[: number - 1], new, *lines[number:]]) for new in versions if new != old]


def _copies_the_checks(old: str, new: str, outcome: Outcome) -> bool:
    """A table of answers, or an input with its answer, passes the checks and mends nothing."""
    checked = _literals("\n".join(f"{check.call} {check.expected}" for check in outcome.checks))
    return len((_literals(new) - _literals(old) - _EVERYDAY_VALUES) & checked) > 1


def _literals(code: str) -> set[str]:
    return {token.strip("'\"") for token in tokens(code) if token[0] in "'\"0123456789"}
