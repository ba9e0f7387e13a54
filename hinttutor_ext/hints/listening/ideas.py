"""The ideas in `language/ideas.toml`: what students say is wrong, and which faults each describes."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

from hinttutor_ext.diagnosis.records import Detail
from hinttutor_ext.hints.catalog import patterns, template_of
from hinttutor_ext.hints.lexicon import Phrases, read_data


@dataclass(frozen=True)
class Idea:
    claims: Phrases = ()
    """These state it so plainly that the run can test it."""
    said: Phrases = ()
    """These state it too."""
    cues: Phrases = ()
    """These only come near it."""
    test: str | None = None
    """A key of `probes.TESTS`."""
    unless_before: Phrases = ()
    """Words after a claim that make it a narrower one, which the test would not answer."""
    patterns: tuple[str, ...] = ()
    details: tuple[Detail, ...] = ()
    edits: tuple[str, ...] = ()
    tokens: tuple[str, ...] = ()
    """With `+` for one that the change puts in, `-` for one that it takes out, and `~` for either."""
    swaps: tuple[str, ...] = ()
    """As `old>new`."""
    lapses: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    """Keys of `meanings.toml`."""
    runs: tuple[str, ...] = ()
    """How the failing run differs from the mended one."""
    near: tuple[str, ...] = ()
    """Signs, written in full, of faults that it neither describes nor misses."""
    unless: tuple[str, ...] = ()
    """Edits and runs that rule it out."""

    @property
    def is_a_cause(self) -> bool:
        return bool(self.signs)

    @cached_property
    def signs(self) -> frozenset[str]:
        """Each sign of a fault that this idea describes, as `Fault.signs` writes it."""
        kinds = {
            "pattern": self.patterns,
            "detail": self.details,
            "edit": self.edits,
            "token": self.tokens,
            "swap": self.swaps,
            "lapse": self.lapses,
            "error": self.errors,
            "run": self.runs,
        }
        return frozenset(f"{kind}:{name}" for kind, names in kinds.items() for name in names)


@dataclass(frozen=True)
class Direction:
    said: Phrases
    signs: tuple[str, ...]
    """Those of a fault that lies the other way."""
    unless_after: Phrases = ()
    """Words just before it that turn it round again."""


@dataclass(frozen=True)
class _File:
    classes: dict[str, str]
    umbrellas: Phrases
    kindred: Phrases
    wordings: dict[str, Phrases]
    directions: tuple[Direction, ...]
    ideas: dict[str, Idea]


@cache
def _file() -> _File:
    return read_data("language/ideas.toml", _File)


def directions() -> tuple[Direction, ...]:
    return _file().directions


def wordings_of(kind: str) -> Phrases:
    """The ways to say something that is no idea, such as the number of a line."""
    return _file().wordings[kind]


def umbrellas() -> frozenset[str]:
    """The patterns that cover several causes, as signs."""
    return frozenset(f"pattern:{name}" for name in _file().umbrellas)


def kindred_words() -> list[list[str]]:
    return [group.split() for group in _file().kindred]


@cache
def ideas() -> dict[str, Idea]:
    file = _file()

    def spelt_out(phrases: Phrases) -> Phrases:
        return tuple(phrase.format_map(file.classes) for phrase in phrases)

    found = {
        name: replace(
            idea, claims=spelt_out(idea.claims), said=spelt_out(idea.said), cues=spelt_out(idea.cues)
        )
        for name, idea in file.ideas.items()
    }
    # A pattern that has no idea yet is heard in the words of its template.
    unheard = set(patterns()).difference(*(idea.patterns for idea in found.values()))
    return found | {
        f"{name}_pattern": Idea(said=template_of(name).described_as, patterns=(name,))
        for name in sorted(unheard)
    }
