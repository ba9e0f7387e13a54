"""A test cell as the checks that the worker runs, and how the kernel's own run of it went."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.claims import is_hashed
from hinttutor_ext.exercises.graders.scripts import are_independent
from hinttutor_ext.exercises.outcome import Outcome
from hinttutor_ext.exercises.readings import LineFinder
from hinttutor_ext.kernel.capture.cell_run import CellRun
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.slices import supplying
from hinttutor_ext.notebook.statements import Statement, needs_of, text_of


@dataclass(frozen=True)
class TestCell:
    __test__ = False

    checks: tuple[Check, ...]
    """All but those that compare a hash: a fix that had to meet one would be a search for the answer."""
    outcome: Callable[[LineFinder], Outcome]
    failed_code: str = ""
    """The check that failed, with the lines that lead up to it. Empty if all passed."""
    question: str = ""
    """Otter's name for it."""

    def led_by(self, lead: list[Statement]) -> "TestCell":
        """Put statements before each chain of checks, since each starts afresh."""
        checks: list[Check] = []
        for check in self.checks:
            if lead and not check.continues:
                checks.append(Check(text_of(lead), is_call=check.is_call))
            checks.append(replace(check, continues=True) if lead else check)
        failed_code = self.failed_code and text_of(lead) + self.failed_code
        return replace(self, checks=tuple(checks), failed_code=failed_code)


def read_test_cell(run: CellRun) -> TestCell:
    cell, parts = run.cell, _parts(run.cell)
    failed = next((part for part in parts if not cell.has_finished(part[-1])), [])
    continues = not are_independent(cell.source)
    open_parts = filter(None, (_without_hashes(part, cell) for part in parts))
    return TestCell(
        tuple(
            Check(text_of(part), continues=continues and n > 0, is_call=not cell.checks)
            for n, part in enumerate(open_parts)
        ),
        lambda find_line: run.outcome(find_line, parts),
        _with_its_supply(failed, cell),
    )


def _parts(cell: CodeCell) -> list[list[Statement]]:
    """Each check with the statements since the one before. Small checks tell the search more than one."""
    parts: list[list[Statement]] = [[]]
    for statement in cell.statements:
        if statement.needs - {"print"} or statement.binds or not statement.is_display:
            parts[-1].append(statement)
        if statement in cell.checks:
            parts.append([])
    return list(filter(None, parts))


def _without_hashes(part: list[Statement], cell: CodeCell) -> list[Statement]:
    is_secret = part[-1] in cell.checks and is_hashed(_with_its_supply(part[-1:], cell))
    return part[:-1] if is_secret else part


def _with_its_supply(part: list[Statement], cell: CodeCell) -> str:
    earlier = [s for s in cell.work if part and s.lines.start < part[0].lines.start]
    return text_of([*supplying(needs_of(part), earlier), *part])
