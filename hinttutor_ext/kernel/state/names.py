"""Lapses that show in one name: it was never set, it was replaced, or its function is an older one."""

import ast
import builtins
import inspect
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from types import ModuleType

from hinttutor_ext.exercises.submission import LapseReason
from hinttutor_ext.kernel.answers.roles import Roles
from hinttutor_ext.kernel.journal import RanCell
from hinttutor_ext.kernel.state.page import PageCell, same_in
from hinttutor_ext.kernel.state.suspicion import Failure, Suspicion, has_failed_on
from hinttutor_ext.notebook.statements import Statement
from hinttutor_ext.notebook.text import tokens

_CALLED = re.compile(
    r"(?<![\w.])(\w+)\(|(?:\b(?:astype|map|apply)\(|isinstance\(.+, *|(?:dtype|key) *= *)(\w+) *[,)]"
)
_CALLED_MEMBER = re.compile(r"(?<![\w.])(\w+(?:\.\w+)+)\(")


def why_missing(name: str, roles: Roles, followed: frozenset[str] = frozenset()) -> Suspicion | None:
    """The cell that would have set a name which the kernel lacks."""
    above = list(_makers(name, roles.page.above))
    if any(cell.has_run(statement) for cell, statement in above):
        return None
    if not above:
        below = [pair for pair in _makers(name, roles.page.below) if pair[0].run is None]
        is_elsewhere = below and not roles.current.binding(name)
        return Suspicion.at("set_further_down", name, "likely", *below[0]) if is_elsewhere else None
    cell, statement = above[-1]
    failed = [s for s in cell.run.statements if s.nodes and has_failed_on(cell.run, s)] if cell.run else []
    lacking = sorted(need for s in failed for need in s.needs_at_once - followed if roles.is_undefined(need))
    roots = (why_missing(need, roles, followed | {name, need}) for need in lacking)
    root = next((root for root in roots if root and root.certainty == "seen"), None)
    return root or Suspicion.not_run(name, "seen", cell, statement)


def replaced(failure: Failure, roles: Roles) -> Iterator[Suspicion]:
    """Built-ins, modules and functions that the failing code uses, and that now stand for something else."""
    error, namespace = failure.error, roles.namespace
    if error is None or error.kind not in ("TypeError", "AttributeError"):
        return
    called = {one or other for one, other in _CALLED.findall(failure.code)}
    for name in dict.fromkeys(tokens(failure.code)):
        value = namespace.get(name, len)
        if callable(value) or isinstance(value, ModuleType):
            continue
        is_named = type(value).__name__ in error.message
        is_refused = name in called and (is_named or not re.search(rf"\b{name}\(", failure.code))
        if is_refused and hasattr(builtins, name):
            yield from _replacing(name, roles, "replaced_builtin", "shadows_builtin")
        elif is_refused or (is_named and error.kind == "AttributeError" and f"{name}." in failure.code):
            yield from _replaced_tool(name, roles)
    for dotted in _CALLED_MEMBER.findall(failure.code) if "not callable" in error.message else ():
        if not callable(_member(dotted, roles)):
            yield from _replaced_member(dotted, roles)


def outdated(names: Iterable[str], roles: Roles) -> Iterator[Suspicion]:
    """Functions and classes whose code on the page is not the code that the kernel has."""
    for name in sorted(names):
        run, value = roles.journal.source_of(name), roles.namespace.get(name)
        if run is None or run is roles.current or not callable(value):
            continue
        written = run.binding(name)[-1]
        if not run.has_finished(written):
            with suppress(OSError, TypeError):
                if tokens(inspect.getsource(value)) != tokens(written.text):
                    yield Suspicion("cell_failed", name, "likely", run, run.failed_line)
            continue
        cells = (cell for cell in (*roles.page.above, *roles.page.below) if cell.run is run)
        for cell, statement in _makers(name, cells):
            if written.is_definition and statement.is_definition and not same_in(cell, written):
                yield Suspicion("edited", name, "likely", cell, _first_change(statement, written), statement)


def _makers(name: str, cells: Iterable[PageCell]) -> Iterator[tuple[PageCell, Statement]]:
    """The statements that set the name without needing it."""
    for cell in cells:
        yield from ((cell, s) for s in cell.binding(name) if name in s.binds - s.needs_at_once or not s.nodes)


def _last_binding(name: str, runs: list[RanCell]) -> Iterator[tuple[RanCell, Statement]]:
    """The statements that have set the name, the latest first."""
    for run in reversed(runs):
        own = (s for s in reversed(run.binding(name)) if name in s.binds)
        yield from ((run, s) for s in own if run.has_finished(s))


def _replacing(name: str, roles: Roles, reason: LapseReason, if_gone: LapseReason) -> Iterator[Suspicion]:
    bindings = list(_last_binding(name, roles.journal.runs))
    afresh = ((run, s) for run, s in bindings if run is bindings[0][0] and name not in s.needs)
    run, statement = next(chain(afresh, bindings), (None, None))
    if run is not roles.current:  # Within one cell, it is an ordinary bug.
        yield _on_the_page(name, statement, roles, reason) or Suspicion(if_gone, name, "seen")


def _replaced_tool(name: str, roles: Roles) -> Iterator[Suspicion]:
    """A variable that has taken the name of a module or a function."""
    earlier = [statement for _, statement in _last_binding(name, roles.journal.runs)]
    tool = next((s for s in earlier if s.is_import or s.is_definition), None)
    if tool and tool is not earlier[0]:
        yield from _replacing(name, roles, "replaced_name", "left_over")


def _replaced_member(dotted: str, roles: Roles) -> Iterator[Suspicion]:
    for run in reversed(roles.journal.runs):
        for statement in reversed(run.done if dotted in run.text else []):
            stored = (
                n for n in statement.walk() if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
            )
            if dotted in map(ast.unparse, stored):
                found = _on_the_page(dotted, statement, roles, "replaced_attribute")
                yield found or Suspicion("attribute_stays_replaced", dotted, "seen")
                return


def _on_the_page(name: str, ran: Statement | None, roles: Roles, reason: LapseReason) -> Suspicion | None:
    cells = (*roles.page.above, roles.current, *roles.page.below)
    found = ((cell, same_in(cell, ran)) for cell in cells if ran and name in cell.text)
    return next((Suspicion.at(reason, name, "seen", cell, own) for cell, own in found if own), None)


def _member(dotted: str, roles: Roles) -> object:
    """What a module holds under the name. Anything that is in no module passes for a function."""
    value: object = roles.namespace.get(dotted.partition(".")[0])
    for part in dotted.split(".")[1:]:
        value = vars(value).get(part, len) if isinstance(value, ModuleType) else len
    return value


def _first_change(new: Statement, old: Statement) -> int:
    known = [tokens(line) for line in old.text.split("\n")]
    lines = zip(new.lines, map(tokens, new.text.split("\n")), strict=False)
    return next((number for number, line in lines if line and line not in known), new.lines.start) + 1
