"""Follows a value back through the steps that made it."""

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import Function, Located, last_line, own, within
from hinttutor_ext.diagnosis.code.names import (
    assigns,
    called_name,
    defined_functions,
    parameters,
    receiver,
    value_returns,
)
from hinttutor_ext.diagnosis.trail.replay import Seen, Trail
from hinttutor_ext.exercises.sketches import Sketch
from hinttutor_ext.notebook.names import root_name
from hinttutor_ext.notebook.text import tokens

_MAX_STEPS = 200
_HOLDERS = (ast.List, ast.Tuple, ast.Dict, ast.Starred, ast.FormattedValue, ast.Slice)


class Link(NamedTuple):
    """One value on the trail, with the expression or the statement that made it."""

    node: Located
    seen: Seen
    name: str | None = None
    """The variable that a statement sets or changes."""

    @property
    def sketch(self) -> Sketch:
        return self.seen.sketch

    @property
    def line(self) -> int:
        return line_of(self.node)


Test = Callable[[Link], bool]


def line_of(node: Located) -> int:
    """In a chain over several lines, each link is on the line of its own method."""
    match node:
        case ast.Call(func=ast.Attribute() as link) | (ast.Attribute() as link):
            return last_line(link)
        case ast.Subscript(value=value):
            return last_line(value)
    return node.lineno


def stored_columns(node: ast.AST) -> set[object]:
    """The labels that a statement assigns to, as `total` in `bills['total'] = ...`."""
    targets = (one for one in within(node, ast.Subscript) if isinstance(one.ctx, ast.Store))
    return {label.value for target in targets for label in within(target.slice, ast.Constant)}


class Lineage:
    def __init__(self, trail: Trail) -> None:
        self.trail, self._listing = trail, trail.listing
        self._functions = defined_functions(trail.listing)

    def link(self, node: Located) -> Link | None:
        seen = self.trail.of(node)
        return Link(node, seen) if seen else None

    def operands(self, node: ast.AST) -> list[Link]:
        """What an operation was given. For a method, its object comes first."""
        if isinstance(node, ast.Call):
            parts = [*filter(None, [receiver(node)]), *node.args, *(word.value for word in node.keywords)]
        else:
            parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        links: list[Link] = []
        for part in parts:
            links += filter(None, [self.link(part)])
            if isinstance(part, _HOLDERS) or not self.link(part):
                links += self.operands(part)
        return links

    def inputs(self, link: Link) -> list[Link]:
        """The values that this one was made from."""
        node = link.node
        if isinstance(node, ast.Name):
            return [*filter(None, [self.maker(node.id, node)])]
        if isinstance(node, ast.stmt):
            return self._inputs_of_statement(node, link.name or "")
        if isinstance(node, ast.Call) and (function := self._functions.get(called_name(node) or "")):
            results = (self.link(result.value) for result in value_returns(function) if result.value)
            return [*filter(None, results)]
        return self.operands(node)

    def nearest(self, links: list[Link], is_wanted: Test) -> list[Link]:
        """Those that are wanted, and in place of each other one the nearest that it was made from."""
        found, pending, met = [], links[::-1], set[tuple[Located, str | None]]()
        while pending and len(met) < _MAX_STEPS:
            link = pending.pop()
            if (link.node, link.name) not in met:
                met.add((link.node, link.name))
                if is_wanted(link):
                    found.append(link)
                else:
                    pending += self.inputs(link)[::-1]
        return found

    def data_given_to(self, node: ast.AST) -> list[Link]:
        """The tables and arrays that an operation worked on, also through `.loc`, `.str` or a grouping."""
        # In a loop, the trail can lead round to the operation itself.
        return self.nearest(self.operands(node), lambda link: link.sketch.is_data and link.node is not node)

    def history(self, link: Link) -> Iterator[Link]:
        """All that went into the value, the nearest first."""
        pending, met = self.inputs(link), set[tuple[Located, str | None]]()
        while pending and len(met) < _MAX_STEPS:
            if ((earlier := pending.pop(0)).node, earlier.name) not in met:
                met.add((earlier.node, earlier.name))
                yield earlier
                pending += self.inputs(earlier)

    def origin(self, link: Link, is_wanted: Test, has_fault: Test) -> tuple[Link, list[Link]]:
        """The step that brought a fault in, with what it was given. A source was given nothing."""
        for _ in range(_MAX_STEPS):
            given = self.nearest(self.inputs(link), is_wanted)
            inherited = next(filter(has_fault, given), None)
            if inherited is None:
                break
            link = inherited
        return link, given

    def step_to_its_rows(self, link: Link) -> Link | None:
        """The step that gave data its number of rows. None if it has had them from its source."""
        step, given = self.origin(
            link, lambda e: e.sketch.is_data, lambda e: e.sketch.rows == link.sketch.rows
        )
        return step if given else None

    def unnamed(self, link: Link) -> Link:
        """The expression or statement behind a variable."""
        for _ in range(_MAX_STEPS):
            if not isinstance(link.node, ast.Name) or not (made := self.maker(link.node.id, link.node)):
                break
            link = made
        return link

    def worked_out(self, answer: Link, call: str) -> Link:
        """The step behind what a check reads of a variable: the column's, or a line of a helper."""
        named = {token[1:-1] for token in tokens(call) if token[0] in "'\""} | set(tokens(call))
        for step in (answer, *self.history(answer)):
            if stored_columns(step.node) & named:
                answer = step
                break
        used = (name.id for name in within(answer.node, ast.Name) if name.id in self._functions)
        results = [result.value for name in used for result in value_returns(self._functions[name])]
        return next(filter(None, (self.link(value) for value in results[::-1] if value)), None) or answer

    def maker(self, name: str, at: Located | None) -> Link | None:
        """What last set or changed a variable before a node, or before the end of the run."""
        function = self._listing.function(at) if at else None
        if at and function and (made := self._local_maker(name, at, function)):
            return made
        outermost = self._listing.outermost(at) if at and not function else None
        if at and outermost and outermost is not at and (made := self._assigned_within(outermost, name, at)):
            return made
        for statement, changed in reversed(self.trail.after.items()):
            if name in changed and not (outermost and statement.lineno >= outermost.lineno):
                return self._plainly_assigned(statement, name) or Link(statement, changed[name], name)
        return None

    def _local_maker(self, name: str, at: Located, function: Function) -> Link | None:
        if made := self._assigned_within(function, name, at):
            return made
        names = parameters(function)
        for call in self._listing.find(ast.Call) if name in names else ():
            if isinstance(call.func, ast.Name) and call.func.id == function.name:
                given = dict(zip(names, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
                if name in given and (link := self.link(given[name])):
                    return link
        return None

    def _assigned_within(self, block: ast.stmt, name: str, at: Located) -> Link | None:
        """The last assignment to the variable above the node that ran, or the loop that steps it."""
        for statement in reversed([block, *own(block, ast.Assign, ast.For)]):
            if isinstance(statement, ast.For) and name in assigns(statement.target):
                if statement in self._listing.ancestors(at) and (seen := self.trail.of(at)):
                    return Link(statement, seen, name)
            elif last_line(statement) < at.lineno and (made := self._plainly_assigned(statement, name)):
                return made
        return None

    def _plainly_assigned(self, statement: ast.stmt, name: str) -> Link | None:
        match statement:
            case ast.Assign(targets=[ast.Name(id=target)], value=value) if target == name:
                return self.link(value)
        return None

    def _inputs_of_statement(self, statement: ast.stmt, name: str) -> list[Link]:
        if isinstance(statement, ast.For) and name in assigns(statement.target):
            return [*filter(None, [self.link(statement.iter)])]
        if isinstance(statement, ast.Import | ast.ImportFrom | Function | ast.ClassDef):
            return []
        if isinstance(statement, ast.Assign) and name in assigns(statement):  # It is one of several targets.
            return self.operands(statement.value)
        links = [self.maker(name, statement), *map(self.link, _put_into(name, statement))]
        return [*filter(None, links)]


def _put_into(name: str, statement: ast.stmt) -> Iterator[ast.expr]:
    """What a statement, or any in its block, stores in a variable or adds to it."""
    steps: list[ast.Assign | ast.AugAssign | ast.Expr] = within(
        statement, ast.Assign, ast.AugAssign, ast.Expr
    )
    for step in steps:
        targets = step.targets if isinstance(step, ast.Assign) else [getattr(step, "target", step.value)]
        if step is statement or name in (root_name(receiver(one) or one) for one in targets):
            yield step.value
