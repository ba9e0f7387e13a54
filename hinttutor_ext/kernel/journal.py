"""The cells that have run in this kernel, and which of them each name came from."""

import time
from collections import deque
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING

from IPython.core.getipython import get_ipython

from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.kernel.capture.outlines import outlines_after
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.statements import binds_of

if TYPE_CHECKING:
    from hinttutor_ext.kernel.capture.variables import Snapshot

MAX_CELLS = 1000
_SNAPSHOTS_KEPT = 50
_SNAPSHOT_BYTES_KEPT = 20_000_000


@dataclass(eq=False)
class RanCell(CodeCell):
    """One run of a cell."""

    ran_at: float = field(default_factory=time.time)
    first_seen: int = 0
    is_test: bool = False
    """It only tries out an answer that is in another cell."""
    failed_in: str = ""
    """The file name that IPython gave its code, if an error passed through that."""
    inputs: list[str] = field(default_factory=list)
    before: "Snapshot | None" = None
    """The variables that the run may have changed, as it found them."""
    outlines: dict[str, Sketch] = field(default_factory=dict)
    """The large tables that it names, as it left them."""


class Journal:
    """It is kept while watch mode is off too, since any cell may hold what a later one needs."""

    def __init__(self) -> None:
        self._cells: dict[str, RanCell] = {}
        self._clock = count()
        self.deleted: set[str] = set()
        """The ids of the cells that the front end has reported as deleted."""
        self.supplied: dict[str, str] = {}
        """The names whose values came from an exercise's setup, each with that setup."""
        self.in_editor: list[CodeCell] = []
        """The notebook's cells as the latest run found them, where the lab extension tells."""
        self.notebook_file = ""
        """Where VS Code has said that the notebook is."""
        self._runs: deque[RanCell] = deque(maxlen=MAX_CELLS)
        self._outlined: set[str] = set()

    @property
    def cells(self) -> list[RanCell]:
        """In the order of their latest runs."""
        return list(self._cells.values())

    @property
    def runs(self) -> list[RanCell]:
        """Every run in its turn, also of cells that have since been run again, edited or deleted."""
        return list(self._runs)

    def add(self, cell: RanCell) -> None:
        """Replace the cell's earlier run. Without an id, a cell is known only by its text."""
        earlier = self._cells.pop(cell.id or cell.text, None)
        cell.first_seen = earlier.first_seen if earlier else next(self._clock)
        self._cells[cell.id or cell.text] = cell
        self.deleted.discard(cell.id)
        self._runs.append(cell)
        if earlier:
            earlier.before = None
        self.supplied = {name: setup for name, setup in self.supplied.items() if not _binds(cell, name)}
        self._drop_old_snapshots()
        # A cell from before the tutor was loaded has no times, and what it left is no longer known.
        if cell.seconds and (shell := get_ipython()):
            cell.outlines = outlines_after(cell.text, shell.user_global_ns, self._outlined)
            self._outlined.update(name for name, one in cell.outlines.items() if one.is_data)
        if len(self._cells) > MAX_CELLS:
            del self._cells[next(iter(self._cells))]

    def delete(self, ids: list[str]) -> None:
        self.deleted.update(ids)
        for deleted in ids:
            if cell := self._cells.pop(deleted, None):
                cell.before = None

    def source_of(
        self, name: str, *, other_than: RanCell | None = None, in_tests: bool = False
    ) -> RanCell | None:
        """The last cell that meant to bind or change the name, whether or not it got that far."""
        cells = (cell for cell in reversed(self._cells.values()) if cell is not other_than)
        return next((cell for cell in cells if (in_tests or not cell.is_test) and cell.binding(name)), None)

    def is_left_over(self, name: str) -> bool:
        """Whether a cell bound the name before it was edited, and no cell binds it now."""
        was_bound = any(_binds(run, name) for run in self._runs if (run.id or run.text) in self._cells)
        return was_bound and not any(_binds(cell, name) for cell in self._cells.values())

    def arrival_of(self, name: str) -> int:
        """Names first arrive in the notebook's order, however often their cells are edited later."""
        cells = (cell for cell in self._cells.values() if not cell.is_test and cell.binding(name))
        return min((cell.first_seen for cell in cells), default=-1)

    def _drop_old_snapshots(self) -> None:
        size = 0
        for age, cell in enumerate(self.cells[: -_SNAPSHOTS_KEPT - 2 : -1]):
            size += len(cell.before.copied) if cell.before else 0
            if age == _SNAPSHOTS_KEPT or (age and size > _SNAPSHOT_BYTES_KEPT):
                cell.before = None


def _binds(cell: CodeCell, name: str) -> bool:
    return name in binds_of(cell.binding(name))
