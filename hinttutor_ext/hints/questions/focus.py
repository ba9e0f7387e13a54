"""The part of the student's code that a question may be about."""

import ast
from collections.abc import Iterable
from functools import cached_property

from hinttutor_ext.diagnosis.code.listing import Listing, Loop, last_line, within
from hinttutor_ext.diagnosis.evidence.run import At
from hinttutor_ext.diagnosis.records import Diagnosis, Place
from hinttutor_ext.exercises.claims import is_literal
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.facts.run import failure_facts


class Focus:
    """The statement at a place, with the loop and the region around it."""

    def __init__(self, submission: Submission, diagnosis: Diagnosis, place: Place) -> None:
        self.place, self._submission = place, submission
        self._listing, self._offset = Listing(submission.code), submission.offset(place.cell)
        self._statement = statement = self._listing.statement_at(self._offset + place.line)
        first = statement.lineno - self._offset if statement else place.line
        last = last_line(statement) - self._offset if statement and not hasattr(statement, "body") else first
        self.at, self.end = At(place.cell, first), At(place.cell, last)
        self.statement = [At(place.cell, line) for line in range(first, last + 1)]
        check, departure = diagnosis.evidence.check, diagnosis.evidence.departure
        self.error = check.error if check else diagnosis.outcome.error
        self.visit = departure.visit if departure and departure.line == first else 1
        """The run of the statement at which things first go astray."""
        call = failure_facts(submission, diagnosis)["call"]
        self.is_data_work = diagnosis.evidence.data is not None
        self.call = call if isinstance(call, str) else None

    @cached_property
    def loop(self) -> tuple[At, range] | None:
        """The head and the lines of the loop around the statement, in its region, or that it prepares."""
        statement = self._statement
        around = self._listing.loops(statement) if statement else []
        in_region = [node for node in self._in_region if isinstance(node, Loop)]
        later = self._listing.siblings(statement) if statement and self.place.region.kind == "start" else []
        fed = [n for n in later if isinstance(n, Loop) and self.place.variable in self._names([n])]
        for loop in ([statement] if isinstance(statement, Loop) else around or in_region or fed)[:1]:
            first, last = loop.lineno - self._offset, last_line(loop) - self._offset
            return At(self.place.cell, first), range(first, last + 1)
        return None

    @property
    def tells_the_loop_apart(self) -> str | None:
        """The variable of `loop`, where "that loop" could be taken for another in or around it."""
        own = self.loop and self._listing.statement_at(self._offset + self.loop[0].line)
        if not isinstance(own, ast.For):
            return None
        others = [node for node in self._in_region if isinstance(node, Loop) and node is not own]
        return self._listing.of(own.target) if others else None

    @property
    def is_counted(self) -> bool:
        """Whether it means something to ask how often the statement runs."""
        return isinstance(self._statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Return)

    @property
    def is_alone(self) -> bool:
        """Whether the region does no other work, so that to quote a part of the statement tells no more."""
        return all(node is self._statement or _is_idle(node) for node in self._in_region)

    @property
    def is_literal(self) -> bool:
        """Whether the statement only sets a value that can be read off it."""
        return isinstance(self._statement, ast.Assign) and is_literal(self._statement.value)

    def is_past(self, at: At) -> bool:
        """Whether the run gets beyond this line before any error."""
        return not (self.error and self.error.line) or self._submission.locate(self.error.line) > at

    @property
    def is_at_top_level(self) -> bool:
        return self.place.region.function is None and self.place.region.kind != "loop"

    @cached_property
    def has_branches(self) -> bool:
        function = self._statement and self._listing.function(self._statement)
        return bool(function and within(function, ast.If, ast.For, ast.While, ast.Try))

    @cached_property
    def may_end_early(self) -> bool:
        function = self._statement and self._listing.function(self._statement)
        ends: list[ast.Return] = within(function, ast.Return) if function else []
        return bool(function and any(last_line(end) < last_line(function) for end in ends))

    def is_own(self, name: str) -> bool:
        """Whether the student's code assigns to the name, as it does not to one that it imports."""
        stores = (node for node in ast.walk(self._listing.tree) if isinstance(node, ast.Name))
        return any(node.id == name and isinstance(node.ctx, ast.Store) for node in stores)

    @cached_property
    def names_in_region(self) -> list[str]:
        """The one that the bug is most about comes first."""
        return self._names(self._in_region)

    @cached_property
    def names_in_loop(self) -> list[str]:
        head = self.loop and self._listing.statement_at(self._offset + self.loop[0].line)
        return self._names([head] if head else [])

    def names_on(self, at: At) -> list[str]:
        """Those of one statement, without the block under it."""
        statement = (
            self._listing.statement_at(self._submission.offset(at.cell) + at.line) if at.line else None
        )
        head = getattr(statement, "test", None) or getattr(statement, "iter", None) or statement
        return self._names([head] if head else [])

    def repeats(self, code: str) -> bool:
        """Whether the expression is worked out for each item of a comprehension, or in a lambda."""
        kinds = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda
        loops: list[ast.expr] = within(self._statement, *kinds) if self._statement else []
        return any(code in (text := self._listing.of(loop)) and code != text for loop in loops)

    @cached_property
    def _in_region(self) -> list[ast.stmt]:
        lines = range(self._offset + self.place.region.first, self._offset + self.place.region.last + 1)
        return [node for node in within(self._listing.tree, ast.stmt) if node.lineno in lines]

    def _names(self, nodes: Iterable[ast.AST]) -> list[str]:
        found = (inner for node in nodes for inner in ast.walk(node))
        names = dict.fromkeys(self._listing.of(n) for n in found if isinstance(n, ast.Name | ast.Attribute))
        return sorted(names, key=lambda name: name != self.place.variable)


def _is_idle(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef() | ast.Return(value=ast.Name()) | ast.Expr(value=ast.Constant()):
            return True
    return False
