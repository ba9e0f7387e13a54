"""Records one test's run, statement by statement."""

import ast
import io
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from inspect import CO_OPTIMIZED
from types import FrameType, ModuleType
from typing import Any

from hinttutor_ext.diagnosis.code.listing import Loop, last_line, within
from hinttutor_ext.diagnosis.code.names import assigns, possibly_changed
from hinttutor_ext.diagnosis.evidence.run import At, Frame, Moment, Passes, Run, Variables
from hinttutor_ext.diagnosis.evidence.values import ValueTable, text_of
from hinttutor_ext.diagnosis.places import code_of
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.shown import shorten
from hinttutor_ext.exercises.sketches import is_data

MAX_MOMENTS = 400
MAX_RUN_BYTES = 200_000
"""Past this no more moments are kept. Two runs have to fit in a worker's reply."""

_MAX_VARIABLES = 12
_FRAMES_KEPT = 5
_VALUES_TAKEN = 6
_STEP_LIMIT = 100_000
_SECONDS, _SECONDS_ON_DATA = 2, 4
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

Locator = Callable[[int], At]
"""Says where a line of the program is in the student's editor."""


@dataclass(eq=False)
class Visit:
    """One run of one statement, with its line counted in the program and its values as text."""

    line: int
    frame: int
    before: dict[str, str]
    after: dict[str, str] = field(default_factory=dict)
    next_line: int | None = None
    """In the same frame."""
    returned: str | None = None
    raised: bool = False


@dataclass
class Recording:
    run: Run
    visits: list[Visit]
    """In the order in which they started."""
    verdict: Verdict


def record(harness: Harness, version: Version, test: Test, locate: Locator) -> Recording | None:
    """Run the test and note each statement. None where that hangs or takes the process down."""

    def run(session: Session) -> Recording:
        for other in _earlier(version, test):
            session.run(other, _STEP_LIMIT)
        watcher = _Watcher(version, test, locate)
        return watcher.finish(session.run(test, _STEP_LIMIT, watcher.observe))

    return harness.trial(version.program, run, _SECONDS_ON_DATA if harness.expects_data else _SECONDS)


def _earlier(version: Version, test: Test) -> list[Test]:
    """The checks before this one in the same run, unless top-level code, which must be seen, lies between."""
    if not version.program.is_stateless:
        return []
    return [other for other in version.tests if other.chain is test.chain and other.position < test.position]


@dataclass
class _Call:
    """An open frame of the student's code."""

    frame: FrameType
    shown: Frame
    statement: ast.stmt | None = None
    """The one that is running."""
    visit: Visit | None = None
    raised: bool = False

    @property
    def is_top_level(self) -> bool:
        return self.shown.function is None


@dataclass
class _Loop:
    passes: Passes
    call: _Call | None
    """None once the loop has been left."""
    last: object = None


class _Watcher:
    def __init__(self, version: Version, test: Test, locate: Locator) -> None:
        self._listing, self._locate, self._check_lines = version.listing, locate, version.lines.of_checks
        self._tested_lines = _lines_of(version, test)
        self._statements: dict[int, ast.stmt] = {}
        for statement in within(version.listing.tree, ast.stmt):
            # Of several that start on one line, the outermost stands for the line.
            known = self._statements.get(statement.lineno)
            if known is None or known.lineno != statement.lineno:
                self._statements |= dict.fromkeys(
                    range(statement.lineno, last_line(statement) + 1), statement
                )
        self._names = list(dict.fromkeys(name.id for name in version.listing.find(ast.Name)))
        self._table, self._run = ValueTable(), Run()
        self._stack: list[_Call] = []
        self._top = Frame(None, ())
        self._globals: dict[str, Any] = {}
        self._main: _Call | None = None
        self._is_main_tested = False
        self._moments: list[Moment] = []
        self._visits: list[Visit] = []
        self._counts: Counter[int] = Counter()
        self._loops: dict[Loop, _Loop] = {}
        self._data: dict[int, int] = {}
        """By identity, the position of each table or array that is as it was when last described."""
        self._calls = self._size = self._printed = 0

    def observe(self, frame: FrameType, event: str, argument: Any) -> None:
        code = frame.f_code
        if code.co_name != "<module>" and (code.co_name[0] == "<" or not code.co_flags & CO_OPTIMIZED):
            return  # A lambda, a comprehension, or the body of a class.
        if event == "call":
            self._enter(frame)
        elif self._stack and (call := self._stack[-1]).frame is frame:
            if event == "line":
                self._reach(call, self._statements.get(frame.f_lineno))
            elif event == "exception":
                call.raised |= not issubclass(argument[0], StopIteration | StopAsyncIteration)
            else:
                self._leave(call, argument)

    def finish(self, verdict: Verdict) -> Recording:
        self._data.clear()
        last = dict(self._see(self._of_the_top()))
        if self._main:
            last |= dict(self._look(self._main) if self._main in self._stack else self._run.last)
        reading = verdict.failed_reading or next(reversed(verdict.readings), None)
        loops = [
            replace(loop.passes, last=text_of(loop.last) if loop.passes.taken else None)
            for loop in self._loops.values()
        ]
        run = replace(
            self._run,
            call=reading.call if reading else "",
            values=tuple(self._table.values),
            moments=tuple(self._moments),
            was_stopped=verdict.was_stopped,
            returned=None if self._is_foreign_to(verdict) else self._run.returned,
            visits=tuple((self._locate(line), count) for line, count in self._counts.items()),
            loops=tuple(loops),
            last=tuple(last.items()),
            printed=_printed_since(0),
        )
        return Recording(run, self._visits, verdict)

    def _is_foreign_to(self, verdict: Verdict) -> bool:
        """Whether the check's own call failed before it got in, so that the main call is an earlier one."""
        return verdict.exception is not None and not self._is_main_tested

    def _enter(self, frame: FrameType) -> None:
        self._globals = frame.f_globals
        if frame.f_code.co_name == "<module>":
            self._stack = [_Call(frame, self._top)]
            return
        self._calls += 1
        call = _Call(frame, Frame(frame.f_code.co_name, (), number=self._calls))
        is_outermost = all(outer.is_top_level for outer in self._stack)
        is_tested = not self._stack or self._stack[0].frame.f_lineno in self._tested_lines
        is_main = is_outermost and (self._main is None or (is_tested and not self._is_main_tested))
        self._stack.append(call)
        if is_main or not self._run.is_cut:
            variables = self._look(call)
            given = ", ".join(self._table.values[n].text for name, n in variables if "." not in name)
            call.shown = replace(call.shown, call=shorten(f"{call.shown.function}({given})"))
        if is_main:
            if self._main:  # What the check tried matters more than what the cell tried before it.
                self._loops = {k: v for k, v in self._loops.items() if not self._listing.function(k)}
            self._main, self._is_main_tested = call, is_tested
            self._run = replace(self._run, arguments=call.shown.variables)

    def _reach(self, call: _Call, statement: ast.stmt | None) -> None:
        if statement is call.statement and not _is_one_line_loop(statement):
            return  # A later line of the same statement.
        self._end_statement(call, statement)
        if statement is None or isinstance(statement, _DEFINITIONS) or statement.lineno in self._check_lines:
            return
        call.statement, call.raised = statement, False
        self._counts[statement.lineno] += 1
        if isinstance(statement, Loop) and statement not in self._loops and not _is_one_line_loop(statement):
            variable = (
                None if isinstance(statement, ast.While) else next(iter(assigns(statement.target)), None)
            )
            self._loops[statement] = _Loop(Passes(self._locate(statement.lineno), 0, variable), call)
        if not self._run.is_cut:
            before = self._texts(call.shown.variables or self._look(call))
            call.visit = Visit(statement.lineno, call.shown.number, before, before)
            self._visits.append(call.visit)

    def _leave(self, call: _Call, result: object) -> None:
        is_wanted = not call.is_top_level and not call.raised and (call is self._main or not self._run.is_cut)
        returned = self._table.see(result) if is_wanted else None
        self._end_statement(call, None, returned)
        if call is self._main:
            self._data.clear()
            self._run = replace(self._run, last=self._look(call), returned=returned)
        self._stack.pop()

    def _end_statement(self, call: _Call, following: ast.stmt | None, returned: int | None = None) -> None:
        statement, visit = call.statement, call.visit
        call.statement = call.visit = None
        if statement is None:
            return
        chose = None if call.raised else _went_in(statement, following)
        self._follow_loops(call, statement, following, chose)
        if visit is None or self._run.is_cut:
            return
        if self._data and self._may_change_data(statement):
            self._data.clear()
        visit.after = self._texts(self._look(call))
        visit.next_line, visit.raised = following.lineno if following else None, call.raised
        visit.returned = None if returned is None else self._table.values[returned].text
        outer = [self._refreshed(other) for other in self._stack[-_FRAMES_KEPT:-1]]
        self._keep(
            Moment(
                self._locate(statement.lineno),
                code_of(self._listing.lines[statement.lineno - 1]),
                (*outer, call.shown),
                sum(not other.is_top_level for other in self._stack),
                tuple(name for name, text in visit.after.items() if visit.before.get(name) != text),
                returned,
                call.raised,
                _printed_since(self._printed),
                chose,
            )
        )

    def _keep(self, moment: Moment) -> None:
        self._printed = sys.stdout.tell() if isinstance(sys.stdout, io.StringIO) else 0
        if len(self._moments) == MAX_MOMENTS or self._size + self._table.size > MAX_RUN_BYTES:
            self._run = replace(self._run, is_cut=True)
        else:
            self._moments.append(moment)
            self._size += len(ascii(moment))

    def _follow_loops(
        self, call: _Call, statement: ast.stmt, following: ast.stmt | None, chose: bool | None
    ) -> None:
        for head, loop in self._loops.items():
            if loop.call is not call:
                continue
            passes = loop.passes
            if statement is head and chose:
                loop.last = call.frame.f_locals.get(passes.variable or "")
                is_kept = passes.variable and passes.count < _VALUES_TAKEN
                taken = (*passes.taken, text_of(loop.last)) if is_kept else passes.taken
                loop.passes = replace(passes, count=passes.count + 1, taken=taken)
            elif following is None or not head.lineno <= following.lineno <= last_line(head.body[-1]):
                loop.passes, loop.call = replace(passes, ran_out=statement is head and chose is False), None

    def _may_change_data(self, statement: ast.stmt) -> bool:
        """Describing a table takes long, so a loop does it again only after a line that may alter one."""
        if not self._listing.loops(statement):
            return True
        names = set() if hasattr(statement, "body") else possibly_changed(statement)
        scope = self._globals | dict(self._stack[-1].frame.f_locals)
        return "self" in names or any(is_data(scope.get(name)) for name in names)

    def _refreshed(self, call: _Call) -> Frame:
        """A caller's frame as it is now, since the callee may have changed what they share."""
        values = self._table.values
        if call.is_top_level or any(values[n].identity is not None for _, n in call.shown.variables):
            self._look(call)
        return call.shown

    def _look(self, call: _Call) -> Variables:
        found = self._of_the_top() if call.is_top_level else dict(call.frame.f_locals)
        if "self" in found:
            attributes = getattr(found.pop("self"), "__dict__", {})
            found |= {f"self.{name}": value for name, value in attributes.items()}
        call.shown = replace(call.shown, variables=self._see(found))
        if call.is_top_level:
            self._top = call.shown
        return call.shown.variables

    def _of_the_top(self) -> dict[str, Any]:
        return {name: self._globals[name] for name in self._names if name in self._globals}

    def _see(self, found: dict[str, Any]) -> Variables:
        kept = [
            name for name, value in found.items() if not (callable(value) or isinstance(value, ModuleType))
        ]
        return tuple((name, self._position(found[name])) for name in kept[-_MAX_VARIABLES:])

    def _position(self, value: object) -> int:
        if not is_data(value):
            return self._table.see(value)
        if (identity := self._table.identity(value)) not in self._data:
            self._data[identity] = self._table.see(value)
        return self._data[identity]

    def _texts(self, variables: Variables) -> dict[str, str]:
        return {name: self._table.values[position].text for name, position in variables}


def _lines_of(version: Version, test: Test) -> range:
    """Those of a check that stands in the program itself."""
    index, blocks = test.chain[test.position], version.program.blocks
    if not isinstance(index, int):
        return range(0)
    first = 1 + sum(block.text.count("\n") for block in blocks[:index])
    return range(first, first + blocks[index].text.count("\n"))


def _is_one_line_loop(statement: ast.stmt | None) -> bool:
    return isinstance(statement, Loop) and statement.body[0].lineno == statement.lineno


def _went_in(statement: ast.stmt, following: ast.stmt | None) -> bool | None:
    """None for a statement that makes no choice, or whose body shares its line."""
    if not isinstance(statement, ast.If | Loop) or statement.body[0].lineno == statement.lineno:
        return None
    return following is not None and statement.body[0].lineno <= following.lineno <= last_line(
        statement.body[-1]
    )


def _printed_since(position: int) -> str:
    output = sys.stdout
    if not isinstance(output, io.StringIO) or output.closed:
        return ""
    output.seek(position)
    text = shorten(output.read(1000))
    output.seek(0, io.SEEK_END)
    return text.encode(errors="replace").decode()
