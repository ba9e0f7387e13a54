"""The reference as a judge of inputs that the checks do not have."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from hinttutor_ext.diagnosis.trials.harness import Harness
from hinttutor_ext.diagnosis.trials.plan import plan_checks
from hinttutor_ext.diagnosis.trials.program import Program
from hinttutor_ext.diagnosis.trials.session import Session
from hinttutor_ext.diagnosis.trials.verdict import Verdict
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.readings import UNSET

_STEPS_FOR_A_CALL = 4_000
_SECONDS = 1.0

MAX_CALLS = 40
_MAX_CALL_LENGTH = 400


@dataclass(frozen=True)
class Oracle:
    harness: Harness
    checks: list[Check]
    """Each asserts what the reference gives for one varied call."""

    @classmethod
    def of(cls, harness: Harness, reference: Program, visible_calls: list[str]) -> "Oracle":
        calls = vary(visible_calls)
        verdicts = _run(harness, reference, [Check(f"assert {call} == ...") for call in calls])
        values = [verdict.readings[0].got if verdict.readings else UNSET for verdict in verdicts]
        pairs = zip(calls, map(_as_literal, values), strict=False)
        return cls(harness, [Check(f"assert {call} == {value}") for call, value in pairs if value])

    def agreed(self, program: Program) -> set[Check]:
        verdicts = _run(self.harness, program, self.checks)
        return {check for check, verdict in zip(self.checks, verdicts, strict=False) if verdict.passed}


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


def vary(calls: list[str]) -> list[str]:
    """New calls: some from each of the given ones, small and large alike."""
    groups = [
        sorted(set(_variations(call)) - set(calls), key=lambda text: (len(text), text)) for call in calls
    ]
    spread = [group[:: max(len(group) * len(groups) // MAX_CALLS, 1)] for group in groups]
    return list(dict.fromkeys(call for group in spread for call in group))[:MAX_CALLS]


def _variations(call: str) -> Iterator[str]:
    try:
        node = ast.parse(call, mode="eval").body
        if not isinstance(node, ast.Call) or node.keywords or len(call) > _MAX_CALL_LENGTH:
            return
        arguments = [ast.literal_eval(argument) for argument in node.args]
    except (SyntaxError, ValueError, TypeError):
        return
    for position, argument in enumerate(arguments):
        for smaller in _smaller(argument):
            changed = [*arguments[:position], smaller, *arguments[position + 1 :]]
            yield f"{ast.unparse(node.func)}({', '.join(map(repr, changed))})"


def _smaller(value: object) -> Iterator[object]:
    if isinstance(value, list | tuple | str) and len(value) > 1:
        yield from (value[:size] for size in {1, 2, 3, len(value) - 1})
        yield from (value[-size:] for size in {1, 2, 3, len(value) - 1})
        yield value[::2]
    elif type(value) is int and value > 1:
        yield from (number for number in (1, 2, 3, value // 2, value - 1) if number < value)
