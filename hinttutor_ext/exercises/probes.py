"""Rewrites asserts so that a run records what each one saw and goes on after a failure.

The kernel and the worker share this rewrite, so they cannot disagree about what a check means.
"""

import ast
from types import EllipsisType, TracebackType
from typing import Any, TypeVar

from hinttutor_ext.exercises.claims import cannot_fail, read_claim
from hinttutor_ext.exercises.readings import UNSET, Reading

RECORDER = "_hinttutor_recorder"
"""The global under which rewritten code expects a `Recorder`."""

Value = TypeVar("Value")


class Recorder:
    """Collects one `Reading` for each rewritten assert that runs."""

    def __init__(self) -> None:
        self.readings: list[Reading] = []

    def start(self, call: str, relation: str, expected: object) -> "Recorder":
        self.readings.append(Reading(call, relation, expected=UNSET if expected is ... else expected))
        return self

    def got(self, value: Value) -> Value:
        self.readings[-1].got = value
        return value

    def expected(self, value: Value) -> Value:
        self.readings[-1].expected = value
        return value

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        self.readings[-1].failure = error
        return isinstance(error, Exception)


def probe_asserts(statement: ast.stmt) -> ast.stmt:
    """Rewrite the asserts of a top-level statement in place. Line numbers stay as they are."""
    probed: ast.stmt = _AssertProber().visit(statement)
    return probed


class _AssertProber(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        if cannot_fail(node):
            return node
        claim = read_claim(node.test)
        known = claim.expected if isinstance(claim.expected, bool) else _literal_value(claim.expected)
        start = _call(node, "start", ast.unparse(claim.subject), claim.relation, known)
        wrappers = {claim.subject: "got"}
        if not isinstance(claim.expected, bool):
            wrappers[claim.expected] = "expected"
        _Wrapper(wrappers).visit(node)
        return ast.copy_location(ast.With(items=[ast.withitem(start)], body=[node]), node)

    def _leave(self, node: ast.stmt) -> ast.stmt:
        return node

    # An assert in a function is the student's code; one in a `try` may be meant to be caught.
    visit_FunctionDef = visit_AsyncFunctionDef = visit_ClassDef = visit_Try = _leave


class _Wrapper(ast.NodeTransformer):
    def __init__(self, methods: dict[ast.expr, str]) -> None:
        self._methods = methods

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and node in self._methods:
            return _call(node, self._methods[node], node)
        return self.generic_visit(node)


def _literal_value(node: ast.expr) -> ast.expr | EllipsisType:
    """A literal is known before the call runs, so it can be shown even where the call raises."""
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return ...
    return node


def _call(at: ast.expr | ast.stmt, method: str, *arguments: ast.expr | str | bool | EllipsisType) -> ast.Call:
    """Each new node gets the place of `at`, which is quicker than filling places in afterwards."""
    place = _place_of(at)
    function = ast.Attribute(ast.Name(RECORDER, ast.Load(), **place), method, ast.Load(), **place)
    given = [one if isinstance(one, ast.expr) else ast.Constant(one, **place) for one in arguments]
    return ast.Call(function, given, [], **place)


def _place_of(node: ast.expr | ast.stmt) -> dict[str, Any]:
    return {name: getattr(node, name) for name in node._attributes}
