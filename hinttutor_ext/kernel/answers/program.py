"""Makes a submission of an answer's slice: its cells, its line map, and the values that it starts from."""

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.files.spec import ExerciseSpec, names_asked_by
from hinttutor_ext.exercises.shown import listed
from hinttutor_ext.exercises.submission import RESULTS, Cell, DataChange, Submission, key_of
from hinttutor_ext.kernel.answers.replays import Replays
from hinttutor_ext.kernel.answers.roles import Roles
from hinttutor_ext.kernel.answers.unrepeated import TableStep, slow_statements, table_steps
from hinttutor_ext.kernel.capture.variables import pickled
from hinttutor_ext.kernel.journal import RanCell
from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.intentions import meant_as_globals
from hinttutor_ext.notebook.names import bound_by
from hinttutor_ext.notebook.slices import Slice
from hinttutor_ext.notebook.statements import ANY_NAME, Statement, binds_of, needs_of, text_of
from hinttutor_ext.notebook.text import parse, tokens

_MAX_RECIPE_CHARACTERS, _MAX_WHOLE_CHARACTERS = 30_000, 4000
_MAX_LABEL_CHARACTERS, _NAMES_IN_A_LABEL = 40, 2
_FROM_IPYTHON = {"get_ipython", "open"}
"""It puts these among the notebook's globals."""
_DOCTEST_PROMPT = re.compile(r"^(\s*)>>>", re.MULTILINE)


class Program:
    """The answer's cell and those that it builds on, each with the lines that play no part left blank."""

    def __init__(self, roles: Roles, cell: RanCell, name: str = "") -> None:
        """With a `name`, only its working is taken from the cell."""
        self._roles, self.namespace, self._main, self._name = roles, roles.namespace, cell, name
        self.journal = roles.journal
        self._history = [other for other in self.journal.cells if not other.is_test or other is cell]
        self._history += [cell] * (cell not in self._history)
        replays = Replays(roles, self._history, cell, name)
        self._slice: Slice[RanCell] = Slice(
            self._history,
            lambda name, other, user: replays.is_replayed(name, other, user, self._slice.kept),
            with_attempts=True,
        )
        self._asked: set[str] = set()
        self._is_numbered = False
        self.is_whole = True
        """Whether every variable that it needs could be pickled."""
        if name and parse(cell.source):
            self._slice.keep_answer(cell, name)
        else:
            self.require(set(), whole=True)

    def require(self, names: set[str], *, whole: bool = False) -> None:
        """Add what checks need, or the `whole` of the answer's cell. Once lines have numbers, only values."""
        self._asked |= names
        if self._is_numbered:
            self._slice.outside |= names - binds_of(self._slice.statements())
            return
        if whole:  # A call that checks goes to the worker as a check.
            self._slice.keep(
                self._main, [s for s in self._main.statements if s.is_check or s not in self._main.checks]
            )
        self._slice.require(names)
        self._slice.require(meant_as_globals(self._slice.statements()) & self.namespace.keys())
        for name in sorted(filter(self._roles.is_undefined, self._slice.outside)):
            self._slice.keep_near_misses(name, partial(_offers, name))

    @property
    def helpers(self) -> list[tuple[RanCell, str]]:
        """The other cells so far, each with the name that it gives."""
        return [(cell, self._name_in(cell)) for cell in self._slice.kept if cell is not self._main]

    @cached_property
    def cells(self) -> list[RanCell]:
        self._is_numbered = True
        return self._slice.in_order(last=self._main)

    @cached_property
    def code(self) -> Submission:
        """A step of a large table's history that is not replayed comes first, in a cell that is not run."""
        cells = tuple(map(self._as_cell, self.cells))
        changes = tuple(map(self._as_change, table_steps(self.variables, self.journal.runs)))
        told = dict.fromkeys(change.cell for change in reversed(changes) if not change.cell.is_run)
        return Submission((*told, *cells), changes=changes)

    @property
    def variables(self) -> set[str]:
        """The names that a run of it reads or sets."""
        return self._slice.outside | binds_of(self._slice.statements())

    @property
    def left_over(self) -> set[str]:
        """What only the checks ask for, and the kernel has only from a cell as it was before an edit."""
        used = needs_of(statement for statement in self._slice.statements() if not statement.is_check)
        return set(filter(self.journal.is_left_over, (self._asked - used) & self.namespace.keys()))

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(answer for run in self._runs for answer in run.inputs)

    def find_line(self, file: str, line: int) -> int | None:
        """Implements `LineFinder`."""
        return self._shifts[file] + line if file in self._shifts else None

    def submission(self, spec: ExerciseSpec, checks: tuple[Check, ...], *, with_values: bool) -> Submission:
        """The code with its imports and inputs, and all that its exercise's file adds."""
        setup = "\n".join(sorted(set().union(*self._imports().values())))
        found = spec.applied_to(
            replace(self.code, checks=checks, setup=setup, inputs=spec.sheet.inputs or self.inputs)
        )
        if not self._main.header and names_asked_by(spec.checks) <= {*self.namespace, *dir(builtins)}:
            found = replace(found, setup=setup)  # The notebook has done what the file's setup would do again.
        if not with_values:
            return found
        snapshots = [run.before for run in self._runs if run.before]
        variables, self.is_whole = pickled(self._values, self.namespace, snapshots, self._slow_results())
        return replace(found, variables=variables)

    def recipe(self, setup: str) -> str | None:
        """The notebook's code for the values that the slice starts from. None if one of them has none."""
        whole = Slice(self._history)
        for cell, statements in self._slice.kept.items():
            whole.keep(cell, list(statements))
        whole.require(self._asked)
        text = text_of(s for s in whole.statements() if s not in self._slice.statements())
        unknown = (whole.outside & self.namespace.keys()) - {*_FROM_IPYTHON, *tokens(setup)}
        return None if unknown or len(text) > _MAX_RECIPE_CHARACTERS else text

    @property
    def _runs(self) -> list[RanCell]:
        return list(dict.fromkeys([*self.cells, self._roles.current]))

    @property
    def _values(self) -> set[str]:
        return self._slice.outside - self._imports().keys() - self.left_over - _FROM_IPYTHON

    @cached_property
    def _shifts(self) -> dict[str, int]:
        """For each file name that frames have, what turns their lines into lines of `code`."""
        shifts: dict[str, int] = {}
        for index, cell in enumerate(self.cells, len(self.code.cells) - len(self.cells)):
            defined = binds_of(statement for statement in self._slice.kept[cell] if statement.is_definition)
            files = [file for name in defined for file in _files_of(self.namespace.get(name))]
            shifts |= dict.fromkeys([*files, cell.failed_in], self.code.offset(index) + cell.lines_dropped)
        return shifts

    def _imports(self) -> dict[str, set[str]]:
        """Each name from another cell that an import last set, with its statements, one module to each."""
        kept = [s for cell, own in self._slice.kept.items() if cell is not self._main for s in own]
        stars = [module for s in kept if ANY_NAME in s.binds for module in _modules_of(s)]
        imports: dict[str, set[str]] = {}
        for name in (self._slice.outside | binds_of(s for s in kept if s.is_import)) & self.namespace.keys():
            binders = [s for cell in self._history for s in cell.binding(name) if name in s.binds]
            if binders and binders[-1].is_import:
                imports[name] = {text for statement in binders for text in _imports_of(name, statement)}
            elif not binders:
                for module in (one for one in stars if name in _members(one)):
                    if _members(module)[name] is self.namespace[name]:
                        imports[name] = {f"from {module} import {name}"}
        return imports

    def _name_in(self, cell: RanCell) -> str:
        kept = [s for s in reversed(cell.statements) if s in self._slice.kept[cell] and not s.is_import]
        return min(next(filter(None, (s.results for s in kept)), {""}))

    def _slow_results(self) -> dict[str, object]:
        """What the slow statements made, where the kernel still has it, for the worker to take as done."""
        lines, results = self.code.code.split("\n"), {}
        for index, cell in enumerate(self.cells, -len(self.cells)):
            for statement in self._slice.kept[cell].intersection(slow_statements(cell)):
                names = statement.binds | statement.changes
                if all(
                    n in self.namespace and self.journal.source_of(n, in_tests=True) is cell for n in names
                ):
                    code = "\n".join(lines[: self.code.offset(index) + statement.lines.stop])
                    results[key_of(code)] = {name: self.namespace[name] for name in names}
        return {RESULTS: results} if results else {}

    def _as_change(self, step: TableStep) -> DataChange:
        kept = set(step.statements)
        if kept <= self._slice.kept.get(step.cell, set()):
            cell = self._as_cell(step.cell)
        else:
            cell = part_of(step.cell, step.cell.only(kept), label_of(step.name, kept), is_run=False)
        lines = tuple(statement.lines.start + 1 for statement in step.statements)
        return DataChange(cell, lines, step.name, tuple(step.before.items()), step.after)

    def _as_cell(self, cell: RanCell) -> Cell:
        source = cell.only(self._slice.kept[cell])
        if cell is self._roles.current or cell not in self.journal.cells:
            return part_of(cell, source)
        if cell is not self._main:  # This run did not check its doctests.
            source = _DOCTEST_PROMPT.sub(r"\1   ", source)
        name = (cell is self._main and self._name) or self._name_in(cell)
        return part_of(cell, source, label_of(name, self._slice.kept[cell]))


def part_of(cell: CodeCell, source: str, label: str = "", *, is_run: bool = True) -> Cell:
    """`source` is the cell's, with the statements that play no part left blank."""
    whole = "" if source == cell.source else cell.source
    if len(whole) > _MAX_WHOLE_CHARACTERS or not cell.id:
        return Cell(source, label, is_run)
    return Cell(source, label, is_run, cell.id, whole)


def label_of(name: str, kept: set[Statement]) -> str:
    """How a hint names an earlier cell."""
    if not name and kept and all(statement.is_import for statement in kept):
        imported = min((one for statement in kept for one in statement.binds), default=None)
        return f"the cell that imports `{imported}`" if imported else "the cell with the imports"
    in_order = sorted(kept, key=lambda statement: statement.lines.start)
    if not name:
        used = [one for s in in_order for one in tokens(s.text) if one in s.needs]
        return f"the earlier cell that uses `{used[-1]}`" if used else "an earlier cell"
    own = [statement for statement in kept if name in statement.binds | statement.changes]
    match [node for statement in own for node in statement.nodes]:
        case [ast.Assign(targets=[ast.Subscript(value=ast.Name(), slice=ast.Constant()) as part])]:
            if "`" not in (text := ast.unparse(part)) and len(text) < _MAX_LABEL_CHARACTERS:
                return f"the cell that sets `{text}`"
    is_a_change = bool(own) and all(name in s.needs and not s.is_definition for s in own)
    is_one_variable = is_a_change or any(statement.is_definition for statement in kept)
    names = dict.fromkeys(one for s in in_order if not s.is_import for one in sorted(s.binds & s.results))
    if not is_one_variable and name in names and len(names) <= _NAMES_IN_A_LABEL:
        return f"the cell that defines {listed([f'`{one}`' for one in names])}"
    return f"the cell that {'works on' if is_a_change else 'defines'} `{name}`"


def _offers(name: str, statement: Statement) -> bool:
    """Whether a module that the statement imports has the name, or is called by it."""
    return any(name in _members(one) or name in one.split(".") for one in _modules_of(statement))


def _members(module: str) -> dict[str, object]:
    return getattr(sys.modules.get(module), "__dict__", {})


def _modules_of(statement: Statement) -> Iterator[str]:
    for node in statement.nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def _imports_of(name: str, statement: Statement) -> Iterator[str]:
    for node in statement.nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias, bound in zip(node.names, bound_by(node), strict=True):
                if bound == name:
                    single = copy(node)
                    single.names = [alias]
                    yield ast.unparse(single)


def _files_of(value: object) -> Iterable[str]:
    """The file names in the frames of one of the notebook's functions, or of a class's methods."""
    members = vars(value).values() if isinstance(value, type) else [value]
    for member in members:
        function = member.fget if isinstance(member, property) else member
        if callable(function) or isinstance(function, classmethod):
            function = inspect.unwrap(function)  # type: ignore[arg-type]
        if inspect.isfunction(function) and function.__globals__.get("__name__") == "__main__":
            yield from (name for name in [function.__code__.co_filename] if name != "<string>")
