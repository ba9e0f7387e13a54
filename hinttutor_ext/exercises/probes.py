"""Rewrites asserts so that a run records what each one saw and goes on after a failure.

The kernel and the worker share this rewrite, so they cannot disagree about what a check means.
"""

import ast
from types import TracebackType
from typing import TypeVar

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
    return ast.fix_missing_locations(probed)


class _AssertProber(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        if cannot_fail(node):
            return node
        claim = read_claim(node.test)
        known = claim.expected if isinstance(claim.expected, bool) else _literal_value(claim.expected)
        start = _call("start", ast.Constant(ast.unparse(claim.subject)), ast.Constant(claim.relation), known)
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
            return ast.copy_location(_call(self._methods[node], node), node)
        return self.generic_visit(node)


def _literal_value(node: ast.expr) -> ast.expr:
    """A literal is known before the call runs, so it can be shown even where the call raises."""
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return ast.Constant(...)
    return node


def _call(method: str, *arguments: ast.expr | bool) -> ast.Call:
    function = ast.Attribute(ast.Name(RECORDER, ast.Load()), method, ast.Load())
    return ast.Call(function, [ast.Constant(a) if isinstance(a, bool) else a for a in arguments], [])
