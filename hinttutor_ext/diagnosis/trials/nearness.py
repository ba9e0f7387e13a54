"""How near a wrong value comes to the right one. The search climbs this where no new check passes."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import pairwise
from numbers import Real

from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.readings import UNSET, Reading

_COMPARED_ITEMS = 60


def score(verdict: Verdict) -> float:
    """1 for a pass. A crash scores least, and a little more the further it got."""
    if verdict.passed:
        return 1.0
    if verdict.was_stopped or isinstance(verdict.exception, RecursionError | MemoryError):
        return 0.0
    if verdict.exception is not None:
        return 0.01 + 0.04 * verdict.steps / (verdict.steps + 30)
    return sum(map(_score_reading, verdict.readings)) / len(verdict.readings)


def _score_reading(reading: Reading) -> float:
    if reading.passed:
        return 1.0
    if reading.got is None or reading.got is UNSET:
        return 0.1
    try:
        return 0.2 + 0.6 * nearness(reading.got, reading.expected)
    except Exception:  # The student's own classes decide how they compare.
        return 0.2


def nearness(got: object, expected: object) -> float:
    """From 0 for a different kind of thing to 1 for all but equal."""
    if hasattr(expected, "tolist") and hasattr(got, "tolist"):
        got, expected = got.tolist(), expected.tolist()
    if isinstance(got, bool) or isinstance(expected, bool):
        return 0.3 * (type(got) is type(expected))
    if isinstance(got, Real) and isinstance(expected, Real):
        distance = abs(float(got) - float(expected))
        return 0.3 + 0.3 / (1 + distance) if distance >= 0 else 0.0  # NaN is no distance.
    if isinstance(got, Mapping) and isinstance(expected, Mapping):
        return 0.3 + 0.7 * _overlap(list(map(repr, got.items())), list(map(repr, expected.items())))
    if isinstance(got, Sequence | Set) and isinstance(expected, Sequence | Set):
        return 0.2 * (type(got) is type(expected)) + 0.8 * _likeness(_items(got), _items(expected))
    return 0.3 * (type(got) is type(expected)) + 0.6 * (str(got) == str(expected))


def _items(collection: Sequence[object] | Set[object]) -> list[str]:
    return [repr(item) for item, _ in zip(collection, range(_COMPARED_ITEMS), strict=False)]


def _likeness(got: list[str], expected: list[str]) -> float:
    longer = max(len(got), len(expected), 1)
    in_place = sum(one == other for one, other in zip(got, expected, strict=False)) / longer
    neighbours = _overlap(
        [min(p) + max(p) for p in pairwise(got)], [min(p) + max(p) for p in pairwise(expected)]
    )
    same_length = min(len(got), len(expected)) / longer
    return 0.4 * _overlap(got, expected) + 0.25 * in_place + 0.2 * neighbours + 0.15 * same_length


def _overlap(got: list[str], expected: list[str]) -> float:
    return (Counter(got) & Counter(expected)).total() / max(len(got), len(expected), 1)
