"""How near a wrong value comes to the right one. The search climbs this where no new check passes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.readings import UNSET, Reading, Stopped

_COMPARED_ITEMS = 60
_COLLECTIONS = (list, tuple, str, set, frozenset)


def score(verdict: Verdict) -> float:
    """1 for a pass. A crash scores least, and a little more the further it got."""
    if verdict.passed:
        return 1.0
    exception = verdict.exception
    if isinstance(exception, Stopped | RecursionError | MemoryError):
        return 0.0
    if exception is not None:
        return 0.01 + 0.04 * verdict.steps / (verdict.steps + 30)
    return sum(map(_score_reading, verdict.readings)) / len(verdict.readings)


def _score_reading(reading: Reading) -> float:
    if reading.passed:
        return 1.0
    return reading.others_passed + (1 - reading.others_passed) * _score_value(reading)


def _score_value(reading: Reading) -> float:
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
    if isinstance(got, int | float) and isinstance(expected, int | float):
        distance = abs(float(got) - float(expected))
        return 0.3 + 0.3 / (1 + distance) if distance >= 0 else 0.0  # NaN is no distance.
    if isinstance(got, dict) and isinstance(expected, dict):
        return 0.3 + 0.7 * _overlap(_items(got.items()), _items(expected.items()))
    if isinstance(got, _COLLECTIONS) and isinstance(expected, _COLLECTIONS):
        return 0.2 * (type(got) is type(expected)) + 0.8 * _likeness(_items(got), _items(expected))
    return 0.3 * (type(got) is type(expected)) + 0.6 * (str(got) == str(expected))


def _items(collection: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(repr, islice(collection, _COMPARED_ITEMS)))


@lru_cache(maxsize=1024)  # Most candidates give a value that another has given before.
def _likeness(got: tuple[str, ...], expected: tuple[str, ...]) -> float:
    longer = max(len(got), len(expected), 1)
    in_place = sum(one == other for one, other in zip(got, expected, strict=False)) / longer
    neighbours = _overlap(
        [min(p) + max(p) for p in pairwise(got)], [min(p) + max(p) for p in pairwise(expected)]
    )
    same_length = min(len(got), len(expected)) / longer
    return 0.4 * _overlap(got, expected) + 0.25 * in_place + 0.2 * neighbours + 0.15 * same_length


def _overlap(got: Sequence[str], expected: Sequence[str]) -> float:
    return (Counter(got) & Counter(expected)).total() / max(len(got), len(expected), 1)
