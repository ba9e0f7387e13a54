"""The reference's code, said in the student's own variable names."""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from types import FrameType
from typing import Any

from hinttutor_ext.diagnosis.code.listing import Function, Listing, Located, within
from hinttutor_ext.diagnosis.code.names import assigns, defined_functions, parameters, variables
from hinttutor_ext.diagnosis.trials.harness import Harness, Version
from hinttutor_ext.diagnosis.trials.plan import plan_checks
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.shown import show

Histories = dict[tuple[str, str], set[str]]
"""For each function and variable, the values and types that it took."""

_STEPS_WATCHED = 60
_WORK_OF_WATCHING_A_STEP = 150
_TWINS_KEPT = 2
_WORDINGS_KEPT = 4


@dataclass(frozen=True)
class Reference:
    """The reference solution, with its variables matched to the student's."""

    listing: Listing
    twins: dict[tuple[str, str], list[str]]
    """For a function and one of the reference's variables, the student's that behave most like it."""
    _wordings: dict[Located, list[str]] = field(default_factory=dict)

    @classmethod
    def aligned(cls, harness: Harness, reference: Version, student: Version, calls: list[str]) -> "Reference":
        theirs, mine = _histories(harness, reference, calls), _histories(harness, student, calls)
        twins: dict[tuple[str, str], list[str]] = {}
        own_functions = defined_functions(student.listing)
        for name, function in defined_functions(reference.listing).items():
            if name in own_functions:
                for variable, matches in _match(function, own_functions[name], theirs, mine).items():
                    twins[name, variable] = matches
        return cls(reference.listing, twins)

    def wordings(self, node: Located) -> list[str]:
        """The node in the student's names, likeliest first; nothing where a variable has no twin."""
        if node not in self._wordings:
            self._wordings[node] = list(self._reworded(node))
        return self._wordings[node]

    def _reworded(self, node: Located) -> Iterator[str]:
        function = self.listing.function(node)
        scope = function.name if function else ""
        names = sorted({name.id for name in within(node, ast.Name) if (scope, name.id) in self.twins})
        for choice in islice(product(*(self.twins[scope, name] for name in names)), _WORDINGS_KEPT):
            renamed, renaming = copy.deepcopy(node), dict(zip(names, choice, strict=True))
            for name in within(renamed, ast.Name):
                name.id = renaming.get(name.id, name.id)
            yield ast.unparse(renamed)


def _match(
    reference: Function, student: Function, theirs: Histories, mine: Histories
) -> dict[str, list[str]]:
    matches = {a: [b] for a, b in zip(parameters(reference), parameters(student), strict=False)}
    locals_ = [name for name in variables(student) if name not in parameters(student)]
    for variable in variables(reference):
        if variable not in matches:
            traits = theirs[reference.name, variable] | _roles(reference, variable)
            likeness = {
                name: _overlap(traits, mine[student.name, name] | _roles(student, name)) for name in locals_
            }
            ranked = sorted(likeness, key=likeness.__getitem__, reverse=True)
            matches[variable] = [name for name in ranked if likeness[name]][:_TWINS_KEPT]
    return matches


def _roles(function: Function, variable: str) -> set[str]:
    """How a variable is named and set, which stands in for its values where a run ends before it has any."""
    is_walker = any(variable in assigns(loop.target) for loop in within(function, ast.For))
    return {f"<named {variable}>", "<loop variable>" if is_walker else "<assigned>"}


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other)


def _histories(harness: Harness, version: Version, calls: list[str]) -> Histories:
    histories: Histories = defaultdict(set)

    def observe(frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_locals is not frame.f_globals:
            harness.charge(_WORK_OF_WATCHING_A_STEP)
            for name, value in frame.f_locals.items():
                histories[frame.f_code.co_name, name] |= {show(value), str(type(value))}

    def run(session: Session) -> None:
        for test in plan_checks(version.program, [Check(call) for call in calls]):
            session.run(test, _STEPS_WATCHED, observe)

    harness.trial(version.program, run, seconds=1)
    return histories
