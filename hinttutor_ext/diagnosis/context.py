"""An edit, and what a family of edits has to go on: the code, the rules' findings and the failing run."""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat
from numbers import Integral
from typing import NamedTuple

from hinttutor_ext.diagnosis.code.listing import FUNCTIONS, LOOPS, Function, Listing, Located, Loop, Node
from hinttutor_ext.diagnosis.code.names import unread_variables, variables
from hinttutor_ext.diagnosis.code.patches import Patch, Patcher
from hinttutor_ext.diagnosis.costs import Costing
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.diagnosis.inspection import findings_in
from hinttutor_ext.diagnosis.reference.alignment import Reference
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.outcome import Raised
from hinttutor_ext.exercises.readings import UNSET, Reading

SEQUENCES = (list, tuple, str)
_LITERAL_TYPES: dict[type, type] = {
    ast.List: list,
    ast.ListComp: list,
    ast.Tuple: tuple,
    ast.Dict: dict,
    ast.DictComp: dict,
    ast.Set: set,
    ast.SetComp: set,
    ast.JoinedStr: str,
    ast.Compare: bool,
}
_RESULT_TYPES: dict[str, type] = {
    "len": int,
    "int": int,
    "ord": int,
    "float": float,
    "str": str,
    "input": str,
    "range": range,
    "list": list,
    "sorted": list,
    "tuple": tuple,
    "set": set,
    "dict": dict,
}


class Edit(NamedTuple):
    """One candidate change to the student's code."""

    pattern: str
    """The kind of bug that this edit would mend."""
    costing: Costing
    node: Located
    """What a hint would point at."""
    patches: tuple[Patch, ...]

    @property
    def cost(self) -> float:
        """How unlikely a teacher is to make it: 2 for a common slip, 4 for a rare one, 6 for a long shot."""
        return self.costing.total

    @property
    def family(self) -> str:
        """The first row of its cost, such as `bounds.range_from_one`."""
        return self.costing.terms[0].row

    def plus(self, more: Costing) -> "Edit":
        return Edit(self.pattern, self.costing + more, self.node, self.patches) if more.terms else self

    @property
    def is_structural(self) -> bool:
        """Whether it adds or moves whole lines."""
        return any(patch.text.endswith("\n") for patch in self.patches)


class EditContext:
    """One failing version of the program, with ways to look into it and to make edits to it."""

    def __init__(self, listing: Listing, profile: Profile, reference: Reference | None = None) -> None:
        self.listing, self.profile, self.reference = listing, profile, reference
        self.patch = Patcher(listing)
        self.text = listing.of
        self._variables: dict[ast.AST, list[str]] = {}
        self._unread: dict[ast.AST, set[str]] = {}
        self._types: dict[tuple[Function | None, str], set[type]] = {}
        self._types_of: dict[ast.expr, set[type]] = {}
        self._holding: dict[tuple[Function | None, tuple[type, ...]], list[str]] = {}

    @cached_property
    def findings(self) -> list[Finding]:
        return [
            finding for finding in findings_in(self.listing, self.profile) if self.is_involved(finding.node)
        ]

    @cached_property
    def errors(self) -> list[Raised]:
        return list(dict.fromkeys(filter(None, self.profile.errors)))

    @cached_property
    def wrong_answers(self) -> list[Reading]:
        readings = (self.profile.verdicts[index].failed_reading for index in self.profile.failing)
        return [reading for reading in readings if reading and reading.expected is not UNSET]

    @cached_property
    def _idle_functions(self) -> set[Function]:
        reached = self.profile.reached_by_failures
        functions: list[Function] = self.listing.find(*FUNCTIONS)
        idle = {f for f in functions if not any(statement.lineno in reached for statement in f.body)}
        # Where a call fails before it gets in, the fault can be in any of them.
        return set() if len(idle) == len(functions) else idle

    def is_involved(self, node: ast.AST) -> bool:
        """Whether a failing check ran the function that holds the node."""
        return not self._idle_functions or self.listing.function(node) not in self._idle_functions

    def find(self, *kinds: type[Node]) -> list[Node]:
        found = self.listing.find(*kinds)
        return list(filter(self.is_involved, found)) if self._idle_functions else found

    def functions(self) -> list[Function]:
        functions: list[Function] = self.listing.find(*FUNCTIONS)
        return [function for function in functions if function not in self._idle_functions]

    def loops(self) -> list[Loop]:
        return self.find(*LOOPS)

    def loads(self) -> list[ast.Name]:
        """Each use of one of the student's variables."""
        names = self.find(ast.Name)
        return [name for name in names if isinstance(name.ctx, ast.Load) and name.id in self.variables(name)]

    def flagged(self, pattern: str, kind: type[Node]) -> Iterator[Node]:
        """The nodes of that kind at which a rule found that pattern."""
        return (f.node for f in self.findings if f.pattern == pattern and isinstance(f.node, kind))

    def raised(self, *kinds: str, at: Located | None = None) -> bool:
        return any(e.kind in kinds and (at is None or e.line == at.lineno) for e in self.errors)

    def variables(self, node: ast.AST) -> list[str]:
        """The variables that are in scope at the node; top-level ones only for top-level code."""
        scope = self.listing.scope(node)
        if scope not in self._variables:
            outer = self.variables(scope) if self.listing.function(scope) else []
            self._variables[scope] = list(dict.fromkeys(variables(scope) + outer))
        return self._variables[scope]

    def unread(self, node: ast.AST) -> set[str]:
        """The variables in scope at the node whose value nothing uses."""
        scope = self.listing.scope(node)
        if scope not in self._unread:
            self._unread[scope] = unread_variables(self.listing, scope)
        return self._unread[scope]

    def types(self, name: str, at: ast.AST) -> set[type]:
        """The types that the variable was seen to hold; empty if it never was. NumPy's count as `int`."""
        function = self.listing.function(at)
        if (function, name) not in self._types:
            seen = self.profile.types.get((function.name if function else "<module>", name), set())
            as_int = {int for kind in seen if issubclass(kind, Integral) and not issubclass(kind, int)}
            self._types[function, name] = seen | as_int
        return self._types[function, name]

    def types_of(self, node: ast.expr) -> set[type]:
        match node:
            case ast.Name(id=name):
                return self.types(name, node)
            case ast.Constant(value=value):
                return {type(value)}
            case ast.Call(func=ast.Name(id=name)) if name in _RESULT_TYPES:
                return {_RESULT_TYPES[name]}
            case ast.Subscript(value=value, slice=ast.Slice()):
                return self.types_of(value)
            case ast.BinOp(left=left, right=right):
                return self.types_of(left) | self.types_of(right)
        return {_LITERAL_TYPES[type(node)]} if type(node) in _LITERAL_TYPES else set()

    def may_be(self, node: ast.expr, *kinds: type) -> bool:
        if (seen := self._types_of.get(node)) is None:
            seen = self._types_of[node] = self.types_of(node)
        return not seen or any(map(issubclass, seen, repeat(kinds)))

    def holding(self, at: ast.AST, *kinds: type) -> list[str]:
        """The variables in scope that were seen to hold one of these types."""
        if (key := (self.listing.function(at), kinds)) not in self._holding:
            seen = ((name, self.types(name, at)) for name in self.variables(at))
            self._holding[key] = [name for name, own in seen if any(map(issubclass, own, repeat(kinds)))]
        return list(self._holding[key])

    def edit(self, pattern: str, cost: Costing, node: Located, *patches: Patch) -> Edit:
        return Edit(pattern, cost, node, patches)

    def replace(self, pattern: str, cost: Costing, node: Located, text: str) -> Edit:
        return Edit(pattern, cost, node, (self.patch.replace(node, text),))

    def rename(self, pattern: str, cost: Costing, node: Located, uses: Iterable[ast.Name], name: str) -> Edit:
        return Edit(pattern, cost, node, tuple(self.patch.replace(use, name) for use in uses))

    def exchange(self, pattern: str, cost: Costing, node: Located, one: ast.expr, other: ast.expr) -> Edit:
        patches = self.patch.replace(one, self.text(other)), self.patch.replace(other, self.text(one))
        return Edit(pattern, cost, node, patches)

    def add_before(self, pattern: str, cost: Costing, statement: ast.stmt, code: str) -> Edit:
        return Edit(pattern, cost, statement, (self.patch.before(statement, code),))

    def add_after(self, pattern: str, cost: Costing, statement: ast.stmt, code: str) -> Edit:
        return Edit(pattern, cost, statement, (self.patch.after(statement, code),))
