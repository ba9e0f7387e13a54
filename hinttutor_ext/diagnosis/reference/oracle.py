"""The reference as a judge of inputs that the checks do not have."""

import ast
from dataclasses import dataclass

from hinttutor_ext.diagnosis.trials.harness import Harness
from hinttutor_ext.diagnosis.trials.plan import plan_checks
from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.diagnosis.variations import vary
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.readings import UNSET

_STEPS_FOR_A_CALL = 4_000
_SECONDS = 1.0


@dataclass(frozen=True)
class Oracle:
    harness: Harness
    checks: list[Check]
    """Each asserts what the reference gives for one varied call."""

    @classmethod
    def of(cls, harness: Harness, reference: Program, visible_calls: list[str]) -> "Oracle":
        calls = vary(visible_calls)
        pairs = zip(calls, map(_as_literal, results_of(harness, reference, calls)), strict=False)
        return cls(harness, [Check(f"assert {call} == {value}") for call, value in pairs if value])

    def agreed(self, program: Program) -> set[Check]:
        verdicts = _run(self.harness, program, self.checks)
        return {check for check, verdict in zip(self.checks, verdicts, strict=False) if verdict.passed}


def results_of(harness: Harness, program: Program, calls: list[str]) -> list[object]:
    """What each call gives; `UNSET` where it raises or does not end."""
    verdicts = _run(harness, program, [Check(f"assert {call} == ...") for call in calls])
    return [verdict.readings[0].got if verdict.readings else UNSET for verdict in verdicts]


def _run(harness: Harness, program: Program, checks: list[Check]) -> list[Verdict]:
    def run(session: Session) -> list[Verdict]:
        return [session.run(test, _STEPS_FOR_A_CALL) for test in plan_checks(program, checks)]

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
