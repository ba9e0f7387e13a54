"""The template files: all that there is to say about each pattern."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from hinttutor_ext.diagnosis.records import SURE, Diagnosis
from hinttutor_ext.hints.lexicon import Phrases, read_data

FALLBACK = "unclassified"
TOLD_OUTRIGHT = ("syntax_error", "not_started", "stale_state", "printed_form")
"""These are no bug of a run, so there is nothing for the student or a model to find."""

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

Wordings = tuple[str, ...]


@dataclass(frozen=True)
class LevelWordings:
    region: Wordings = ()
    line: Wordings = ()
    kind: Wordings = ()
    edge_case: Wordings = ()

    def at(self, level: int) -> Wordings:
        return (self.region, self.line, self.kind, self.edge_case)[level - 1]


@dataclass(frozen=True)
class Template:
    title: str
    lesson: str
    hints: LevelWordings
    names: Phrases = ()
    """What the class of bug is called. Only hints from level 3 may say these."""
    described_as: Phrases = ()
    """How a student who has understood the bug would put it."""
    concepts: Phrases = ()
    """What its hints take for granted. They are passed over where a course has not taught it yet."""
    stands_alone: bool = False
    """The shared hints, which are about a failing run, do not suit it."""
    is_for_data: bool = False
    """Only work with tables and arrays can have it."""


@dataclass(frozen=True)
class SharedWordings:
    hints: LevelWordings
    replies: dict[str, Wordings]


@cache
def patterns() -> tuple[str, ...]:
    names = (file.name for file in files(__package__).joinpath("templates").iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


@cache
def template_of(pattern: str | None) -> Template:
    return read_data(f"templates/{pattern if pattern in patterns() else FALLBACK}.toml", Template)


@cache
def shared() -> SharedWordings:
    return read_data("shared.toml", SharedWordings)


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


def title_of(pattern: str) -> str:
    """What dashboards call the pattern. One from another version's store goes by its own name."""
    return template_of(pattern).title if pattern in patterns() else pattern.replace("_", " ")


def lesson_of(pattern: str) -> str:
    return template_of(pattern).lesson
