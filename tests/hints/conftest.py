from functools import cache

import pytest

from hinttutor_ext.diagnosis.changes import changes_between
from hinttutor_ext.diagnosis.entry import diagnose
from hinttutor_ext.diagnosis.records import Departure, Diagnosis, Evidence, Fix, Loop, Place, Region, Step
from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.outcome import CheckResult, Outcome
from hinttutor_ext.exercises.submission import Cell, Submission
from hinttutor_ext.runner.client import Runner

SUM_TO_N = """\
def sum_to_n(n):
    total = 0
    if n < 0:
        return None
    for i in range(1, n):
        total += i
    return total
"""


@pytest.fixture
def short_sum():
    """A loop that stops one short, with all that a diagnosis can know of it."""
    fixed = SUM_TO_N.replace("range(1, n)", "range(1, n + 1)")
    check = CheckResult("sum_to_n(3)", passed=False, expected="6", got="3")
    diagnosis = Diagnosis(
        "failed",
        "off_by_one",
        "proven",
        Place(0, 5, "for i in range(1, n):", Region("loop", 5, 6, "sum_to_n"), "range(1, n)", "i"),
        Evidence(
            check,
            arguments=(("n", "3"),),
            line_runs=3,
            loop=Loop(5, 2, "i", ("1", "2")),
            departure=Departure(5, 3, (("n", "3"),)),
            trace=tuple(Step(line, "", ()) for line in (2, 3, 5, 6, 5, 6, 5, 7)),
        ),
        Outcome((CheckResult("sum_to_n(0)", passed=True, expected="0", got="0"), check)),
        fix=Fix(fixed, changes_between(SUM_TO_N, fixed)),
    )
    return Submission((Cell(SUM_TO_N),), (Check("assert sum_to_n(3) == 6"),)), diagnosis


@pytest.fixture(scope="session")
def mended():
    """Call with a program and a replacement in it, for a submission and its barest proven diagnosis."""

    def build(code, old, new):
        fixed = code.replace(old, new)
        changes = changes_between(code, fixed)
        assert changes
        lines = code.splitlines()
        line = min(changes[0].line, len(lines))
        place = Place(0, line, lines[line - 1].strip(), Region("cell", 1, len(lines)))
        diagnosis = Diagnosis("failed", "unclassified", "proven", place, fix=Fix(fixed, changes))
        return Submission((Cell(code),)), diagnosis

    return build


@pytest.fixture(scope="session")
def worker():
    with Runner() as runner:
        yield runner


@pytest.fixture(scope="session")
def failing(worker):
    """Call with a cell, for its submission and the diagnosis that the real search makes of it."""

    @cache
    def run(code):
        submission = Submission((Cell(code),))
        return submission, diagnose(worker, submission, None)

    return run
