"""The slice: those statements of a notebook that an answer and its checks depend on."""

import ast
import builtins
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from hinttutor_ext.notebook.cells import CodeCell
from hinttutor_ext.notebook.intentions import (
    Sharing,
    alters_an_argument,
    has_local,
    is_handed_to,
    may_abbreviate,
    may_branch,
    worked_on_in_vain,
)
from hinttutor_ext.notebook.names import changed_in_place, spelt_like
from hinttutor_ext.notebook.statements import ANY_NAME, Statement, binds_of, needs_of, text_of

AnyCell = TypeVar("AnyCell", bound=CodeCell)

_SETS_A_MODULE_UP = re.compile(r"seed|path|option|^[\w.]+(\[.*\])? *=[^=]")
_MAY_NOT_BIND = ast.If | ast.For | ast.While | ast.Try | ast.Match


class _Point(NamedTuple):
    """The moment just before a statement runs, by its index and that of its cell."""

    cell: int
    statement: int


class Slice(Generic[AnyCell]):
    """Follows each name back to the statements that gave it its value, through cells in the order run.

    `is_replayed(name, cell, user)` says whether a cell is taken in for a name that `user` reads, where None
    is a check after the last cell. A name that is not followed is `outside`.

    `with_attempts` also takes in what may be the bug in work on variables: a result that was not kept, a
    change through another name, and `import *`.
    """

    def __init__(
        self,
        cells: Sequence[AnyCell],
        is_replayed: Callable[[str, AnyCell, AnyCell | None], bool] = lambda *_: True,
        *,
        with_attempts: bool = False,
    ) -> None:
        self._cells, self._is_replayed, self._with_attempts = list(cells), is_replayed, with_attempts
        self._end = _Point(len(cells), 0)
        self.kept: defaultdict[AnyCell, set[Statement]] = defaultdict(set)
        self.outside: set[str] = set()
        self._seen: set[tuple[str, _Point]] = set()
        self._needed_by: defaultdict[int, set[int]] = defaultdict(set)
        self._binders: dict[str, list[_Point]] = {}

    def keep(self, cell: AnyCell, statements: Sequence[Statement]) -> None:
        """Take in these statements of one of the cells, and all that they need."""
        index, bound = self._cells.index(cell), set[str]()
        self.kept[cell].update(statements)
        for position, statement in enumerate(cell.statements):
            if statement.nodes and statement in self.kept[cell]:
                self._follow(statement.needs_at_once - bound, _Point(index, position))
                self._follow(statement.needs - statement.needs_at_once, self._end)
                bound |= set() if statement.is_definition else statement.binds

    def keep_answer(self, cell: AnyCell, name: str) -> None:
        """Take in a name's working, and a line such as `names.upper()` that was meant to change it."""
        statements = supplying([name], cell.done)
        if not any(statement.is_definition for statement in cell.binding(name)):
            involved = binds_of(statement for statement in statements if not statement.is_import)
            statements += [s for s in cell.done if s.needs & involved and not s.is_display]
        self.keep(cell, statements)

    def require(self, names: Iterable[str]) -> None:
        """Take in what the names need, for a check that runs after the last cell."""
        self._follow(names, self._end)

    def keep_near_misses(self, name: str, offers: Callable[[Statement], bool]) -> None:
        """For a missing name: what sets it in a function or on a branch, imports, and names spelt like it."""
        functions: set[str] = set()
        alike = spelt_like(name, {word for cell in self._cells for word in re.findall(r"\w+", cell.text)})
        for cell in self._cells:
            if not any(word in cell.text for word in (name, "import", *functions, *alike)):
                continue
            owners = [statement for statement in cell.done if has_local(statement, name)]
            functions |= binds_of(owners)
            calls = [s for s in cell.done if s.needs & functions and not s.is_definition]
            imports = (statement for statement in cell.done if statement.is_import)
            branches = (s for s in cell.done if name in s.binds and may_branch(s))
            if found := [
                *owners,
                *calls,
                *branches,
                *(s for s in cell.done if s.binds & alike),
                *(s for s in imports if offers(s) or may_abbreviate(name, s)),
            ]:
                self.keep(cell, found)

    def in_order(self, last: AnyCell | None = None) -> list[AnyCell]:
        """The kept cells, each after those that it needs. `last` goes to the end if that changes nothing."""
        pending = [index for index, cell in enumerate(self._cells) if cell in self.kept]
        if last and self._may_wait(last):
            pending.sort(key=lambda index: self._cells[index] is last)
        ordered: dict[int, None] = {}

        def place(index: int, waiting: tuple[int, ...]) -> None:
            if index not in ordered and index not in waiting:
                for other in sorted(self._needed_by[index]):
                    place(other, (*waiting, index))
                ordered[index] = None

        for index in pending:
            place(index, ())
        return [self._cells[index] for index in ordered]

    def statements(self) -> list[Statement]:
        return [s for cell in self.in_order() for s in cell.statements if s in self.kept[cell]]

    def _follow(self, names: Iterable[str], start: _Point) -> None:
        pending = [(name, start) for name in sorted(names)]
        while pending:
            if (need := pending.pop()) not in self._seen:
                self._seen.add(need)
                pending += self._supply(*need)

    def _supply(self, name: str, point: _Point) -> Iterator[tuple[str, _Point]]:
        """Keep the statement that last set the name, and yield what that needs in turn."""
        user = self._cells[point.cell] if point != self._end else None
        found = self._binder(name, point)
        cell = self._cells[found.cell] if found else None
        if not (found and cell) or not (cell is user or self._is_replayed(name, cell, user)):
            self.outside |= {name} - {ANY_NAME}
            if self._with_attempts and not found and name != ANY_NAME:
                yield ANY_NAME, point
            return
        statement = cell.statements[found.statement]
        self.kept[cell].add(statement)
        self._needed_by[point.cell].add(found.cell)
        yield from ((need, found if need in statement.needs_at_once else point) for need in statement.needs)
        may_not_bind = name not in statement.binds or any(
            isinstance(n, _MAY_NOT_BIND) for n in statement.nodes
        )
        is_one_of_several = statement.is_import and (name == ANY_NAME or f"{name}." in statement.text)
        if (may_not_bind or is_one_of_several) and self._earlier(name, found):
            yield name, found
        if self._with_attempts and not (statement.is_import or statement.is_definition):
            yield from self._keep_attempts(name, found, point, user)

    def _keep_attempts(
        self, name: str, start: _Point, end: _Point, user: AnyCell | None
    ) -> Iterator[tuple[str, _Point]]:
        """Keep the statements between the points that work on the name in vain, and yield what they need."""
        for index, cell in enumerate(self._cells[start.cell : end.cell + 1], start.cell):
            for position, statement in enumerate(cell.statements if name in cell.text else ()):
                if (
                    start < (point := _Point(index, position)) < end
                    and name in worked_on_in_vain(statement)
                    and statement in cell.done
                    and not cell.is_slow([statement])
                    and (cell is user or self._is_replayed(name, cell, user))
                ):
                    self.kept[cell].add(statement)
                    self._needed_by[end.cell].add(index)
                    yield from ((need, point) for need in statement.needs)

    def _binder(self, name: str, point: _Point) -> _Point | None:
        """The last statement before the point to set the name, or else a cell that has run again since."""
        binders = self._binders_of(name)
        is_own = any(found.cell == point.cell for found in binders)
        return self._earlier(name, point) or (binders[-1] if binders and not is_own else None)

    def _earlier(self, name: str, point: _Point) -> _Point | None:
        position = bisect_left(binders := self._binders_of(name), point)
        return binders[position - 1] if position else None

    def _binders_of(self, name: str) -> list[_Point]:
        if name not in self._binders:
            self._binders[name] = list(self._find_binders(name))
        return self._binders[name]

    def _find_binders(self, name: str) -> Iterator[_Point]:
        changers, sharing, is_module = self._functions_that_change(name), Sharing(name), False
        for index, cell in enumerate(self._cells):
            if not any(word in cell.text for word in (*sharing.names, *changers)):
                continue
            counted = {*cell.done, *self.kept.get(cell, ())}
            for position, statement in enumerate(cell.statements):
                is_module = statement.is_import if name in statement.binds else is_module
                is_changed = name in statement.changes or _calls(statement, changers, name)
                is_changed |= self._with_attempts and is_handed_to(self._alterers, name, statement)
                if is_changed and is_module:  # `plt.plot(xs)` is no step towards the next use of `plt`.
                    is_changed = bool(_SETS_A_MODULE_UP.search(statement.text))
                if self._with_attempts and statement in counted:
                    is_changed |= sharing.is_changed_by(statement)
                if (name in statement.binds or is_changed) and statement in counted:
                    yield _Point(index, position)

    @cached_property
    def _alterers(self) -> set[str]:
        """The notebook's functions that change what they are given."""
        statements = (s for cell in self._cells if "def " in cell.text for s in cell.done)
        return binds_of(filter(alters_an_argument, statements))

    def _functions_that_change(self, name: str) -> set[str]:
        """The notebook's functions that change this global."""
        cells = (cell for cell in self._cells if name in cell.text and "def " in cell.text)
        return {
            node.name
            for cell in cells
            for statement in cell.done
            for node in statement.nodes
            if isinstance(node, ast.FunctionDef)
            and name in statement.needs
            and (name in changed_in_place(node) or re.search(rf"\bglobal\b.*\b{name}\b", statement.text))
        }

    def _may_wait(self, cell: AnyCell) -> bool:
        later = [s for other in self._cells[self._cells.index(cell) + 1 :] for s in self.kept.get(other, ())]
        own = self.kept[cell]
        touched = binds_of(own) | needs_of(s for s in own if not s.is_definition)
        return not any((statement.binds | statement.changes) & touched for statement in later)


def supplying(needed: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """The slice of a plain run of statements: those that the names depend on, in their order."""
    cell = CodeCell(text_of(statements))
    cell.statements, cell.checks = list(statements), frozenset()
    found = Slice([cell])
    found.require({*needed, ANY_NAME})
    return found.statements()


def _calls(statement: Statement, functions: set[str], name: str) -> bool:
    """Whether the statement calls one of the functions, or hands the name to one just for its effect."""
    if statement.is_definition:
        return False
    match statement.nodes:
        case [ast.Expr(value=ast.Call(func=ast.Name(id=called), args=[ast.Name(id=first), *_]))]:
            if first == name and called not in vars(builtins) and not statement.is_display:
                return True
    return not functions.isdisjoint(statement.needs)
