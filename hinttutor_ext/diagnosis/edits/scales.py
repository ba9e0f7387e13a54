"""A last step of arithmetic that is missing, as the number expected shows: a root, a percentage, a unit."""

import ast
from collections.abc import Callable, Iterator
from math import isclose

from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import Costing, Rows
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.trail.contents import first_number
from hinttutor_ext.diagnosis.trail.crash import checked

COST = Rows("scales")

_STEPS: dict[str, Callable[[float], float]] = {
    "{} * 100": lambda x: x * 100,
    "{} / 100": lambda x: x / 100,
    "{} ** 0.5": lambda x: abs(x) ** 0.5,
    "{} ** 2": lambda x: x * x,
    "-{}": lambda x: -x,
    "(1 - {})": lambda x: 1 - x,
    "(100 - {})": lambda x: 100 - x,
    "{} * 1000": lambda x: x * 1000,
    "{} / 1000": lambda x: x / 1000,
    "{} * 60": lambda x: x * 60,
    "{} / 60": lambda x: x / 60,
}
_MEETS, _COMES_NEAR = 0.01, 0.25
"""A second bug may keep the step from meeting the number."""
_DIGITS = range(4)


def propose_for_data(context: DataContext) -> Iterator[Edit]:
    reading = context.trail.verdict.failed_reading
    got, expected = (first_number(side) for side in (reading.got, reading.expected)) if reading else (0, 0)
    if not (got and expected):
        return
    for answer in checked(context.lineage)[:1]:
        made = context.lineage.worked_out(answer, reading.call if reading else "").node
        value = getattr(made, "value", None) if isinstance(made, ast.stmt) else made
        if isinstance(value, ast.expr):
            yield from (
                context.wrap("missing_step", cost, value, step) for step, cost in _steps(got, expected)
            )


def _steps(got: float, expected: float) -> Iterator[tuple[str, Costing]]:
    is_far = not isclose(got, expected, rel_tol=2 * _COMES_NEAR)
    for shape, step in _STEPS.items():
        if isclose(step(got), expected, rel_tol=_MEETS):
            yield shape, COST.meets_the_number
        elif is_far and isclose(step(got), expected, rel_tol=_COMES_NEAR):
            yield shape, COST.nears_the_number
    yield from ((f"round({{}}, {n})", COST.rounded) for n in _DIGITS if got != expected == round(got, n))
