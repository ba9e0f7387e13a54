"""Frees the large data of a finished run. Its verdicts are kept, and their errors lead to every variable."""

import copy
import gc
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from traceback import walk_tb

from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.running import Namespace
from hinttutor_ext.exercises.sketches import is_data, size_of

LARGE_BYTES = 5_000_000
"""Once a value this large has been seen, nothing that outlasts a run may keep it alive."""
_ITEMS_SEARCHED = 20


class Leftovers:
    def __init__(self, namespace: Namespace, verdicts: list[Verdict]) -> None:
        self._namespace = namespace
        self._readings = [reading for verdict in verdicts for reading in verdict.readings]
        failures = *(verdict.crash for verdict in verdicts), *(one.failure for one in self._readings)
        self._errors = [error for failure in failures for error in _with_causes(failure)]
        self._frames = [frame for error in self._errors for frame, _ in walk_tb(error.__traceback__)]

    @property
    def largest(self) -> int:
        """The bytes of the largest table or array in the student's variables, or in what a check compared."""
        scopes = self._namespace, *(f.f_locals for f in self._frames if f.f_globals is self._namespace)
        compared = (value for reading in self._readings for value in (reading.got, reading.expected))
        return max(map(data_in, chain(compared, *(scope.values() for scope in scopes))), default=0)

    def free(self) -> None:
        """An error still tells its lines afterwards, and a check how its values looked and differed."""
        for reading in self._readings:
            if max(data_in(reading.got), data_in(reading.expected)) > LARGE_BYTES:
                reading.freeze()
            reading.got, reading.expected = detached(reading.got), detached(reading.expected)
        for error in self._errors:
            if isinstance(error, AttributeError):
                error.obj = None
        for frame in self._frames:
            with suppress(RuntimeError):  # It is the tutor's own, and still running.
                frame.clear()
                _ = frame.f_locals  # This empties the copy that an earlier look at them made.
        self._namespace.clear()
        gc.collect()


def data_in(value: object) -> int:
    """The bytes of a table or an array, or of those that a list, tuple or dict begins with."""
    if type(value) not in (list, tuple, dict):
        return 0 if type(value).__module__ == "builtins" else size_of(value)
    items = value.values() if type(value) is dict else value
    inner = islice(items, _ITEMS_SEARCHED)  # type: ignore[call-overload]
    return sum(size_of(item) for item in inner if type(item).__module__ != "builtins")


def detached(value: object) -> object:
    """A few rows may be a view that keeps a whole table alive, which a copy of them does not."""
    with suppress(Exception):  # A library that only looks like a known one.
        return copy.deepcopy(value) if is_data(value) else value
    return value


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
