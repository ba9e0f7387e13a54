"""Compares the statements that led to a failure with those that a run from the top would have run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from hinttutor_ext.exercises.submission import Certainty
from hinttutor_ext.kernel.answers.repeating import comes_from_outside, is_left_to_chance
from hinttutor_ext.kernel.answers.roles import Roles
from hinttutor_ext.kernel.state.page import PageCell, same_in
from hinttutor_ext.kernel.state.suspicion import Failure, Suspicion, has_failed_on
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.slices import Slice, supplying
from hinttutor_ext.notebook.statements import ANY_NAME, Statement

AnyCell = TypeVar("AnyCell", bound=CodeCell)


class Comparison:
    def __init__(self, roles: Roles, failure: Failure, own: list[Statement], asked: set[str]) -> None:
        """It follows the current cell's `own` statements, and the names `asked` by checks after it."""
        self._roles, self._failure, self._own, self._asked = roles, failure, own, asked
        self._above = [cell for cell in roles.page.above if not (cell.run and cell.run.is_test)]
        runs = [run for run in roles.journal.runs if not run.is_test and run is not roles.current]
        self._ran = _kept(self._slice(runs), runs)
        self._shown = _kept(self._slice(self._above), self._above)
        ran, shown = (Counter(s.code for _, s in pairs) for pairs in (self._ran, self._shown))
        self._surplus, self._lacking = ran - shown, shown - ran

    def suspicions(self) -> list[Suspicion]:
        """Each difference, the likeliest cause first."""
        found = [*self._not_run(), *self._run_late(), *self._run_too_often()]
        return sorted(found, key=lambda one: not (one.about and self._failure.is_about(one.about)))

    @cached_property
    def from_the_top(self) -> list[Statement]:
        """The page's slice, without what the worker cannot run again and has only as a value."""
        found = self._slice(self._above, is_cut=True)
        return [statement for _, statement in _kept(found, self._above)] + self._own

    def _slice(self, cells: Sequence[AnyCell], *, is_cut: bool = False) -> Slice[CodeCell]:
        current = self._roles.current
        found: Slice[CodeCell] = Slice(
            [*cells, current],
            lambda name, cell, _: not is_cut or self._is_repeatable(name, cell),
            with_attempts=True,
        )
        found.keep(current, self._own)
        found.require(self._asked)
        return found

    def _is_repeatable(self, name: str, cell: CodeCell) -> bool:
        statements = supplying([name], cell.done)
        if not isinstance(cell, PageCell) or all(s.is_definition or s.is_import for s in statements):
            return True
        code = "".join(other.text for other in self._above)
        return not (
            (cell.run and cell.run.is_slow(filter(None, map(cell.as_run, statements))))
            or comes_from_outside(statements, self._roles.namespace)
            or (self._failure.error is None and is_left_to_chance(statements, code))
        )

    def _certainty(self, *, is_telling: bool) -> Certainty:
        """Where a replay of the page cannot be had, a telling record has to do."""
        is_cut = is_telling and len(self.from_the_top) < len(self._shown) + len(self._own)
        return "likely" if is_cut else "possible"

    def _not_run(self) -> Iterator[Suspicion]:
        for cell, statement in reversed(self._shown):
            if statement.code in self._lacking and not cell.has_run(statement):
                name, is_telling = _written_by(statement), self._failure.lacks_work_of(statement)
                found = Suspicion.not_run(name, self._certainty(is_telling=is_telling), cell, statement)
                if found.reason == "cell_failed":  # A replay would only fail in that cell again.
                    is_tested = self._failure.error is None and name in self._asked
                    found = replace(
                        found, certainty="seen" if is_telling else "likely" if is_tested else "possible"
                    )
                yield found

    def _run_late(self) -> Iterator[Suspicion]:
        """Lines that ran after a cell further down that builds on them, or that replaces what they set."""
        order = {run: turn for turn, run in enumerate(self._roles.journal.runs)}
        used = {statement.code for _, statement in (*self._ran, *self._shown)}
        for lower, later in self._shown if self._lacking or self._is_reordered else ():
            if not (lower.run in order and lower.has_run(later)):
                continue
            is_lost, touched = (
                later.code in self._lacking,
                later.needs_at_once | (later.binds if lower.id else set()),
            )
            uppers = self._above[: self._above.index(lower)]
            for upper in (cell for cell in reversed(uppers) if order.get(cell.run, -1) > order[lower.run]):  # type: ignore[arg-type]
                for statement in (s for s in upper.work if s.code in used and not s.is_import):
                    names = (statement.binds | statement.changes) & touched
                    matters = is_lost or statement.code in self._lacking or names & statement.needs
                    if names and matters and upper.has_run(statement):
                        certainty = self._certainty(is_telling=is_lost and self._failure.error is not None)
                        yield Suspicion.at("ran_late", min(names), certainty, upper, statement)

    @property
    def _is_reordered(self) -> bool:
        ran, shown = ([statement.code for _, statement in pairs] for pairs in (self._ran, self._shown))
        return not self._surplus and ran != shown

    def _run_too_often(self) -> Iterator[Suspicion]:
        current, page = self._roles.current, self._roles.page
        due = {s.code: (cell, s) for cell, s in (*self._shown, *((current, s) for s in current.work))}
        surplus = {s.code: s for _, s in reversed(self._ran) if s.code in self._surplus and not s.is_import}
        for code, ran in surplus.items():
            name = _written_by(ran)
            if code in due:
                if (ran.binds | ran.changes) & ran.needs_at_once:
                    cell, statement = due[code]
                    is_at_fault = has_failed_on(current, statement) or self._failure.is_about(statement)
                    certainty = self._certainty(is_telling=cell is current and is_at_fault)
                    yield Suspicion.at("ran_twice", name, certainty, cell, statement)
            elif below := _find(ran, name, page.below):
                yield replace(Suspicion.at("changed_below", name, "possible", *below), about=None)
            elif above := _find(ran, name, page.above):
                if ran.binds | ran.changes and not ran.is_display:
                    yield replace(Suspicion.at("ran_early", name, "possible", *above), about=None)
            elif not same_in(current, ran):
                yield Suspicion("left_over", name, "possible")


def _find(ran: Statement, name: str, cells: list[PageCell]) -> tuple[PageCell, Statement] | None:
    """Where the page has a statement that ran, which writes that name."""
    return next(((cell, own) for cell in cells if name in cell.text and (own := same_in(cell, ran))), None)


def _kept(found: Slice[CodeCell], cells: Sequence[AnyCell]) -> list[tuple[AnyCell, Statement]]:
    return [
        (cell, s) for cell in cells if cell in found.kept for s in cell.statements if s in found.kept[cell]
    ]


def _written_by(statement: Statement) -> str:
    names = statement.binds | statement.changes
    return min(names & statement.needs or names or statement.needs or {ANY_NAME})
