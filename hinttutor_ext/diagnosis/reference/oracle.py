"""The reference as a judge of inputs that the checks do not have."""

import ast
from dataclasses import dataclass, field

from hinttutor_ext.diagnosis.trials.harness import Harness
from hinttutor_ext.diagnosis.trials.plan import plan_checks
from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.variations import vary
from hinttutor_ext.exercises.checks import Check

_STEPS_FOR_A_CALL = 4_000
_SECONDS = 1.0
_RESULT = "_hinttutor_result"


@dataclass(frozen=True)
class Oracle:
    harness: Harness
    checks: list[Check]
    """Each asserts what the reference gives for one varied call."""
    _agreed: dict[Program, set[Check]] = field(default_factory=dict)

    @classmethod
    def of(cls, harness: Harness, reference: Program, visible_calls: list[str]) -> "Oracle":
        calls = vary(visible_calls)
        pairs = zip(calls, map(_as_literal, results_of(harness, reference, calls)), strict=False)
        return cls(harness, [Check(f"assert {call} == {value}") for call, value in pairs if value])

    def agreed(self, program: Program) -> set[Check]:
        if program not in self._agreed:
            claims = [f"not not ({check.source.removeprefix('assert ')})" for check in self.checks]
            pairs = zip(self.checks, results_of(self.harness, program, claims), strict=False)
            self._agreed[program] = {check for check, holds in pairs if holds is True}
        return self._agreed[program]


def results_of(harness: Harness, program: Program, calls: list[str]) -> list[object]:
    """What each call gives; `UNSET` where it raises or does not end."""
    tests = plan_checks(program, [Check(f"{_RESULT} = {call}") for call in calls])

    def run(session: Session) -> list[object]:
        return [session.result(test, _STEPS_FOR_A_CALL, _RESULT) for test in tests]

    return harness.trial(program, run, _SECONDS) or []


def _as_literal(value: object) -> str | None:
    """The value as code. None where `==` with that would be an unfair test: floats, and no value at all."""
    try:
        tree = ast.parse(repr(value), mode="eval")
        ast.literal_eval(tree)
    except (SyntaxError, ValueError, TypeError):
        return None
    has_float = any(isinstance(getattr(node, "value", None), float) for node in ast.walk(tree))
    return None if has_float or value is None else repr(value)
