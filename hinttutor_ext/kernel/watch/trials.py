"""A test cell as the checks that the worker runs, and how the kernel's own run of it went."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.claims import is_hashed
from hinttutor_ext.exercises.graders.scripts import are_independent
from hinttutor_ext.exercises.outcome import CheckResult
from hinttutor_ext.exercises.readings import LineFinder, Reading
from hinttutor_ext.exercises.running import code_of
from hinttutor_ext.exercises.shown import shorten
from hinttutor_ext.kernel.watch import signs
from hinttutor_ext.kernel.watch.journal import Entry
from hinttutor_ext.notebook.statements import (
    Statement,
    needs_of,
    statements_of,
    supplying,
    text_of,
)


@dataclass(frozen=True)
class Trial:
    checks: tuple[Check, ...]
    """All but those that compare a hash: a fix that had to meet one would be a search for the answer."""
    results: Callable[[LineFinder], tuple[CheckResult, ...]]
    failed_code: str = ""
    """The check that failed, with the lines that lead up to it. Empty if all passed."""
    failed_part: str = ""
    """The end of `failed_code`, from the check before it on."""
    calls: frozenset[str] = frozenset()
    """What its asserts tried."""
    question: str = ""
    """Otter's name for it."""
    is_call: bool = False
    """It asserts nothing, and can fail only by raising."""

    @property
    def needs(self) -> set[str]:
        return needs_of_checks(self.checks)

    def led_by(self, lead: list[Statement]) -> "Trial":
        """Each chain of checks starts afresh, so each needs the lead."""
        checks: list[Check] = []
        for check in self.checks:
            if lead and not check.continues:
                checks.append(Check(text_of(lead)))
            checks.append(replace(check, continues=True) if lead else check)
        failed_code = self.failed_code and text_of(lead) + self.failed_code
        return replace(self, checks=tuple(checks), failed_code=failed_code)


def needs_of_checks(checks: Iterable[Check]) -> set[str]:
    return needs_of(statement for check in checks for statement in statements_of(code_of(check)))


def trial_of(cell: Entry, readings: list[Reading], error: BaseException | None) -> Trial:
    parts = _parts(cell)
    passed = [part for part in parts if cell.has_finished(part[-1])]
    failed = parts[len(passed)] if error and len(passed) < len(parts) else []
    continues = not are_independent(cell.source)
    open_parts = [_without_hashes(part, cell) for part in parts]

    def results(find_line: LineFinder) -> tuple[CheckResult, ...]:
        passes = tuple(CheckResult(shorten(text_of(part).strip()), passed=True) for part in passed)
        if not failed:
            return passes
        whole = Reading(text_of(failed).strip(), failure=error)
        return *passes, next((r for r in readings if r.failure is error), whole).result(find_line)

    return Trial(
        tuple(
            Check(text_of(part), continues=continues and n > 0)
            for n, part in enumerate(filter(None, open_parts))
        ),
        results,
        _with_its_supply(failed, cell),
        text_of(failed),
        frozenset(shorten(reading.call) for reading in readings),
        is_call=not cell.checks,
    )


def _parts(cell: Entry) -> list[list[Statement]]:
    """Each check with the statements since the one before. Small checks tell the search more than one."""
    parts: list[list[Statement]] = [[]]
    for statement in cell.statements:
        if statement.needs - {"print"} or statement.binds or not signs.is_display(statement):
            parts[-1].append(statement)
        if statement in cell.checks:
            parts.append([])
    return list(filter(None, parts))


def _without_hashes(part: list[Statement], cell: Entry) -> list[Statement]:
    is_secret = part[-1] in cell.checks and is_hashed(_with_its_supply(part[-1:], cell))
    return part[:-1] if is_secret else part


def _with_its_supply(part: list[Statement], cell: Entry) -> str:
    earlier = [s for s in cell.work if part and s.lines.start < part[0].lines.start]
    return text_of([*supplying(needs_of(part), earlier), *part])
