"""Decides which earlier cells the worker runs again, and searches. Any other name goes to it as a value."""

import builtins
from collections.abc import Container

from hinttutor_ext.exercises.sketches import is_data
from hinttutor_ext.kernel.answers import signs
from hinttutor_ext.kernel.answers.repeating import comes_from_outside, is_left_to_chance
from hinttutor_ext.kernel.answers.roles import Roles
from hinttutor_ext.kernel.journal import RanCell
from hinttutor_ext.notebook.slices import supplying
from hinttutor_ext.notebook.statements import ANY_NAME, Statement, binds_of, needs_of


class Replays:
    """Work on variables is replayed from its files and imports on. A function gets its data as values."""

    def __init__(self, roles: Roles, history: list[RanCell], main: RanCell, name: str) -> None:
        self._roles, self._history, self._main = roles, history, main
        self._is_script = main.is_script(name)
        self._is_checked = bool(name or roles.current.checks or roles.current.name)
        self._data_cells: set[RanCell | None] = set()
        self._repeatable: dict[tuple[str, RanCell], bool] = {}

    def is_replayed(self, name: str, cell: RanCell, user: RanCell | None, kept: Container[RanCell]) -> bool:
        """Whether the cell is taken in for a name that `user` reads. Some are `kept` already."""
        roles = self._roles
        if cell is self._main:
            return True
        if roles.saved.is_given(cell) or not (name in roles.namespace or self._needs_no_value(name)):
            return False
        if self._is_script or user in self._data_cells or is_data(roles.namespace.get(name)):
            is_replayed = self._is_part_of_the_work(name, cell, user)
            self._data_cells.update([cell] * is_replayed)
            return is_replayed
        if name not in roles.namespace or not roles.may_be_own(name, cell):
            return False
        if cell in kept or not cell.is_script(name):
            return True
        if cell.is_slow(cell.work) or hasattr(builtins, name) or self._is_earlier_version(cell):
            return False
        is_given = name in roles.trusted or roles.is_data(name, cell)
        return not (is_given and self._has_value(name, cell, user))

    def _is_part_of_the_work(self, name: str, cell: RanCell, user: RanCell | None) -> bool:
        last = cell.binding(name)[-1:]
        if any(signs.is_tool(name, statement) for statement in last):
            return False
        if any(statement.is_import or statement.is_definition for statement in last):
            return True
        if self._is_earlier_version(cell):
            return False
        if name in self._roles.trusted and self._has_value(name, cell, user):
            return False
        return self._is_repeatable(name, cell)

    def _is_repeatable(self, name: str, cell: RanCell) -> bool:
        """Whether the cell's work on the name would soon give the same again, from what can be had."""
        if (name, cell) not in self._repeatable:
            statements, earlier = supplying([name], cell.done), self._history[: self._history.index(cell)]
            code = "".join(other.text for other in (*earlier, cell))
            self._repeatable[name, cell] = not (
                cell.is_slow(statements)
                or comes_from_outside(statements, self._roles.namespace)
                or (self._is_checked and is_left_to_chance(statements, code))
            ) and all(self._can_be_had(need, cell, earlier) for need in _needs(statements, name))
        return self._repeatable[name, cell]

    def _can_be_had(self, name: str, user: RanCell, earlier: list[RanCell]) -> bool:
        cell = next((cell for cell in reversed(earlier) if cell.binding(name)), None)
        if cell is None or any(statement.is_import for statement in cell.binding(name)):
            return True
        if self._has_value(name, cell, user) or self._roles.is_module(name):
            return True
        return not self._roles.saved.is_given(cell) and self._is_repeatable(name, cell)

    def _has_value(self, name: str, cell: RanCell, user: RanCell | None) -> bool:
        """Whether the kernel still has the value that the cell gave the name, as `user` found it."""
        is_remembered = user is None or (user.before is not None and name in user.before.names)
        return is_remembered or self._roles.journal.source_of(name) is cell

    def _needs_no_value(self, name: str) -> bool:
        """Any other name that the kernel lacks was lost to `%reset`, and a replay would bring it back."""
        deleting = (s for cell in self._history if "del " in cell.text for s in cell.binding(name))
        return name == ANY_NAME or any(statement.text.startswith("del ") for statement in deleting)

    def _is_earlier_version(self, cell: RanCell) -> bool:
        """Where cells have no ids, the journal still holds each text that a `%%tutor` cell has had."""
        are_tutored = cell.header is not None and self._main.header is not None
        return are_tutored and not cell.id and bool(binds_of(cell.work) & binds_of(self._main.work))


def _needs(statements: list[Statement], name: str) -> set[str]:
    """A cell that changes the name only through another starts from its earlier value all the same."""
    return needs_of(statements) if statements else {name}
