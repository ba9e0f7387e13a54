"""Tells the student's answer from the data and the tools that a check also uses."""

import ast
import builtins
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from types import ModuleType

from hinttutor_ext.exercises.claims import is_hashed
from hinttutor_ext.kernel.watch import signs
from hinttutor_ext.kernel.watch.given import is_given
from hinttutor_ext.kernel.watch.journal import Entry, Journal
from hinttutor_ext.notebook.statements import Statement, binds_of, needs_of, supplying, text_of

_MISSPELT = 0.8


class Roles:
    """The names of the notebook, as seen from the cell that has just run."""

    def __init__(self, journal: Journal, namespace: Mapping[str, object], current: Entry) -> None:
        self.journal, self.namespace, self.current = journal, namespace, current

    def source_of(self, name: str) -> Entry | None:
        return self.journal.source_of(name, other_than=self.current)

    def answer_cell_of(self, name: str) -> Entry | None:
        """None for what cannot be the student's: an import, a tool, or a name from a locked cell."""
        entry = self.source_of(name)
        if entry is None or isinstance(self.namespace.get(name), ModuleType) or is_given(entry.text):
            return None
        last = entry.binding(name)[-1]
        return None if signs.is_import(last) or signs.is_tool(name, last) else entry

    def is_data(self, name: str) -> bool:
        """A variable that is written out or loaded, and not worked out from anything in the notebook."""
        entry = self.source_of(name)
        if entry is None or callable(self.namespace.get(name)):
            return False
        statements = entry.binding(name)
        inputs = {need for statement in statements for need in statement.needs}
        own = (need for need in inputs if entry.binding(need) or self.source_of(need))
        is_derived = any(not isinstance(self.namespace.get(need), ModuleType) for need in own)
        return not is_derived or bool(re.search(r"\b(read_\w+|load\w*|open|fit)\(", text_of(statements)))

    def subject_among(self, names: Iterable[str]) -> str | None:
        """What a check is about. An answer comes after the helpers and the answers that it builds on."""
        candidates = [name for name in sorted(names) if self.answer_cell_of(name)]
        if any(callable(self.namespace.get(name)) for name in candidates):
            candidates = [name for name in candidates if not self.is_data(name)]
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
        if is_given(cell.text) or is_hashed(cell.source):
            return False
        running = [statement for statement in cell.statements if not signs.is_definition(statement)]
        used = {name for statement in running for name in statement.needs} - binds_of(cell.work)
        outside = {name for name in used if self.answer_cell_of(name) or self.is_undefined(name)}
        functions = {name for name in outside if callable(self.namespace.get(name, len))}
        claims = [claim.subject for statement in running for claim in signs.claims_of(statement)]
        is_about_outside = bool(functions) or any(_names(claim) & outside for claim in claims)
        for claim in claims:
            for name in _names(claim) & binds_of(cell.work):
                last = cell.binding(name)[-1]
                if signs.is_definition(last):
                    if not signs.is_tool(name, last) and not _names(claim) & functions:
                        return True
                elif not signs.is_import(last) and (not is_about_outside or signs.calculates(last)):
                    return True
        return not outside and any(signs.is_definition(s) and s.binds & needs_of(running) for s in cell.work)

    def is_undefined(self, name: str) -> bool:
        return name not in self.namespace and not hasattr(builtins, name)

    def misspelling_of(self, name: str, taken: Iterable[str]) -> str | None:
        """`q2_total` is no slip for `q1_total`, and neither is a name that other checks have `taken`."""
        bound = {one for entry in self.journal.entries if not entry.is_test for one in binds_of(entry.done)}
        free = (one for one in bound.difference(taken) if re.sub(r"\d", "", one) != re.sub(r"\d", "", name))
        alike = get_close_matches(name, sorted(free), cutoff=_MISSPELT)
        return next((one for one in alike if self.answer_cell_of(one)), None)

    def _place_of(self, name: str) -> tuple[int, int]:
        entry = self.source_of(name)
        return self.journal.arrival_of(name), entry.binding(name)[-1].lines.start if entry else 0

    def _scaffold_of(self, name: str) -> list[Statement]:
        entry = self.journal.source_of(name, other_than=self.current, in_tests=True)
        if entry is None or not (own := [s for s in entry.binding(name) if entry.has_finished(s)]):
            return []
        if entry.is_test and not (callable(self.namespace.get(name)) and self.source_of(name)):
            return supplying([name], entry.done)
        return own[-1:] if signs.is_tool(name, own[-1]) else []


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
