"""Finds the answer that a check is about, among the data and the tools that it also uses."""

import ast
import builtins
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import takewhile
from types import ModuleType
from typing import Any

from hinttutor_ext.exercises.claims import is_hashed
from hinttutor_ext.exercises.files.spec import names_asked_by
from hinttutor_ext.exercises.sketches import is_data
from hinttutor_ext.exercises.starter import is_blank
from hinttutor_ext.kernel.answers import signs
from hinttutor_ext.kernel.answers.saved_notebook import SavedNotebook
from hinttutor_ext.kernel.answers.test_cells import TestCell
from hinttutor_ext.kernel.faults import StandsBack
from hinttutor_ext.kernel.journal import Journal, RanCell
from hinttutor_ext.kernel.state.page import Page, PageCell, read_page
from hinttutor_ext.notebook.intentions import worked_on_in_vain
from hinttutor_ext.notebook.slices import supplying
from hinttutor_ext.notebook.statements import Statement, binds_of, needs_of, statements_of, text_of

_MISSPELT = 0.8
_SECRET = "this answer is hashed or has no working, so a hint could only give it away"
_FROM_OUTSIDE = re.compile(
    r"\b(read_\w+|load\w*|open|fit|input|urlopen|connect|sample|shuffle|now|today)\(|\b(random|requests|time)\."
)
"""Code whose result another run might not get again."""


@dataclass(frozen=True)
class Subject:
    name: str
    """As the check calls it."""
    cell: RanCell
    defined_as: str = ""
    """As the student does. Empty where the cell is taken whole."""


class Roles:
    """The names of the notebook, as seen from the cell that has just run."""

    def __init__(
        self,
        journal: Journal,
        namespace: dict[str, Any],
        current: RanCell,
        saved: SavedNotebook,
        tested: Mapping[str, bool],
    ) -> None:
        """`tested` has the names that test cells have been about, and whether each has passed."""
        self.journal, self.namespace, self.current, self.saved = journal, namespace, current, saved
        self._tested, self.trusted = tested, {name for name, has_passed in tested.items() if has_passed}

    @cached_property
    def page(self) -> Page:
        return read_page(self.journal, self.saved, self.current)

    def source_of(self, name: str) -> RanCell | None:
        return self.journal.source_of(name, other_than=self.current)

    def maker_of(self, name: str) -> PageCell | None:
        """The nearest cell above the current one that has a statement to set the name."""
        return next(
            (cell for cell in reversed(self.page.above) if name in binds_of(cell.binding(name))), None
        )

    def is_defined_above(self, name: str) -> bool:
        """Whether a cell above the current one has a `def` or a `class` for the name, run or not."""
        maker = self.maker_of(name)
        return maker is not None and maker.binding(name)[-1].is_definition

    def answer_cell_of(self, name: str) -> RanCell | None:
        """The cell that last set the name, if that can be the student's work."""
        cell = self.source_of(name)
        return cell if cell and self.may_be_own(name, cell) else None

    def may_be_own(self, name: str, cell: RanCell) -> bool:
        """Whether what the cell gives the name can be the student's work: not an import, a tool or locked."""
        if self.is_module(name) or self.saved.is_given(cell):
            return False
        return not any(last.is_import or signs.is_tool(name, last) for last in cell.binding(name)[-1:])

    def variable_of(self, cell: RanCell) -> str:
        """What a watched cell with no function or check is known by: a tested name, or its last."""
        own = (statement for statement in cell.work if not statement.is_import)
        names = [name for statement in own for name in sorted(statement.binds & statement.results)]
        is_plain = not (cell.header or cell.checks or any(statement.is_definition for statement in cell.work))
        return [*names, *filter(self._tested.__contains__, names)][-1] if is_plain and names else ""

    def is_data(self, name: str, cell: RanCell | None) -> bool:
        """Whether a variable is written out or loaded, and not worked out from anything in the notebook."""
        if cell is None or callable(self.namespace.get(name)):
            return False
        statements = cell.binding(name)
        inputs = {need for statement in statements for need in statement.needs}
        own = (need for need in inputs if cell.binding(need) or self.source_of(need))
        is_derived = any(not self.is_module(need) for need in own)
        return not is_derived or bool(_FROM_OUTSIDE.search(text_of(statements)))

    def subject_among(self, names: Iterable[str]) -> str | None:
        """What a check is about. An answer comes after the helpers and the answers that it builds on."""
        candidates = [name for name in sorted(names) if self.answer_cell_of(name)]
        if any(callable(self.namespace.get(name)) for name in candidates):
            candidates = [name for name in candidates if not self.is_data(name, self.source_of(name))]
        return max(candidates, key=self._place_of, default=None)

    def lead_of(self, needed: set[str]) -> list[Statement]:
        """Tools, and what earlier test cells left for this one: they must run again for each fix tried."""
        found: list[Statement] = []
        pending, seen = sorted(needed), set(needed)
        while pending:
            new = [statement for statement in self._scaffold_of(pending.pop()) if statement not in found]
            found[:0] = new
            pending += sorted(needs_of(new) - seen)
            seen.update(pending)
        return found

    def holds_its_own_answer(self) -> bool:
        """Whether the current cell's checks are about code in that same cell."""
        cell = self.current
        if self.saved.is_given(cell) or is_hashed(cell.source):
            return False
        running = [statement for statement in cell.statements if not statement.is_definition]
        used = {name for statement in running for name in statement.needs} - binds_of(cell.work)
        outside = {name for name in used if self.answer_cell_of(name) or self.is_undefined(name)}
        functions = {name for name in outside if self.is_undefined(name) or self._is_function(name)}
        claims = [claim.subject for statement in running for claim in signs.claims_of(statement)]
        is_about_outside = bool(functions) or any(_names(claim) & outside for claim in claims)
        for claim in claims:
            for name in _names(claim) & binds_of(cell.work):
                last = cell.binding(name)[-1]
                if last.is_definition:
                    if not signs.is_tool(name, last) and not _names(claim) & functions:
                        return True
                elif not last.is_import and (not is_about_outside or signs.calculates(last)):
                    return True
        return not outside and any(s.is_definition and s.binds & needs_of(running) for s in cell.work)

    def is_module(self, name: str) -> bool:
        return isinstance(self.namespace.get(name), ModuleType)

    def is_undefined(self, name: str) -> bool:
        return name not in self.namespace and not hasattr(builtins, name)

    def misspelling_of(self, name: str) -> str | None:
        """`q2_total` is no slip for `q1_total`, and neither is a name that other checks are about."""
        bound = {one for cell in self.journal.cells if not cell.is_test for one in binds_of(cell.done)}
        free = (
            one for one in bound.difference(self._tested) if re.sub(r"\d", "", one) != re.sub(r"\d", "", name)
        )
        alike = get_close_matches(name, sorted(free), cutoff=_MISSPELT)
        return next((one for one in alike if self.answer_cell_of(one)), None)

    def _is_function(self, name: str) -> bool:
        """A variable that holds a method, for want of its brackets, is none."""
        value = self.namespace.get(name)
        return callable(value) and not hasattr(value, "__self__")

    def _place_of(self, name: str) -> tuple[int, int]:
        cell = self.source_of(name)
        return self.journal.arrival_of(name), cell.binding(name)[-1].lines.start if cell else 0

    def _scaffold_of(self, name: str) -> list[Statement]:
        cell = self.journal.source_of(name, other_than=self.current, in_tests=True)
        if cell is None or not (own := [s for s in cell.binding(name) if cell.has_finished(s)]):
            return []
        if cell.is_test and not (callable(self.namespace.get(name)) and self.source_of(name)):
            return supplying([name], cell.done)
        return own[-1:] if signs.is_tool(name, own[-1]) else []


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def find_subject(roles: Roles, test: TestCell) -> Subject | None:
    """The answer that a test cell is about. Raises StandsBack, and only for a failure."""
    in_failure = needs_of(statements_of(test.failed_code))
    if missing := sorted(filter(roles.is_undefined, in_failure)):
        return _find_missing(roles, test, missing)
    asked = names_asked_by(test.checks) | in_failure
    name = roles.subject_among(asked)
    if (meant := _meant_to_change(roles, asked, name)) and not is_hashed(test.failed_code):
        return meant
    if not name or not (cell := roles.source_of(name)):
        return None
    if test.failed_code and not is_blank(text_of(cell.binding(name))):
        if not cell.has_finished(cell.binding(name)[-1]):
            return _unfinished(roles, test, name, cell)
        answers = [(one, own) for one in in_failure if (own := roles.answer_cell_of(one))]
        is_bare = all(
            signs.is_bare(statement) and not is_data(roles.namespace.get(one))
            for one, own in answers
            for statement in own.binding(one)
        )
        is_its_input = callable(roles.namespace.get(name)) and any(
            {name, one} <= statement.needs for statement in roles.current.statements for one, _ in answers
        )
        if is_hashed(test.failed_code):
            raise StandsBack(_SECRET)
        if answers and is_bare and not is_its_input:
            if handler := _last_to_handle(roles, answers[0][0]):
                return Subject(name, handler)
            raise StandsBack(_SECRET)
    return Subject(name, cell, name)


def _last_to_handle(roles: Roles, name: str) -> RanCell | None:
    """The student's cell that last used a list, set or dict, and so may have changed it, or been meant to."""
    if not isinstance(roles.namespace.get(name), list | set | dict):
        return None
    names, last = {name}, None
    for cell in roles.journal.cells:
        if cell.is_test or cell is roles.current or roles.saved.is_given(cell):
            continue
        for statement in (s for s in cell.done if s.needs & names and not s.is_display):
            names |= statement.binds if statement.is_definition else set()
            last = cell
    return last


def _meant_to_change(roles: Roles, asked: set[str], subject: str | None) -> Subject | None:
    """The cell that worked on a table and left it as it was given, or as it passed an earlier test."""
    tables = [name for name in sorted(asked) if is_data(roles.namespace.get(name))]
    for name in [one for one in tables if one == subject and one in roles.trusted] if subject else tables:
        source = roles.source_of(name)
        since = takewhile(lambda cell: cell is not source, reversed(roles.journal.cells))  # noqa: B023
        own = [c for c in since if not (c.is_test or c is roles.current or roles.saved.is_given(c))]
        in_vain = [c for c in own if any(name in worked_on_in_vain(s) for s in c.done)]
        readers = [
            c for c in own if not subject and any(name in s.needs and not s.is_display for s in c.done)
        ]
        if cells := in_vain or readers:
            return Subject(name, cells[0])
    return None


def _find_missing(roles: Roles, test: TestCell, missing: list[str]) -> Subject:
    for name in missing:
        if (cell := roles.source_of(name)) and not cell.has_finished(cell.binding(name)[-1]):
            return _unfinished(roles, test, name, cell)
        if not roles.maker_of(name) and (alike := roles.misspelling_of(name)):
            return Subject(name, roles.source_of(alike) or roles.current, alike)
    name, above = missing[0], roles.page.above
    if (maker := roles.maker_of(name)) and not is_hashed(test.failed_code):
        return _stand_in(roles, name, maker.id)
    answers = (
        e for e in reversed(roles.journal.cells) if not e.is_test and (e.stopped_at or binds_of(e.work))
    )
    if len(missing) == 1 and (cell := next(answers, None)) and cell.stopped_at and is_blank(cell.source):
        return Subject(name, cell)
    is_unanswered = any(is_blank(cell.source) and not cell.run for cell in above[-1:])
    if test.question or is_hashed(test.failed_code) or is_unanswered:
        raise StandsBack(f"nothing has defined `{name}` yet. Run the cell that should")
    return _stand_in(roles, name, "")


def _unfinished(roles: Roles, test: TestCell, name: str, cell: RanCell) -> Subject:
    """The failed cell has its own help, which a symptom further down must not replace."""
    if not cell.stopped_at or roles.current.checks or test.question:
        raise StandsBack(f"the cell that defines `{name}` failed when it last ran. Mend that one first")
    return _stand_in(roles, "", roles.current.id)


def _stand_in(roles: Roles, name: str, cell_id: str) -> Subject:
    """Where the kernel has no answer to look at, the test's own code stands in its place."""
    return Subject(name, replace(roles.current, id=cell_id, is_test=False))
