"""Keeps the state after the start of a program, so that candidates that share it need not run it again."""

import copy
import inspect
import random
import sys
from typing import Any, NamedTuple

from hinttutor_ext.diagnosis.library import libraries
from hinttutor_ext.exercises.running import Namespace
from hinttutor_ext.exercises.sketches import size_of

_MAX_BYTES = 32_000_000

Start = tuple[str, ...]
"""The texts of a program's first blocks."""


class _Checkpoint(NamedTuple):
    variables: Namespace
    printed: str
    chance: tuple[Any, Any]


class Checkpoints:
    """A copy is not the thing itself: a view of an array becomes an array. So they serve only to screen."""

    def __init__(self) -> None:
        self.namespace: Namespace = {}
        """Every run that uses a checkpoint has this one, since the student's functions hold on to it."""
        self._kept: dict[Start, _Checkpoint | None] = {}
        self._room = _MAX_BYTES

    def keep(self, start: Start, printed: str) -> None:
        if start in self._kept:
            return
        self._kept[start], size = None, sum(map(size_of, self.namespace.values()))
        is_all_in_variables = not any(library.holds_state() for library in libraries())
        if size <= self._room and is_all_in_variables and (variables := _copied(self.namespace)):
            numpy_random = sys.modules.get("numpy.random")
            chance = random.getstate(), numpy_random and numpy_random.get_state()
            self._kept[start] = _Checkpoint(variables, printed, chance)
            self._room -= size

    def restore(self, start: Start) -> tuple[int, str]:
        """Go to the latest checkpoint within these blocks. Returns how many it covers, and their output."""
        for count in range(len(start), 0, -1):
            if (kept := self._kept.get(start[:count])) and (variables := _copied(kept.variables)):
                self.namespace.update(variables)
                random.setstate(kept.chance[0])
                if kept.chance[1]:
                    sys.modules["numpy.random"].set_state(kept.chance[1])
                return count, kept.printed
        return 0, ""


def _copied(namespace: Namespace) -> Namespace | None:
    """Two names for one object stay so. What a library defines, as a `*` import brings in, is shared."""
    own = {name: value for name, value in namespace.items() if not name.startswith("__") and name != "input"}
    shared = {id(value): value for value in own.values() if inspect.ismodule(value) or callable(value)}
    try:
        return copy.deepcopy(own, shared)
    except Exception:  # An open file, a generator or the like.
        return None
