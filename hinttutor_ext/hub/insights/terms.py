"""What a hypothesis is about: the stems of its telling words, and the kinds of bug that it describes."""

from functools import lru_cache

from hinttutor_ext.hints.catalog import patterns, template_of
from hinttutor_ext.hints.lexicon import english
from hinttutor_ext.hints.prose import Prose, stem

TOPIC = "#"
"""Marks a term that is a kind of bug, so that "stops early" and "skips the last" have one in common."""
MAX_CHARACTERS_READ = 400

_TELLING = frozenset(["after", "before", "first", "inside", "last", "none", "outside"])
"""Function words elsewhere, but what a theory about code often turns on."""
_SAID_OF_ANY_BUG = frozenset(
    map(stem, ["believe", "bug", "code", "guess", "problem", "probably", "seem", "think", "trouble", "wrong"])
)


@lru_cache(maxsize=4096)
def terms_of(text: str) -> tuple[str, ...]:
    prose = Prose(text[:MAX_CHARACTERS_READ])
    filler = english().function_words - _TELLING
    stems = {stem(word) for word in prose.words if word not in filler}
    topics = {TOPIC + name for name in patterns() if prose.mentions_any(template_of(name).described_as)}
    return tuple(sorted(stems - _SAID_OF_ANY_BUG | topics))
