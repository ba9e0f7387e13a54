"""Measures how much a sentence resembles the examples of each idea, by the telling words that they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain, pairwise
from math import hypot, log

from hinttutor_ext.hints.listening.ideas import examples, kindred_words
from hinttutor_ext.hints.listening.sentence import plain_prose
from hinttutor_ext.hints.prose import stem

Vector = dict[str, float]

_FILLERS = frozenset("the a an i my it that this be to of so and they them do just".split())  # noqa: SIM905
_WEIGHT_OF_A_PAIR = 0.6
_UNKNOWN = 2.0
"""What a word that no example has weighs, so that a sentence full of them resembles nothing much."""


def resemblances(words: Iterable[str]) -> dict[str, float]:
    """For each idea, from 0 to 1: the mean of the cosines to all its examples together and to the nearest."""
    sentence = _vector(Counter(_grams(words)))

    def cosine(other: Vector) -> float:
        return sum([sentence[gram] * other[gram] for gram in sentence.keys() & other.keys()])

    return {name: (cosine(whole) + max(map(cosine, each))) / 2 for name, (whole, each) in _vectors().items()}


def rarity_of(words: Iterable[str]) -> float:
    """How much the words tell, each by how few ideas have it."""
    return sum(_rarity().get(word, _UNKNOWN) for word in set(map(stem, words)) - _FILLERS)


def _grams(words: Iterable[str]) -> set[str]:
    stems = [word for word in map(stem, words) if word not in _FILLERS]
    senses = [_senses().get(word, [word]) for word in stems]
    pairs = (f"{one} {other}" for first, second in pairwise(senses) for one in first for other in second)
    return {*stems, *chain(*senses), *pairs}


@cache
def _senses() -> dict[str, list[str]]:
    """For a stem, the groups of kindred words that it is in."""
    senses = defaultdict(list)
    for group in kindred_words():
        for word in set(map(stem, group)):
            senses[word].append(f"~{group[0]}")
    return dict(senses)


def _vector(counts: Mapping[str, int]) -> Vector:
    rarity = _rarity()
    weights = {gram: rarity.get(gram, _UNKNOWN) * (1 + log(count)) for gram, count in counts.items()}
    length = hypot(*weights.values())
    return {gram: weight / length for gram, weight in weights.items()}


@cache
def _grams_of_examples() -> dict[str, list[set[str]]]:
    return {name: [_grams(plain_prose(text).words) for text in texts] for name, texts in examples().items()}


@cache
def _rarity() -> Vector:
    """A word or a pair of words tells the more, the fewer ideas have it."""
    by_idea = _grams_of_examples().values()
    ideas_with = Counter(gram for each in by_idea for gram in set().union(*each))
    return {
        gram: log((len(by_idea) + 1) / (count + 0.5)) * (_WEIGHT_OF_A_PAIR if " " in gram else 1)
        for gram, count in ideas_with.items()
    }


@cache
def _vectors() -> dict[str, tuple[Vector, list[Vector]]]:
    return {
        name: (_vector(Counter(g for grams in each for g in grams)), [_vector(Counter(g)) for g in each])
        for name, each in _grams_of_examples().items()
    }
