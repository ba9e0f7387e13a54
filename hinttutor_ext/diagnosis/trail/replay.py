"""Replays a program, and notes what each expression, and so each link of a method chain, came to."""

import ast
import builtins
import inspect
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from numbers import Number
from traceback import walk_tb
from types import CodeType, MethodType, NoneType, TracebackType
from typing import Any, NamedTuple

from hinttutor_ext.diagnosis.code.listing import Listing, Located, within
from hinttutor_ext.diagnosis.code.names import bindings, changed_names
from hinttutor_ext.diagnosis.evidence.run import Value
from hinttutor_ext.diagnosis.evidence.values import describe
from hinttutor_ext.diagnosis.trials.baseline import STEP_LIMIT
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.installed import is_from_a_library
from hinttutor_ext.diagnosis.trials.leftovers import LARGE_BYTES as LARGE_BYTES
from hinttutor_ext.diagnosis.trials.leftovers import data_in, detached
from hinttutor_ext.diagnosis.trials.plan import Test
from hinttutor_ext.diagnosis.trials.program import STUDENT_FILE, Program
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.readings import UNSET
from hinttutor_ext.exercises.running import compile_cell
from hinttutor_ext.exercises.sketches import Sketch, is_data, size_of, sketch

_NOTER = "_hinttutor_noter"
_VISITS_SKETCHED = 2
_SECONDS = 6.0
_SMALL_BYTES = 200_000
_PLAIN_ITEMS = 1000
_SINGLE = (str, Number, type, NoneType)
_NOT_NOTED = (ast.Constant, ast.Starred, ast.Slice, ast.FormattedValue, ast.Yield, ast.YieldFrom)
_NOT_VALUES = ("pattern", "annotation", "returns", "format_spec")


class Seen(NamedTuple):
    sketch: Sketch
    type: type
    value: Any = UNSET
    """The live object, which later lines may have changed. `UNSET` where it was too large to keep."""
    shown: Value | None = None
    """What it was at that moment, as text."""


@dataclass
class Trail:
    listing: Listing
    seen: dict[ast.AST, Seen] = field(default_factory=dict)
    """For each expression that was worked out: the last time, if there were several."""
    after: dict[ast.stmt, dict[str, Seen]] = field(default_factory=dict)
    """For each top-level statement that finished: the variables that it set or changed."""
    given: dict[str, Seen] = field(default_factory=dict)
    """The variables that the program reads and that came with it, and not from a line of it."""
    verdict: Verdict = field(default_factory=Verdict)
    failed_at: Located | None = None
    """The innermost piece of the student's code that raised."""
    size: int = 0
    """The bytes of data that the variables held at most."""

    def of(self, node: ast.AST) -> Seen | None:
        if isinstance(node, ast.Constant):
            return Seen(sketch(node.value), type(node.value), node.value)
        return self.seen.get(node)

    def value(self, node: ast.AST) -> Any:
        return seen.value if (seen := self.of(node)) else UNSET

    def sketch(self, node: ast.AST) -> Sketch:
        """That of an expression that was never worked out is of no kind and no type."""
        return seen.sketch if (seen := self.of(node)) else Sketch("other", "")

    def variables(self, before: Located | None = None) -> dict[str, Seen]:
        """The top-level variables as they were when the run reached a node, or else at its end."""
        is_top_level = before is not None and self.listing.function(before) is None
        found = dict(self.given)
        for statement, changed in self.after.items():
            if not (before and is_top_level) or (statement.end_lineno or 0) < before.lineno:
                found |= changed
        return found

    @property
    def is_data_work(self) -> bool:
        """Whether it met a table, an array, or anything else from an installed library."""
        values = [*self.seen.values(), *self.variables().values()]
        return any(seen.sketch.is_data or is_from_a_library(seen.value) for seen in values)


def take_trail(harness: Harness, version: Version, test: Test) -> Trail | None:
    """Run the program and one test. None where that hangs or takes the process down."""
    noter = _Noter(version.listing, has_large_data=harness.has_large_data)
    program = _NotedProgram(version.program.blocks, noter)
    setattr(builtins, _NOTER, noter)
    try:
        verdict = harness.trial(program, lambda session: session.run(test, STEP_LIMIT), _SECONDS)
    finally:
        delattr(builtins, _NOTER)
    return noter.finish(verdict, version.lines.of_checks) if verdict and not verdict.was_stopped else None


class _Noter:
    """Rewritten code hands each value to it."""

    def __init__(self, listing: Listing, *, has_large_data: bool) -> None:
        self.trail = Trail(listing)
        self.nodes = list(ast.walk(listing.tree))
        self._visits: Counter[int] = Counter()
        self._latest: dict[int, object] = {}
        self._sketches: dict[int, tuple[object, Value]] = {}
        self._sizes: dict[str, int] = {}
        self._has_met_large = has_large_data

    def note(self, number: int, value: Any) -> Any:
        self._visits[number] += 1
        if self._visits[number] <= _VISITS_SKETCHED:
            self.trail.seen[self.nodes[number]] = self._see(value)
        elif not self._has_met_large:
            self._latest[number] = value
        return value

    def begin(self, namespace: dict[str, Any]) -> None:
        names = {node.id for node in self.nodes if isinstance(node, ast.Name)} & namespace.keys()
        self.trail.given = self._see_variables(names, namespace)

    def end(self, number: int, namespace: dict[str, Any]) -> None:
        statement = self.nodes[number]
        assert isinstance(statement, ast.stmt)
        self._sketches.clear()
        names = changed_names(statement).union(bindings(ast.Module([statement], [])))
        if isinstance(statement, ast.Expr) and self.trail.sketch(statement.value).is_data:
            names = set()  # A method that gives new data has left the old as it was.
        self.trail.after[statement] = self._see_variables(names & namespace.keys(), namespace)

    def finish(self, verdict: Verdict, check_lines: set[int]) -> Trail:
        self._sketches.clear()
        self.trail.seen |= {self.nodes[number]: self._see(value) for number, value in self._latest.items()}
        self.trail.verdict = verdict
        if error := verdict.exception:
            self.trail.failed_at = _raiser(self.trail.listing, error.__traceback__, check_lines)
        return self.trail

    def _see_variables(self, names: set[str], namespace: dict[str, Any]) -> dict[str, Seen]:
        self._sizes |= {name: size_of(namespace[name]) for name in names}
        self.trail.size = max(self.trail.size, sum(self._sizes.values()))
        return {name: self._see(namespace[name]) for name in sorted(names)}

    def _see(self, value: Any) -> Seen:
        self._has_met_large |= max(size_of(value), data_in(value)) > LARGE_BYTES
        if self._has_met_large:
            return Seen((shown := describe(value)).sketch, type(value), _without_data(value), shown)
        if not is_data(value):
            return Seen((shown := describe(value)).sketch, type(value), value, shown)
        if id(value) not in self._sketches:  # One statement may name a table many times.
            self._sketches[id(value)] = value, describe(value)
        return Seen((shown := self._sketches[id(value)][1]).sketch, type(value), value, shown)


def _without_data(value: Any) -> Any:
    """What can be kept of a value without keeping a table alive."""
    if inspect.ismethod(value):
        return MethodType(value.__func__, type(value.__self__))
    if is_data(value):
        return detached(value) if size_of(value) <= _SMALL_BYTES else UNSET
    return value if _is_plain(value) or inspect.ismodule(value) or inspect.isfunction(value) else UNSET


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple, set, dict):
        items = value.values() if isinstance(value, dict) else value
        return len(value) <= _PLAIN_ITEMS and all(isinstance(item, _SINGLE) for item in items)
    return isinstance(value, _SINGLE)


@dataclass(frozen=True)
class _NotedProgram(Program):
    noter: _Noter

    def compiled(self) -> list[CodeType]:
        """Checks stay as they are, since they are read by their form."""
        codes, module = super().compiled(), ast.parse(self.text)
        wrapper = _Wrapper({node: number for number, node in enumerate(ast.walk(module))})
        first = 1
        for index, block in enumerate(self.blocks):
            lines = range(first, first := first + block.text.count("\n"))
            if not block.is_check and "__future__" not in block.text:
                body = [_told("begin")] if index == 0 else []
                for statement in (s for s in module.body if s.lineno in lines):
                    body += [wrapper.visit(statement), _told("end", wrapper.numbers[statement])]
                codes[index] = compile_cell(ast.fix_missing_locations(ast.Module(body, [])), STUDENT_FILE)
        return codes

    def skipped(self, index: int, namespace: dict[str, Any]) -> None:
        if index == 0:
            self.noter.begin(namespace)
        last = "".join(block.text for block in self.blocks[: index + 1]).count("\n")
        statement = [s for s in self.noter.trail.listing.tree.body if s.lineno <= last][-1]
        self.noter.end(self.noter.nodes.index(statement), namespace)


class _Wrapper(ast.NodeTransformer):
    def __init__(self, numbers: dict[ast.AST, int]) -> None:
        self.numbers = numbers

    def visit(self, node: Any) -> Any:
        kept = {name: getattr(node, name) for name in _NOT_VALUES if getattr(node, name, None)}
        vars(node).update(dict.fromkeys(kept))
        self.generic_visit(node)
        vars(node).update(kept)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        has_slice = any(isinstance(item, ast.Slice) for item in getattr(node, "elts", ()))
        if not isinstance(node, ast.expr) or isinstance(node, _NOT_NOTED) or not is_read or has_slice:
            return node
        return ast.copy_location(_call("note", ast.Constant(self.numbers[node]), node), node)


def _call(method: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(_NOTER, ast.Load()), method, ast.Load()), list(arguments), [])


def _told(method: str, *numbers: int) -> ast.stmt:
    namespace = ast.parse("(lambda: 0).__globals__", mode="eval").body  # A variable may be called `globals`.
    return ast.Expr(_call(method, *map(ast.Constant, numbers), namespace))


def _raiser(listing: Listing, traceback: TracebackType | None, check_lines: set[int]) -> Located | None:
    """The node of the innermost instruction of the student's that the error passed through."""
    found = None
    for _, line in walk_tb(traceback):
        assert traceback
        code = traceback.tb_frame.f_code
        if code.co_filename == STUDENT_FILE and line not in check_lines:
            _, end_line, start, end = next(islice(code.co_positions(), traceback.tb_lasti // 2, None))
            ending = [
                node
                for node in within(listing.tree, ast.expr)
                if (node.end_lineno, node.end_col_offset) == (end_line, end)
            ]
            # Python starts a method call that is on a line of its own at the method's name.
            exact = [node for node in ending if (node.lineno, node.col_offset) == (line, start)]
            linked = [node for node in ending if node.lineno < line]
            found = next(iter(exact[-1:] + linked[-1:]), None) or listing.statement_at(line)
        traceback = traceback.tb_next
    return found
