"""Puts an answer together from the cells that it is spread over, so that the worker can run it again."""

from collections.abc import Iterable
from dataclasses import replace

from hinttutor_ext.exercises.submission import Cell, StaleName, Submission
from hinttutor_ext.kernel.capture.variables import Variables, merged
from hinttutor_ext.kernel.source.definitions import Definitions, files_of
from hinttutor_ext.kernel.source.needs import Needs
from hinttutor_ext.kernel.source.stale import not_run_again, shadowed_builtins
from hinttutor_ext.kernel.watch import signs
from hinttutor_ext.kernel.watch.journal import Entry
from hinttutor_ext.kernel.watch.roles import Roles
from hinttutor_ext.kernel.watch.subjects import Subject
from hinttutor_ext.notebook.statements import Statement, binds_of, needs_of, supplying
from hinttutor_ext.notebook.text import parse


class Program:
    """The answer's cell and those that it builds on, each with the lines that play no part left blank."""

    def __init__(self, roles: Roles, subject: Subject, needed: set[str], trusted: set[str]) -> None:
        """`trusted` variables have passed their checks."""
        self._roles, self._trusted = roles, trusted
        self._kept: dict[Entry, list[Statement]] = {}
        self._outside: set[str] = set()
        self._main, self._name = subject.cell, subject.defined_as or subject.name
        if not parse(self._main.source):
            self._kept[self._main] = self._main.statements
        else:
            self._keep(
                self._main, _behind(self._name, self._main) if subject.defined_as else self._main.statements
            )
        for name in sorted(needed):
            self._require(name)
        self._entries = self._in_order()
        self.code = Submission(tuple(map(self._cell, self._entries)))
        self._shifts = {
            file: self._shift(entry)
            for entry, statements in self._kept.items()
            for name in binds_of(filter(signs.is_definition, statements))
            for file in files_of(roles.namespace.get(name))
        }

    def add_own_files(self, files: Iterable[str]) -> None:
        self._shifts |= dict.fromkeys(files, self._shift(self._main))

    def find_line(self, file: str, line: int) -> int | None:
        return self._shifts[file] + line if file in self._shifts else None

    def with_surroundings(self, definitions: Definitions, also_needed: set[str]) -> Submission:
        """Adds the imports, variables and answers to `input()` that the worker needs."""
        namespace, kept = self._roles.namespace, [s for entry in self._entries for s in self._kept[entry]]
        names = self._outside | needs_of(kept) | (also_needed - binds_of(kept))
        imports = {name: lines for name in names if (lines := definitions.imports_of(name))}
        values = names - imports.keys() - {"get_ipython"}
        # Where several cells found a variable in different states, the earliest is where a run must start.
        runs = dict.fromkeys([self._roles.current, *reversed(self._entries)])
        snapshots = [entry.before for entry in runs]
        return replace(
            self.code,
            setup="\n".join(sorted(set().union(*imports.values()))),
            inputs=tuple(answer for entry in reversed(runs) for answer in entry.inputs),
            variables=merged([Variables(values, namespace).pickled(), *snapshots]),
            stale=self._stale(definitions, values, binds_of(kept)),
        )

    def _keep(self, entry: Entry, statements: list[Statement]) -> None:
        known = set(self._kept.get(entry, ()))
        new = set(statements) - known
        self._kept[entry] = [s for s in entry.statements if s in known or s in new]
        for name in sorted(needs_of(s for s in entry.statements if s in new)):
            self._require(name)

    def _require(self, name: str) -> None:
        if name in self._outside or any(name in binds_of(kept) for kept in self._kept.values()):
            return
        entry = self._roles.answer_cell_of(name)
        if entry and name in self._roles.namespace and self._is_open_to_doubt(name, entry):
            self._keep(entry, supplying([name], entry.done))
        else:
            self._outside.add(name)

    def _is_open_to_doubt(self, name: str, entry: Entry) -> bool:
        if name not in binds_of(entry.done):
            return False
        if entry in self._kept or signs.is_definition(entry.binding(name)[-1]):
            return True
        return not (entry.is_slow or name in self._trusted or self._roles.is_data(name))

    def _in_order(self) -> list[Entry]:
        """A cell comes after those that it needs, and the answer's is last unless another needs it."""
        ordered: list[Entry] = []

        def place(entry: Entry, waiting: tuple[Entry, ...]) -> None:
            if entry not in ordered and entry not in waiting:
                for other in self._kept:
                    if binds_of(self._kept[other]) & needs_of(self._kept[entry]):
                        place(other, (*waiting, entry))
                ordered.append(entry)

        for entry in reversed(self._kept):
            place(entry, ())
        return ordered

    def _cell(self, entry: Entry) -> Cell:
        kept, lines = self._kept[entry], entry.source.split("\n")
        if entry is self._roles.current:
            return Cell(entry.source)
        for statement in set(entry.statements).difference(kept):
            lines[statement.lines.start : statement.lines.stop] = [""] * len(statement.lines)
        named = (s.binds or s.changes for s in reversed(kept) if not signs.is_import(s))
        name = self._name if entry is self._main else min(next(filter(None, named), {""}))
        return Cell("\n".join(lines), f"the cell that defines `{name}`")

    def _shift(self, entry: Entry) -> int:
        return self.code.offset(self._entries.index(entry)) + entry.lines_dropped

    def _stale(self, definitions: Definitions, values: set[str], bound: set[str]) -> tuple[StaleName, ...]:
        needs = Needs({name: known for name in bound if (known := definitions.of(name))}, others=values)
        shadowed = shadowed_builtins(self.code.code, needs, self._roles.namespace)
        return (*shadowed, *not_run_again(needs, definitions.outdated))


def _behind(subject: str, entry: Entry) -> list[Statement]:
    """For a variable, also a line such as `names.upper()` that was meant to change it and did not."""
    statements = supplying([subject], entry.done)
    if any(signs.is_definition(statement) for statement in entry.binding(subject)):
        return statements
    involved = binds_of(s for s in statements if not signs.is_import(s))
    near = [s for s in entry.done if s.needs & involved and not signs.is_display(s)]
    return supplying({subject, *needs_of(near)}, entry.done) + near
