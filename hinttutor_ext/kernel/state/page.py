"""The notebook's code cells from top to bottom, each with its latest run."""

from dataclasses import dataclass
from typing import Literal

from hinttutor_ext.kernel.answers.saved_notebook import SavedNotebook
from hinttutor_ext.kernel.journal import Journal, RanCell
from hinttutor_ext.notebook.cells import CodeCell, is_followed
from hinttutor_ext.notebook.statements import Statement, binds_of
from hinttutor_ext.notebook.text import tokens

_ALIKE = 0.6


@dataclass(eq=False)
class PageCell(CodeCell):
    run: RanCell | None = None

    def as_run(self, statement: Statement) -> Statement | None:
        """The same statement in its latest run. None if that had no such statement."""
        return same_in(self.run, statement) if self.run else None

    def has_run(self, statement: Statement) -> bool:
        ran = self.as_run(statement)
        return bool(self.run and ran and self.run.has_finished(ran))


@dataclass(frozen=True)
class Page:
    above: list[PageCell]
    """Those before the cell that has just run."""
    below: list[PageCell]
    source: Literal["editor", "saved", "runs"]
    """Where the cells are known only from `runs`, they stand in the order in which each first ran."""


def read_page(journal: Journal, saved: SavedNotebook, current: RanCell) -> Page:
    """The editor's cells; or else the saved ones, with all that the kernel has seen of them since."""
    shown = journal.in_editor or [cell for cell in saved.cells.values() if cell.id not in journal.deleted]
    cells = [PageCell(cell.text, cell.id) for cell in shown if is_followed(cell.text)]
    unplaced = _match(cells, journal.cells[::-1])
    known_until = float("inf") if journal.in_editor else saved.saved_at if cells else 0
    for index, cell in enumerate(cells):
        if cell.run and (cell.run.ran_at > known_until or cell.run is current):
            cells[index] = PageCell(cell.run.text, cell.id, run=cell.run)
    for run in sorted(unplaced, key=lambda run: run.first_seen):
        if run is current or (run.ran_at > known_until and (run.id or not shown)):
            earlier = (
                n for n, cell in enumerate(cells, 1) if cell.run and cell.run.first_seen < run.first_seen
            )
            # The latest cell may stand anywhere, so no cell of a saved copy is said to be below it.
            cells.insert(
                len(cells) if run is current else max(earlier, default=0), PageCell(run.text, run.id, run=run)
            )
    if not shown:
        cells.sort(key=lambda cell: cell.run.first_seen if cell.run else 0)
    here = next((n for n, cell in enumerate(cells) if cell.run is current), len(cells))
    return Page(
        cells[:here], cells[here + 1 :], "editor" if journal.in_editor else "saved" if shown else "runs"
    )


def same_in(cell: CodeCell, statement: Statement) -> Statement | None:
    """The cell's statement that has the same code, whatever its comments and spacing."""
    return next((own for own in cell.statements if own.code == statement.code), None)


def _match(cells: list[PageCell], runs: list[RanCell]) -> list[RanCell]:
    """Give each cell its run: by id, by text, or else by likeness or what it defines. Returns the others."""
    free = dict.fromkeys(runs)
    for is_same in (_has_same_id, _has_same_text, _is_alike, _defines_the_same):
        for cell in (cell for cell in cells if cell.run is None):
            cell.run = next((run for run in free if is_same(cell, run)), None)
            if cell.run:
                del free[cell.run]
    return list(free)


def _has_same_id(cell: CodeCell, run: CodeCell) -> bool:
    return "" != cell.id == run.id


def _has_same_text(cell: CodeCell, run: CodeCell) -> bool:
    return cell.text.strip() == run.text.strip()


def _is_alike(cell: CodeCell, run: CodeCell) -> bool:
    if cell.id and run.id:
        return False
    one, other = set(tokens(cell.text)), set(tokens(run.text))
    return len(one & other) > _ALIKE * len(one | other)


def _defines_the_same(cell: CodeCell, run: CodeCell) -> bool:
    one, other = (binds_of(s for s in each.statements if s.is_definition) for each in (cell, run))
    return not (cell.id and run.id) and not one.isdisjoint(other)
