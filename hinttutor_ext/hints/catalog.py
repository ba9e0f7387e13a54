"""The template files: all that there is to say about each pattern."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from hinttutor_ext.hints.lexicon import Phrases, read_data

FALLBACK = "unclassified"
TOLD_OUTRIGHT = ("syntax_error", "not_started", "stale_state", "printed_form")
"""These are no bug of a run, so there is nothing for the student or a model to find."""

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


def title_of(pattern: str) -> str:
    """What dashboards call the pattern. One from another version's store goes by its own name."""
    return template_of(pattern).title if pattern in patterns() else pattern.replace("_", " ")


def lesson_of(pattern: str) -> str:
    return template_of(pattern).lesson
