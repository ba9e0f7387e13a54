"""Names the exercise of a cell that has no name. It reads text, since the code may not parse."""

import re
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import count, pairwise

from hinttutor_ext.diagnosis.changes import tokens

_DEFINITION = re.compile(r"^(?:async\s+)?(?:def|class)\s+(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^(\w+)\s*=(?!=)", re.MULTILINE)
_ALIKE = 0.5
_NEARLY_THE_SAME = 0.8


def name_exercise(source: str, known: Mapping[str, str]) -> str:
    """`known` maps each unnamed exercise of the notebook to its cell as last run."""
    work, checks = _split(source)
    checked = [word for check in checks for word in check]
    if defined := _DEFINITION.findall(source):
        return _by_definition(defined, checked, known)
    if name := _most_alike(work, checks, known):
        return name
    assigned = _ASSIGNMENT.findall(source)
    if not assigned and (name := next((word for word in checked if word in known), None)):
        return name
    stem = next((word for word in checked if word in assigned), "cell")
    numbered = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in numbered if name not in known)


def _by_definition(defined: list[str], checked: list[str], known: Mapping[str, str]) -> str:
    """The definition that the checks are about, so that adding a helper changes nothing."""
    candidates = [word for word in checked if word in defined]
    if not candidates:  # The name may be misspelt in the definition: that is the bug, not another exercise.
        called = [word for word, following in pairwise(checked) if following == "(" and word.isidentifier()]
        candidates = get_close_matches(defined[-1], called, 1, _NEARLY_THE_SAME) or defined[::-1]
    return next((name for name in candidates if name in known), candidates[0])


def _most_alike(work: list[str], checks: list[tuple[str, ...]], known: Mapping[str, str]) -> str | None:
    scores = {}
    for name, source in known.items():
        known_work, known_checks = _split(source)
        likeness = _likeness(work, known_work)
        shares_a_check = not set(checks).isdisjoint(known_checks)
        is_checked_otherwise = bool(checks and known_checks)
        if shares_a_check or likeness >= (_NEARLY_THE_SAME if is_checked_otherwise else _ALIKE):
            scores[name] = shares_a_check + likeness
    return max(scores, key=scores.__getitem__, default=None)


def _split(source: str) -> tuple[list[str], list[tuple[str, ...]]]:
    """The tokens of the student's work, and those of each check."""
    work, checks = [], []
    for line in source.split("\n"):
        if line.lstrip().startswith(("assert ", "assert(", ">>>")):
            checks.append(tuple(tokens(line)))
        else:
            work += tokens(line)
    return work, checks


def _likeness(one: list[str], other: list[str]) -> float:
    """The share of neighbouring tokens that both have: unlike a diff, this takes linear time."""
    first, second = (Counter(pairwise(["", *words, ""])) for words in (one, other))
    return 2 * (first & second).total() / (first.total() + second.total())
