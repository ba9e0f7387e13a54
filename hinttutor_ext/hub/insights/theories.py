"""What students believe about their bugs: their hypotheses on one exercise, grouped, and without names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import hypot, log, sqrt
from statistics import mode
from typing import Literal

from hinttutor_ext.hints.catalog import patterns, template_of
from hinttutor_ext.hints.lexicon import english
from hinttutor_ext.hints.prose import Prose, stem
from hinttutor_ext.hub.insights.records import Belief, CohortWork, ExerciseLabel

MOST_QUOTES = 3
MAX_QUOTE_CHARACTERS = 240

Rightness = Literal["wrong", "unjudged", "right"]
_ORDER: tuple[Rightness, ...] = ("wrong", "unjudged", "right")
_NAME = re.compile(r"\w+(?:[-.@+]\w+)*")

TOPIC = "#"
"""Marks a term that is a kind of bug, so that "stops early" and "skips the last" have one in common."""
MAX_CHARACTERS_READ = 400

_TELLING = frozenset(["after", "before", "first", "inside", "last", "none", "outside"])
"""Function words elsewhere, but what a theory about code often turns on."""
_SAID_OF_ANY_BUG = frozenset(
    map(stem, ["believe", "bug", "code", "guess", "problem", "probably", "seem", "think", "trouble", "wrong"])
)

ALIKE = 0.35
"""The least cosine between a sentence and the centre of its cluster."""
TOPIC_WEIGHT = 0.7
"""A sentence often matches several kinds of bug at once."""
FEW = 50
"""Among fewer sentences, a term that many of them share is no sign that it says little."""
LONE_WEIGHT = 0.5
"""For a term that only one sentence has: it links nothing, and would drown those that do."""

Terms = tuple[str, ...]
Vector = dict[str, float]


@dataclass(frozen=True)
class Theory:
    verdict: Rightness
    students: int
    quotes: tuple[str, ...]
    """The most typical first."""


def most_puzzling(work: CohortWork[list[Belief]], minimum: int) -> list[ExerciseLabel]:
    """Exercises with hypotheses from enough students, those with the most wrong ones first."""
    wrong = {
        subject: sum(belief.warmth == "cold" for beliefs in by_student.values() for belief in beliefs)
        for subject, by_student in work.items()
        if sum(map(bool, by_student.values())) >= minimum
    }
    return sorted(wrong, key=lambda subject: -wrong[subject])


def theories_of(beliefs: Mapping[str, list[Belief]], names: Collection[str], minimum: int) -> list[Theory]:
    """Group beliefs into theories, the wrong first. They have no total to give away what is withheld."""
    said: defaultdict[Terms, list[tuple[str, Belief]]] = defaultdict(list)
    for student, held in beliefs.items():
        for belief in held:
            said[belief.terms].append((student, belief))
    folded_names = {name.casefold() for name in names}
    theories = []
    for members in _clusters(said):
        students = {student for terms in members for student, _ in said[terms]}
        if len(students) >= minimum:
            verdict = _verdict([belief for terms in members for _, belief in said[terms]])
            # Sorted, since the order of the rows is that of the students' names.
            texts = (sorted(belief.text for _, belief in said[terms]) for terms in members[:MOST_QUOTES])
            quotes = tuple(_quote(mode(alike), folded_names) for alike in texts)
            theories.append(Theory(verdict, len(students), quotes))
    return sorted(theories, key=lambda theory: (_ORDER.index(theory.verdict), -theory.students))


def _clusters(said: Mapping[Terms, list[tuple[str, Belief]]]) -> Iterator[list[Terms]]:
    """Cluster right and wrong theories apart: about the same loop, they share most of their words."""
    sides: defaultdict[bool, dict[Terms, int]] = defaultdict(dict)
    for terms, sayings in said.items():
        sides[_verdict([belief for _, belief in sayings]) == "right"][terms] = len(sayings)
    for side in sorted(sides):
        yield from cluster(sides[side])


def _verdict(beliefs: list[Belief]) -> Rightness:
    """Judge a theory by the majority, since it can be right for one student's bug and wrong for another's."""
    warmths = Counter(belief.warmth for belief in beliefs)
    wrong, right = warmths["cold"], warmths["warm"]
    return "wrong" if wrong > right else "right" if right > max(wrong, warmths["partly"]) else "unjudged"


def _quote(text: str, names: Collection[str]) -> str:
    def unless_a_name(word: re.Match[str]) -> str:
        return "[name]" if word[0].casefold() in names or "@" in word[0] else word[0]

    text = _NAME.sub(unless_a_name, " ".join(text.split()))
    return text if len(text) <= MAX_QUOTE_CHARACTERS else f"{text[:MAX_QUOTE_CHARACTERS]}\u2026"


@lru_cache(maxsize=4096)
def terms_of(text: str) -> Terms:
    """Find what a hypothesis is about: the stems of its telling words, and the kinds of bug it describes."""
    prose = Prose(text[:MAX_CHARACTERS_READ])
    filler = english().function_words - _TELLING
    stems = {stem(word) for word in prose.words if word not in filler}
    topics = {TOPIC + name for name in patterns() if prose.mentions_any(template_of(name).described_as)}
    return tuple(sorted(stems - _SAID_OF_ANY_BUG | topics))


class _Centres:
    """The sum of each cluster's vectors, kept by term, so that a sentence meets only clusters like it."""

    def __init__(self) -> None:
        self._by_term: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._squares: defaultdict[int, float] = defaultdict(float)

    def likeness(self, vector: Vector) -> dict[int, float]:
        products: defaultdict[int, float] = defaultdict(float)
        for term, weight in vector.items():
            for cluster, held in self._by_term[term].items():
                products[cluster] += weight * held
        return {cluster: product / sqrt(self._squares[cluster]) for cluster, product in products.items()}

    def add(self, vector: Vector, times: int, cluster: int) -> None:
        for term, weight in vector.items():
            before = self._by_term[term][cluster]
            self._by_term[term][cluster] = after = before + weight * times
            self._squares[cluster] += after**2 - before**2


def cluster(sentences: Mapping[Terms, int]) -> list[list[Terms]]:
    """Group counted sentences by the terms that they share, rarer ones weighing more. The typical first."""
    vectors, centres = _vectors(sentences), _Centres()
    clusters: list[list[Terms]] = []
    for terms in sorted(vectors, key=lambda terms: (-sentences[terms], len(terms), terms)):
        likeness = centres.likeness(vectors[terms])
        nearest = max(likeness, key=likeness.__getitem__, default=None)
        if nearest is None or likeness[nearest] < ALIKE:
            nearest = len(clusters)
            clusters.append([])
        clusters[nearest].append(terms)
        centres.add(vectors[terms], sentences[terms], nearest)
    return [_typical_first(members, vectors, sentences) for members in clusters]


def _vectors(sentences: Mapping[Terms, int]) -> dict[Terms, Vector]:
    uses = Counter(term for terms in sentences for term in terms)
    weights = {
        term: log(1 + max(len(sentences), FEW) / count)
        * (TOPIC_WEIGHT if term.startswith(TOPIC) else 1)
        * (LONE_WEIGHT if count == 1 else 1)
        for term, count in uses.items()
    }
    lengths = {terms: hypot(*(weights[term] for term in terms)) for terms in sentences if terms}
    return {terms: {term: weights[term] / length for term in terms} for terms, length in lengths.items()}


def _typical_first(
    members: list[Terms], vectors: dict[Terms, Vector], times: Mapping[Terms, int]
) -> list[Terms]:
    centre = _Centres()
    for terms in members:
        centre.add(vectors[terms], times[terms], 0)
    return sorted(members, key=lambda terms: -centre.likeness(vectors[terms])[0])
