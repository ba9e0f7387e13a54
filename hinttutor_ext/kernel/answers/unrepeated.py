"""What the kernel knows of steps that the worker does not repeat: those on large tables, and slow ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.kernel.journal import RanCell
from hinttutor_ext.notebook.slices import supplying
from hinttutor_ext.notebook.statements import Statement, needs_of

_MOST_STEPS = 8
_TOO_SLOW_SECONDS = 0.3
"""A diagnosis runs the code from the top about nine times."""


class TableStep(NamedTuple):
    """What one run of a cell made of the tables that it started from."""

    cell: RanCell
    statements: list[Statement]
    name: str
    before: dict[str, Sketch]
    after: Sketch


def table_steps(names: set[str], runs: Sequence[RanCell]) -> Iterator[TableStep]:
    """The steps that led to those of the variables that have been large tables, the latest first."""
    wanted, outlined, count = set(names), [run for run in runs if run.outlines], 0
    for position, run in reversed(list(enumerate(outlined))):
        known: dict[str, Sketch] = {}
        for name in sorted(wanted & run.outlines.keys()):
            if count == _MOST_STEPS or not any(map(run.has_finished, run.binding(name))):
                continue
            known = known or {
                n: one for earlier in outlined[:position] for n, one in earlier.outlines.items()
            }
            statements = [s for s in supplying([name], run.done) if _touches(s) & run.outlines.keys()]
            before = {n: known[n] for n in sorted(needs_of(statements)) if n in known and known[n].is_data}
            wanted = wanted - {name} | before.keys()
            if before and before != {name: run.outlines[name]}:
                count += 1
                yield TableStep(run, statements, name, before, run.outlines[name])


def slow_statements(cell: RanCell) -> Iterator[Statement]:
    """Those of its finished statements that took long, and whose results the rest of it left alone."""
    statements = cell.statements if sum(cell.seconds.values()) > _TOO_SLOW_SECONDS else []
    for position, statement in enumerate(statements):
        if statement in cell.done and _touches(statement) and not statement.is_import:
            lines = (n - cell.lines_dropped + 1 for n in statement.lines)
            later = (s for s in cell.statements[position + 1 :] if cell.stopped_at is None or _ran(s, cell))
            is_slow = sum(cell.seconds.get(line, 0) for line in lines) > _TOO_SLOW_SECONDS
            if is_slow and not any(_touches(s) & _touches(statement) for s in later):
                yield statement


def _ran(statement: Statement, cell: RanCell) -> bool:
    """Whether it finished, or may have changed something in place before it failed."""
    is_the_failed = cell.failed_line - 1 in statement.lines
    return cell.has_finished(statement) or (is_the_failed and bool(statement.changes))


def _touches(statement: Statement) -> frozenset[str]:
    return statement.binds | statement.changes
