"""Groups sentences by the terms that they share, the rarer terms counting for more."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import hypot, log, sqrt

from hinttutor_ext.hub.insights.terms import TOPIC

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
    """Takes how often each sentence was said. In each cluster, the most typical sentence comes first."""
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
